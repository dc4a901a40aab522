"""Tells whose record it is: ours, an annotation tool's, a row of words, or just a text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from widener.document import Document
from widener.errors import InputError, first_line, quote
from widener.files.json_values import json_values, opening
from widener.files.source import Source
from widener.formats.columns import token_rows
from widener.formats.columns.conll import looks_like_conll
from widener.formats.format import Facts, Findings, Item, Note
from widener.formats.records import jsonl, label_studio
from widener.formats.records.record import Record

Values = Iterable[tuple[int | None, Any]]  # each record's line, and its fields or its fault

_SPAN_FIELDS = ("entities", "spans", "label", "labels")


def looks_like_json(source: Source) -> bool:
    return opening(source).startswith(('{"', '[{"')) and not looks_like_conll(source)


def read_json(source: Source) -> Iterator[Item]:
    return read_records(source, json_values(source))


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
    for record in records(source, values):
        if not isinstance(record, Record):
            yield record
            continue
        result = _read(replace(record, fields=dict(record.fields)), tag_names or {})
        yield from record.found
        if result:
            yield result.about(record.fields) if isinstance(result, InputError) else result


def _read(record: Record, tag_names: Mapping[str, Sequence[str]]) -> Document | InputError | None:
    fields, dialect = record.fields, None
    try:
        if jsonl.is_ours(fields):
            dialect = "widener"
            return jsonl.from_record(record)
        if label_studio.is_task(fields):
            dialect = "Label Studio"
            return label_studio.from_task(record)
        if label_studio.is_minimal(fields):
            dialect = "Label Studio JSON-MIN"
            return label_studio.from_minimal(record)
        if token_rows.is_token_row(record):
            dialect = "token rows"
            return token_rows.from_token_row(record, tag_names)
        return _from_text_and_spans(record)
    except InputError as error:
        return error
    except (KeyError, TypeError, AttributeError, ValueError) as error:  # a field of the wrong shape
        return record.error(
            f"not a whole {dialect or 'doccano'} record ({first_line(error)}). See docs/formats.md."
        )
    finally:
        if dialect:
            record.found.append(Facts({"dialect": dialect}))


def _from_text_and_spans(record: Record) -> Document | None:
    """doccano, Prodigy, and any record with a text."""
    fields = record.fields
    prodigy = fields.get("answer") in ("accept", "reject", "ignore") or "_task_hash" in fields
    answer = fields.pop("answer", None) if prodigy else None
    if answer in ("reject", "ignore"):
        record.note("examples left out that were rejected or ignored in Prodigy")
        return None
    lists = [name for name in _SPAN_FIELDS if _is_spans(fields.get(name))]
    name = max(lists, key=lambda name: bool(fields[name]), default=None)
    if prodigy:
        fields.pop("tokens", None)
    if prodigy or name:
        record.found.append(
            Facts({"dialect": "Prodigy" if prodigy or name == "spans" else "doccano"})
        )
    text = record.text(*(["data"] if name and "text" not in fields else []))  # older doccano
    if name is None:
        return record.document(text, [] if answer else None)
    spans = [
        jsonl.span_from(record, span) if isinstance(span, dict) else record.span(*span)
        for span in fields.pop(name)
        if not (isinstance(span, dict) and span.get("answer") in ("reject", "ignore"))
    ]
    return record.document(text, spans, exact=name == "spans")


def _is_spans(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    first = value[0] if value else []
    return isinstance(first, list) or (
        isinstance(first, dict) and ("start" in first or "start_offset" in first)
    )
