"""What a format is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from widener.files.findings import Item
from widener.files.source import Source


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...] = ()
    recognise: Callable[[Source], bool] | None = None  # by the content
    read: Callable[[Source], Iterator[Item]] | None = None
    write: Callable[..., None] | None = None  # documents, the target, and the options in `takes`
    takes: tuple[str, ...] = ()
    holds: tuple[Literal["nested", "partial"], ...] = ()  # what it writes beside flat entities
    binary: bool = False
    loose: bool = False  # people give its extensions to other formats too, so the content decides
    target: Literal["file", "folder"] = "file"
    encoding: str = "utf-8"  # of a text file that it writes
    extra: tuple[str, str] | None = None  # a module that writing needs, and the extra that has it
    kind: str = "records"  # how it is masked: see kinds.py
    bare: str = "text"  # the kind of a text file of this format that has no annotations
