"""Masked documents as widener's records, with their ids and other fields masked too."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from widener.document import Document
from widener.documents.edits import Edited, Edits, apply
from widener.documents.passages import Attached, Column, Passage, is_reviewed, own_meta
from widener.files.json_values import to_json
from widener.files.source import Source
from widener.formats.corpus import documents
from widener.formats.records.jsonl import to_record


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return with_fields(replace(one, source=source.name) for one in documents(source))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    take = edits.taker(source)
    edited = ((document, take(document.text)) for document in documents(source))
    return joined(masked_records(edited, edits.mask), array=source.suffix == ".json")


def with_fields(read: Iterable[Document]) -> Iterator[Passage]:
    """Each document, and the strings that it carries beside its text."""
    columns: dict[str, Column] = {}
    for row, document in enumerate(read, 1):
        yield Passage(document)
        for name, value in () if is_reviewed(document) else _strings_in(document.meta):
            column = columns.setdefault(name, Column(document.source or "", len(columns) + 1, name))
            yield Passage(
                Document(value, document.id, source=document.source), "hidden", column, row
            )


def masked_records(edited: Iterable[Edited], mask: Callable[[str], str]) -> Iterator[str]:
    for document, edits in edited:
        text, meta = apply(document.text, edits), _masked(own_meta(document), mask)
        yield to_json(to_record(Document(text, _masked(document.id, mask), meta=meta)))


def joined(records: Iterable[str], array: bool) -> Iterator[bytes]:
    """As a JSON array, or as JSON Lines."""
    yield b"[\n" * array
    for i, record in enumerate(records):
        yield (",\n" * bool(i) + record if array else record + "\n").encode()
    yield b"\n]\n" * array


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


def _strings_in(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string in a record's fields, with the name of its field."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, Mapping):
        for key, one in value.items():
            yield from _strings_in(one, str(key))
    elif isinstance(value, list | tuple):
        for one in value:
            yield from _strings_in(one, name)
