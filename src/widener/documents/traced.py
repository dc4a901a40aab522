"""A text gathered from places in a file, which remembers where each character came from."""

from bisect import bisect_right
from collections.abc import Iterator, KeysView, Sequence
from typing import Generic, TypeVar

Place = TypeVar("Place")

BLANK_LINE = "\n\n"
_GAPS = ("", " ", "\t", "\n", BLANK_LINE)  # from the weakest


class Traced(Generic[Place]):
    def __init__(self) -> None:
        self._parts: list[str] = []
        # Each run's end, length and place, and where it starts in the place's own string.
        self._runs: list[tuple[int, int, Place, int]] = []
        self._gap = ""

    def __len__(self) -> int:
        return self._runs[-1][0] if self._runs else 0

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def last(self) -> str:
        """The character that the next one would follow."""
        return (self._gap or self._parts[-1])[-1:] if self._parts else ""

    def gap(self, gap: str) -> None:
        """Ask for white space before the next text. Of several, the strongest is kept."""
        if gap:
            is_second = gap == self._gap == "\n"
            self._gap = BLANK_LINE if is_second else max(self._gap, gap, key=_GAPS.index)

    def add(self, text: str, place: Place, offset: int = 0) -> None:
        if text:
            self._runs.append((self._append(text) + len(text), len(text), place, offset))

    def add_words(self, words: Sequence[str], places: Sequence[Place]) -> None:
        """Add words with a space between them, each from a place of its own."""
        end = self._append(" ".join(words)) - 1
        for word, place in zip(words, places, strict=True):
            self._runs.append((end := end + 1 + len(word), len(word), place, 0))

    def _append(self, text: str) -> int:
        gap, self._gap = self._gap if self._runs else "", ""
        self._parts += [gap, text]
        return len(self) + len(gap)

    def places(self) -> KeysView[Place]:
        """In order."""
        return dict.fromkeys(place for _, _, place, _ in self._runs).keys()

    def origins(self, start: int, end: int) -> Iterator[tuple[Place, int, int]]:
        """The places that a span of the text came from, each with its own span."""
        for at in range(bisect_right(self._runs, start, key=lambda run: run[0]), len(self._runs)):
            stop, length, place, offset = self._runs[at]
            if (first := stop - length) >= end:
                break
            yield place, offset + max(0, start - first), offset + min(length, end - first)
