"""Texts and pairs of texts with a label each, for classification."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from widener.document import Document
from widener.errors import quote, warn
from widener.files.json_values import json_values
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import Corpus, documents
from widener.formats.documents import FORMATS as DOCUMENTS
from widener.formats.records.dialects import Values, read_json, whole_records
from widener.formats.records.parquet import parquet_rows
from widener.formats.records.record import Record
from widener.formats.records.table import Table
from widener.formats.records.text_table import named
from widener.formats.registry import detect

# The usual names of a text's field, each with that of its pair.
_TEXTS = {
    "sentence1": "sentence2",
    "#1 string": "#2 string",
    "question1": "question2",
    "premise": "hypothesis",
    "text1": "text2",
    "text_a": "text_b",
    "text": "pair",
    "question": "sentence",
    "sentence": "pair",
}
_LABELS = ("label", "quality", "class", "category", "sentiment", "is_duplicate", "score")


@dataclass(frozen=True)
class LabelledText:
    """A text to classify, or to train a classifier on.

    Args:
        text: The text.
        pair: A second text, where two are compared.
        label: Its label as it was written. For regression, that is a number.
        id: A name for it.
        meta: The other fields of its row.
        place: Where it came from, for messages.
    """

    text: str
    pair: str | None = None
    label: str | None = None
    id: str | int | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    place: str = field(default="a text", compare=False, repr=False)

    @property
    def texts(self) -> list[str]:
        return [self.text] if self.pair is None else [self.text, self.pair]


def read_labelled(
    *paths: str | os.PathLike[str],
    text_field: str | int | None = None,
    pair_field: str | int | None = None,
    label_field: str | int | None = None,
    encoding: str | None = None,
) -> Iterator[LabelledText]:
    """Read texts and their labels from CSV, TSV, JSON Lines or Parquet, lazily.

    Args:
        paths: Files, folders, or `"-"` for standard input.
        text_field, pair_field, label_field: The columns of the text, of a second text and of the
            label. Give a name, or a number from 1. Usual headers are found without them.
        encoding: The files' encoding. By default UTF-8, UTF-16 and Windows-1252 are told apart.
    """
    text, pair, label = (
        None if one is None else str(one) for one in (text_field, pair_field, label_field)
    )
    return labelled_texts(
        Corpus(paths, ReadOptions(encoding=encoding, text_field=text)), pair, label
    )


def labelled_texts(corpus: Corpus, pair: str | None, label: str | None) -> Iterator[LabelledText]:
    asked = (corpus.options.text_field, pair, label)
    for source in corpus.sources():
        found, names = detect(source), dict[str, list[str]]()
        values: Values
        if found.read is read_json:
            values = json_values(source)
        elif found.name == "parquet":
            values, names = parquet_rows(source)
        elif found in DOCUMENTS:
            values = _document_rows(corpus, source)
        elif (
            found.name == "csv"
            or source.suffix == ".tsv"
            or any(asked)
            or (found.name == "text" and _has_columns(source))
        ):
            values = _table_rows(source, asked)
        else:
            yield from (LabelledText(d.text, id=d.id, place=d.place) for d in documents(source))
            continue
        yield from (_labelled(record, asked, names) for record in whole_records(source, values))


def _document_rows(corpus: Corpus, source: Source) -> Values:
    """A sheet's rows keep their other cells, among which may be a label and a pair."""
    with corpus.forgiving(source):
        for one in documents(source):
            yield (
                one.line,
                {corpus.options.text_field or "text": one.text, "id": one.id, **one.meta},
            )


def _has_columns(source: Source) -> bool:
    lines = [line.strip() for line in source.head if line.strip()]
    return not source.options.format and len(lines) > 1 and all("\t" in line for line in lines)


def _table_rows(source: Source, asked: Sequence[str | None]) -> Values:
    table = Table.of(source)
    first = table.find_header(any)
    if first is None:
        return []
    wanted = {name.lower() for name in asked if name and not name.isdigit()} or {*_TEXTS}
    at = table.find_header(lambda row: not wanted.isdisjoint(map(str.lower, row)))
    if at is None and not (asked[0] or "").isdigit():
        raise source.error(
            None,
            f"no header names the text in {quote(table.header(first), 120)}. "
            "Give names or numbers: --text-field 1 --label-field 2.",
        )
    if at is None and _heads_its_column([row for row in table.sample if any(row)], asked[2]):
        warn(
            f"{source.name}: the first row is taken for a header, as its label is unlike the rest."
        )
        at = first
    numbers = [f"column {i + 1}" for i in range(len(table.sample[first]))]
    names = numbers if at is None else table.header(at)
    return named(table.rows(at, len(names)), names)


def _heads_its_column(rows: list[list[str]], label: str | None) -> bool:
    column = int(label) if label and label.isdigit() else 0
    first, *rest = [row[column - 1].strip() for row in rows if 0 < column <= len(row)] or [""]
    if not rest or first in rest or first[-1:].isdigit():
        return False
    return all(one[-1:].isdigit() for one in rest) or len(rest) >= 5 * len(set(rest))


def _field(record: Record, option: str, asked: str | None, usual: Sequence[str]) -> str | None:
    names = list(record.fields)
    if asked and asked not in names and asked.isdigit() and 0 < int(asked) <= len(names):
        return names[int(asked) - 1]
    found = next(
        (
            name
            for one in ([asked] if asked else usual)
            for name in names
            if name.lower() == one.lower()
        ),
        None,
    )
    if found is None and (asked or option == "--text-field"):
        raise record.error(
            f"no field {quote(asked or 'text')} among {quote(names, 200)}. Check {option}."
        )
    return found


def _labelled(
    record: Record, asked: Sequence[str | None], class_names: Mapping[str, list[str]]
) -> LabelledText:
    first = _field(record, "--text-field", asked[0], list(_TEXTS)) or ""
    second = _field(record, "--pair-field", asked[1], [_TEXTS.get(first.lower(), "pair")])
    third = _field(record, "--label-field", asked[2], _LABELS)
    if len({first, second or 2, third or 3}) < 3:
        raise record.error(
            "the text, its pair and the label must be different fields. Check the options."
        )
    text, pair = record.text(first), None if second is None else record.text(second)
    label = record.fields.pop(third) if third else None
    if isinstance(label, dict | list):
        raise record.error(f"the label is {quote(label)}. Give each text one label.")
    if type(label) is int and 0 <= label < len(class_names.get(third or "", ())):
        label = class_names[third or ""][label]
    rest = record.finish(Document(text))
    return LabelledText(
        text,
        pair,
        None if label is None else str(label).strip() or None,
        rest.id,
        rest.meta,
        record.place,
    )
