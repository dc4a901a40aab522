"""Questions in SQuAD 1.1's JSON, or in the flat rows that the Hugging Face hub has of it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from widener.document import Document, Span
from widener.errors import InputError, first_line
from widener.files.json_values import json_values
from widener.files.options import ReadOptions
from widener.formats.corpus import Corpus
from widener.formats.records.dialects import whole_records
from widener.formats.records.parquet import parquet_rows
from widener.formats.records.record import Record
from widener.formats.records.spans import annotated


@dataclass(frozen=True)
class Question:
    """A question about a text.

    Args:
        text: The text that holds the answer.
        question: What is asked.
        answers: The start and end of each answer that counts as right.
        id: A name for it.
    """

    text: str
    question: str
    answers: tuple[Span, ...] = ()
    id: str | int | None = None


def read_questions(
    *paths: str | os.PathLike[str], encoding: str | None = None
) -> Iterator[Question]:
    """Read questions in SQuAD's format, lazily.

    Args:
        paths: Files, folders, or `"-"` for standard input.
        encoding: The files' encoding. By default UTF-8, UTF-16 and Windows-1252 are told apart.
    """
    return questions(Corpus(paths, ReadOptions(encoding=encoding)))


def questions(corpus: Corpus) -> Iterator[Question]:
    for source in corpus.sources():
        values = parquet_rows(source)[0] if source.suffix == ".parquet" else json_values(source)
        for record in whole_records(source, values):
            try:
                yield from _in_record(record)
            except (KeyError, TypeError, ValueError) as error:
                raise record.error(
                    f"not in SQuAD's format (at {first_line(error)}). See docs/tasks.md."
                ) from None


def _in_record(record: Record) -> Iterator[Question]:
    fields = record.fields
    if "data" not in fields:
        yield _question(record, fields["context"], fields)
    for article in fields.get("data", ()):
        for paragraph in article["paragraphs"]:
            yield from (_question(record, paragraph["context"], one) for one in paragraph["qas"])


def _question(record: Record, text: str, fields: dict[str, Any]) -> Question:
    place, given = f"{record.place}, question {fields.get('id', '')}".rstrip(), fields["answers"]
    if not isinstance(text, str) or not isinstance(fields["question"], str):
        raise TypeError("a context or question that is not text")
    if isinstance(given, dict):
        given = [
            {"text": t, "answer_start": s}
            for t, s in zip(given["text"], given["answer_start"], strict=True)
        ]
    spans = [
        record.span(
            one["answer_start"], one["answer_start"] + len(one["text"]), "answer", one["text"]
        )
        for one in given
    ]
    # One at a time, since a question's answers may overlap.
    answers = []
    for span in spans:
        found, notes = annotated(Document(text), [span], place, record.source.options.offsets)
        answers += [(entity.start, entity.end) for entity in found.spans]
        record.found += notes
    if not answers:
        raise InputError(
            f"{place}: there is no answer. Remove it: as in SQuAD 1.1, every question needs one."
        )
    return Question(text, fields["question"], tuple(answers), fields.get("id"))
