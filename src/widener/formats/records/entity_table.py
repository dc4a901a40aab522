"""CSV going out: an entity to a row."""

import csv
import json
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from widener.document import Document
from widener.errors import quote, warn
from widener.files.json_values import to_json
from widener.formats.records.jsonl import entity_record

COLUMNS = ("id", "start", "end", "label", "text", "score", "votes", "agreement")
_WHERE_USED = ("page", "found_by", "nested")
_LATE_FIELDS = 100  # columns for fields that the first document lacks
_NOTABLE = 100_000  # characters spent on repeating fields


def write_csv(documents: Iterable[Document], file: TextIO, fields: Sequence[str] | None) -> None:
    asked = [fields] if isinstance(fields, str) else fields
    used: set[str] = set()
    seen: dict[str, int] = {}  # each field, and how much its copies take beyond a document's first
    n_first = None
    # The header depends on every document, so the rows wait in a file.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for document in documents:
            rows = _rows(document)
            meta = {k: v for k, v in document.meta.items() if asked is None or k in asked}
            used.update(*rows)
            for name, value in meta.items():
                seen[name] = seen.get(name, 0) + len(str(value)) * len(rows[1:])
            n_first = len(meta) if n_first is None else n_first
            if rows:
                waiting.write(json.dumps([rows, meta], default=str) + "\n")
        own = [*COLUMNS, *(name for name in _WHERE_USED if name in used)]
        carried = _carried(seen, asked, (n_first or 0) + _LATE_FIELDS)
        writer = csv.writer(file)
        writer.writerow(map(inert, own + [f"meta.{n}" if n in own else n for n in carried]))
        waiting.seek(0)
        for rows, meta in map(json.loads, waiting):
            shared = [inert(meta.get(str(name))) for name in carried]
            writer.writerows([inert(row.get(name)) for name in own] + shared for row in rows)


def _rows(document: Document) -> list[dict[str, Any]]:
    nested = set(document.nested)
    return [
        {"id": document.id, **entity_record(entity)}
        | ({"page": document.page(entity.start)} if document.pages else {})
        | ({"nested": True} if entity in nested else {})
        for entity in document.spans
    ]


def _carried(seen: dict[str, int], asked: Sequence[str] | None, most: int) -> list[str]:
    """The fields that get a column."""
    if asked is not None:
        if unknown := [name for name in asked if name not in seen and name != "none"]:
            warn(f"--fields names {quote(unknown)}, which no document has.")
        return [name for name in asked if name in seen or name != "none"]
    names = list(seen)
    if names[most:]:
        warn(f"the fields {quote(names[most:])} have no column. --fields names those to write.")
    if (size := sum(seen[name] for name in names[:most])) > _NOTABLE:
        warn(
            f"CSV repeats a document's fields on each entity's row, which adds {size:,} "
            f"characters here, most for {quote(max(names[:most], key=seen.__getitem__))}. "
            "Choose the fields with --fields NAME,NAME, or --fields none."
        )
    return names[:most]


def inert(value: Any) -> Any:
    """A cell that no spreadsheet will take for a formula."""
    if isinstance(value, dict | list):
        return to_json(value)
    risky = isinstance(value, str) and (
        value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    )
    return f"'{value}" if risky else value
