"""Tells whose record it is: ours, an annotation tool's, a row of words, or just a text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from widener.document import Document
from widener.errors import InputError, first_line, quote
from widener.files.source import Source
from widener.formats.columns import token_rows
from widener.formats.records import jsonl, label_studio
from widener.formats.records.record import Record

Values = Iterable[tuple[int | None, Any]]  # each record's line, and its fields or its fault

_SPAN_FIELDS = ("entities", "spans", "label", "labels")


def records(source: Source, values: Values) -> Iterator[Record | InputError]:
    for number, (line, fields) in enumerate(values, 1):
        if isinstance(fields, InputError):
            yield fields
        elif isinstance(fields, dict):
            yield Record(source, fields, number, line)
        else:
            yield source.error(
                line, f'{quote(fields)} is not a record. Write it as {{"text": ...}}.'
            )


def read_records(
    source: Source, values: Values, tag_names: Mapping[str, Sequence[str]] | None = None
) -> Iterator[Document | InputError]:
    for record in records(source, values):
        if isinstance(record, InputError):
            yield record
        elif result := _read(replace(record, fields=dict(record.fields)), tag_names or {}):
            yield result.about(record.fields) if isinstance(result, InputError) else result


def _read(record: Record, tag_names: Mapping[str, Sequence[str]]) -> Document | InputError | None:
    fields, facts = record.fields, record.source.facts
    try:
        if jsonl.is_ours(fields):
            facts["dialect"] = "widener"
            return jsonl.from_record(record)
        if label_studio.is_task(fields):
            facts["dialect"] = "Label Studio"
            return label_studio.from_task(record)
        if label_studio.is_minimal(fields):
            facts["dialect"] = "Label Studio JSON-MIN"
            return label_studio.from_minimal(record)
        if token_rows.is_token_row(record):
            facts["dialect"] = "token rows"
            return token_rows.from_token_row(record, tag_names)
        return _from_text_and_spans(record)
    except InputError as error:
        return error
    except (KeyError, TypeError, AttributeError, ValueError) as error:  # a field of the wrong shape
        dialect = facts.get("dialect", "span")
        return record.error(
            f"not a whole {dialect} record ({first_line(error)}). See docs/formats.md."
        )


def _from_text_and_spans(record: Record) -> Document | None:
    """doccano, Prodigy, and any record with a text."""
    fields = record.fields
    prodigy = fields.get("answer") in ("accept", "reject", "ignore") or "_task_hash" in fields
    answer = fields.pop("answer", None) if prodigy else None
    if answer in ("reject", "ignore"):
        record.source.count(
            "examples left out that were rejected or ignored in Prodigy", record.place
        )
        return None
    lists = [name for name in _SPAN_FIELDS if _is_spans(fields.get(name))]
    name = max(lists, key=lambda name: bool(fields[name]), default=None)
    if prodigy:
        fields.pop("tokens", None)
    if prodigy or name:
        record.source.facts["dialect"] = "Prodigy" if prodigy or name == "spans" else "doccano"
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
