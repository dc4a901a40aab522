"""What a format is, and what its reader gives."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from widener.document import Document
from widener.errors import InputError, warn
from widener.files.source import Source


@dataclass(frozen=True, slots=True)
class Note:
    """Something that was repaired or left out. Like notes are counted, in one warning a file."""

    what: str
    place: str


@dataclass(frozen=True, slots=True)
class Facts:
    """What was detected about a file, for `inspect`."""

    found: Mapping[str, Any]


# An error stands for one bad part, after which the reader goes on; a source for an attachment.
Item = Document | InputError | Note | Facts | Source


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


class Findings:
    """A file's facts and notes, gathered as it is read."""

    def __init__(self) -> None:
        self.facts: dict[str, Any] = {}
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}

    def add(self, *found: Note | Facts) -> None:
        for one in found:
            if isinstance(one, Facts):
                self.facts |= one.found
            else:
                self._counts[one.what] += 1
                self._first_places.setdefault(one.what, one.place)

    def report(self) -> None:
        if self._counts:
            self.facts["notes"] = dict(self._counts)
        for what, n in self._counts.items():
            warn(f"{what}: {n} (first at {self._first_places[what]}).")
