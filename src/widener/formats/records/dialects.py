"""Tells whose record it is: ours, an annotation tool's, a row of words, or just a text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from widener.document import Document
from widener.errors import InputError, first_line, quote
from widener.files.findings import Facts, Findings, Item, Note
from widener.files.json_values import json_values, opening
from widener.files.source import Source
from widener.formats.columns import token_rows
from widener.formats.columns.conll import looks_like_conll
from widener.formats.records import doccano, jsonl, label_studio, prodigy
from widener.formats.records.record import Record

Values = Iterable[tuple[int | None, Any]]  # each record's line, and its fields or its fault

_ANNOTATION_FIELDS = (
    *doccano.SPAN_FIELDS,
    "annotations",
    "annotation",
    "ents",
    "ner",
    "ner_tags",
    "tags",
)
_SPANS_IN_CELL = re.compile(r"\s*\[\s*[\[({]")  # as JSON or Python writes them
_TAG_IN_CELL = re.compile(r"(?<![\w-])(?:O|[BI]-[\w-]++)(?![\w-])")


def looks_like_json(source: Source) -> bool:
    return opening(source).startswith(('{"', '[{"', '[["')) and not looks_like_conll(source)


def read_json(source: Source) -> Iterator[Item]:
    return read_records(source, _unpacked(json_values(source)))


def _unpacked(values: Values) -> Values:
    """spaCy's old training pairs as records, from a list or from what NER Annotator exports."""
    for line, value in values:
        if isinstance(value, dict) and value.keys() == {"classes", "annotations"}:
            value = value["annotations"]
        many = isinstance(value, list) and not (value and isinstance(value[0], str))
        for one in filter(None, value) if many else [value]:
            match one:
                case [str(text), dict(annotation)]:
                    yield line, {**annotation, "text": text}
                case _:
                    yield line, one


def records(source: Source, values: Values) -> Iterator[Record | InputError | Note]:
    number = 0
    for line, fields in values:
        number += not isinstance(fields, Note)
        if isinstance(fields, InputError | Note):
            yield fields
        elif isinstance(fields, dict):
            yield Record(source, fields, number, line)
        else:
            yield source.error(
                line, f'{quote(fields)} is not a record. Write it as {{"text": ...}}.'
            )


def whole_records(source: Source, values: Values) -> Iterator[Record]:
    """The records of a file that must have no bad one. Their notes are reported at its end."""
    findings = Findings()
    for record in records(source, values):
        if isinstance(record, InputError):
            raise record
        if isinstance(record, Record):
            yield record
        findings.add(*(record.found if isinstance(record, Record) else [record]))
    findings.report()


def read_records(
    source: Source, values: Values, tag_names: Mapping[str, Sequence[str]] | None = None
) -> Iterator[Item]:
    binary, minimal = prodigy.BinaryAnswers(), label_studio.MinimalRows()
    for record in records(source, values):
        if not isinstance(record, Record):
            yield record
            continue
        dialect = _dialect(record)
        result = _read(replace(record, fields=dict(record.fields)), dialect, tag_names or {})
        yield from record.found
        if dialect:
            yield Facts({"dialect": dialect})
        if isinstance(result, InputError):
            yield result.about(record.fields)
        elif result and dialect == "Label Studio JSON-MIN":
            yield from minimal.add(result, record)
        elif result and dialect == "Prodigy" and prodigy.is_binary(record.fields):
            binary.add(result)
        elif result:
            yield from minimal.flush()
            yield result
    yield from minimal.flush(end=True)
    yield from binary.merged()


def _dialect(record: Record) -> str | None:
    fields = record.fields
    if jsonl.is_ours(fields):
        return "widener"
    if label_studio.is_task(fields):
        return "Label Studio"
    if label_studio.is_minimal(fields):
        return "Label Studio JSON-MIN"
    if token_rows.is_token_row(record):
        return "token rows"
    if prodigy.is_example(fields):
        return "Prodigy"
    if name := doccano.span_field(fields):
        return "Prodigy" if name == "spans" else "doccano"
    return None


def _read(
    record: Record, dialect: str | None, tag_names: Mapping[str, Sequence[str]]
) -> Document | InputError | None:
    try:
        match dialect:
            case "widener":
                return jsonl.from_record(record)
            case "Label Studio":
                return label_studio.from_task(record)
            case "Label Studio JSON-MIN":
                return label_studio.from_minimal(record)
            case "token rows":
                return token_rows.from_token_row(record, tag_names)
            case "Prodigy" if prodigy.is_example(record.fields):
                return prodigy.from_example(record)
        return _from_text_and_spans(record)
    except InputError as error:
        return error
    except (LookupError, TypeError, AttributeError, ValueError) as error:  # a misshapen field
        return record.error(
            f"not a whole {dialect or 'span'} record ({first_line(error)}). See docs/formats.md."
        )


def _from_text_and_spans(record: Record) -> Document:
    """doccano's, and any record with a text."""
    fields = record.fields
    name = doccano.span_field(fields)
    text = record.text(*(["data"] if name and "text" not in fields else []))  # older doccano
    if not (name and fields[name]) and any(
        _is_annotation(fields.get(n)) for n in _ANNOTATION_FIELDS
    ):
        return record.not_understood(text)
    if name is None:
        return record.document(text, None)
    spans = jsonl.listed_spans(record, prodigy.accepted(fields.pop(name)))
    return record.document(text, spans, exact=name == "spans")


def _is_annotation(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_SPANS_IN_CELL.match(value)) or len(_TAG_IN_CELL.findall(value[:200])) > 1
    if isinstance(value, list):
        return any(isinstance(one, dict | list) or (one == "O") for one in value)
    return isinstance(value, dict) and any(
        isinstance(one, dict | list) and one for one in value.values()
    )
