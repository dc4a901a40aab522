"""What a reader gives: documents, and what it found out about their file."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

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
