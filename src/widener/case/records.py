"""Masked documents as widener's records, with their ids and other fields masked too."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from widener.document import Document
from widener.documents.edits import Edit, apply
from widener.files.json_values import to_json
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import documents
from widener.formats.records.jsonl import to_record
from widener.redaction.plan import own_meta


def masked_records(
    edited: Iterable[tuple[Document, Sequence[Edit]]], mask: Callable[[str], str], array: bool
) -> str:
    """JSON Lines, or a JSON array."""
    lines = []
    for document, edits in edited:
        text, meta = apply(document.text, edits), _masked(own_meta(document), mask)
        lines.append(to_json(to_record(Document(text, _masked(document.id, mask), meta=meta))))
    return "[\n" + ",\n".join(lines) + "\n]\n" if array else "".join(f"{one}\n" for one in lines)


def texts_of(records: bytes) -> list[str]:
    with Source(None, ReadOptions("jsonl"), name="the masked records", data=records) as source:
        return [document.text for document in documents(source)]


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        fields: dict[str, Any] = {}
        for key, one in value.items():
            name = key if str(key).islower() else mask(str(key))
            fields[f"{name} {len(fields) + 1}" if name in fields else name] = _masked(one, mask)
        return fields
    if isinstance(value, list | tuple):
        return [_masked(one, mask) for one in value]
    if isinstance(value, str | int) and (masked := mask(str(value))) != str(value):
        return masked
    return value


def strings_in(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string in a record's fields, with the name of its field."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, Mapping):
        for key, one in value.items():
            yield from strings_in(one, str(key))
    elif isinstance(value, list | tuple):
        for one in value:
            yield from strings_in(one, name)
