"""The pieces of text that a file gives up to be masked."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from widener.document import Document, Span
from widener.files.source import Source

Role = Literal[
    "body",
    "cell",  # of a table, or a string in JSON
    "heading",  # of a column, or a key in JSON
    "name",  # of a file, a folder or an attachment
    "hidden",  # what a record carries beside its text
]
# These are edited where they stand. The others are read only to learn the names in them.
CONTENT: tuple[Role, ...] = ("body", "cell", "heading")

_HALF = re.compile("[\ud800-\udfff]")


class Column(NamedTuple):
    table: str  # the name of its file, and of its sheet in a workbook
    number: int  # from 1. In JSON, each path of keys is a column.
    heading: str


@dataclass(frozen=True, slots=True)
class Passage:
    """Neighbours whose documents have one id share their numbers, as the cells of a row do."""

    document: Document
    role: Role = "body"
    column: Column | None = None
    row: int | None = None
    id: int | None = None  # which a case gives it

    @property
    def text(self) -> str:
        return self.document.text


Attached = Callable[[Source], Iterator[Passage]]  # gives the passages of a file of any kind


def is_reviewed(document: Document) -> bool:
    """Whether a person has settled its entities, so that nothing may be added to them."""
    return document.meta.get("reviewed") is True and document.entities is not None


def saved_spans(document: Document, field: str) -> set[Span]:
    """The spans that a review lists in one of its fields."""
    listed = document.meta.get(field) if is_reviewed(document) else None
    pairs = (one for one in listed if isinstance(one, list)) if isinstance(listed, list) else ()
    return {(one[0], one[1]) for one in pairs if list(map(type, one)) == [int, int]}


def own_meta(document: Document) -> dict[str, Any]:
    """Its fields, without those that a review added."""
    added = ("reviewed", "kept", "doubts", "readable") if is_reviewed(document) else ()
    return {key: value for key, value in document.meta.items() if key not in added}


def storable(text: str) -> str:
    """Of the same length, without the halves of characters that JSON allows and UTF-8 does not."""
    return text if text.isascii() else _HALF.sub("\ufffd", text)
