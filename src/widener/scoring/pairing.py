"""Lays predicted entities onto the gold documents, however either side is divided or spaced."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, zip_longest
from typing import NamedTuple

from widener.document import Document, Entity
from widener.errors import InputError, quote


@dataclass(frozen=True)
class Pair:
    gold: Document
    predicted: tuple[Entity, ...]  # with offsets into the gold text


class _Word(NamedTuple):
    text: str
    document: Document
    line: int | None

    def __str__(self) -> str:
        line = "" if self.line is None else f", line {self.line}"
        return f"{quote(self.text)} ({self.document.place}{line})"


def pair_up(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Pair]:
    split = all(document.sentences is not None for document in (*gold, *predicted))
    if split:
        for ours, theirs in zip_longest(_words(gold), _words(predicted)):
            if ours is None or theirs is None or ours.text != theirs.text:
                raise _difference(ours, theirs)
    if [document.text for document in gold] == [document.text for document in predicted]:
        return [Pair(a, b.entities or ()) for a, b in zip(gold, predicted, strict=True)]

    ours_ink, theirs_ink = _Ink(gold), _Ink(predicted)
    if ours_ink.text != theirs_ink.text:
        at = next(
            i for i, (a, b) in enumerate(zip_longest(ours_ink.text, theirs_ink.text)) if a != b
        )
        raise _difference(ours_ink.word_at(at), theirs_ink.word_at(at))
    found: list[list[Entity]] = [[] for _ in gold]
    for i, document in enumerate(predicted):
        for entity in document.entities or ():
            j, start = ours_ink.locate(theirs_ink.count(i, entity.start))
            k, last = ours_ink.locate(theirs_ink.count(i, entity.end) - 1)
            # One that runs on into the next gold document can match nothing.
            found[j].append(
                replace(entity, start=start, end=last + 1 if j == k else len(gold[j].text) + 1)
            )
    return [Pair(document, tuple(entities)) for document, entities in zip(gold, found, strict=True)]


def _words(documents: Sequence[Document]) -> Iterator[_Word]:
    for document in documents:
        for sentence in document.sentences or ():
            for word, line in zip_longest(document.words(sentence), sentence.lines or ()):
                yield _Word(word, document, line)


def _difference(gold: _Word | None, predicted: _Word | None) -> InputError:
    return InputError(
        "The words differ: "
        f"gold has {gold or 'ended'} where the prediction has {predicted or 'ended'}. "
        "Both must hold the same text, in the same order."
    )


class _Ink:
    """The characters of a corpus that are not space, which two copies of it share."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._places, self._runs = [], []  # (document, offset) and text of each run
        for i, document in enumerate(documents):
            for run in re.finditer(r"\S+", document.text):
                self._places.append((i, run.start()))
                self._runs.append(run[0])
        self._before = [0, *accumulate(map(len, self._runs))]
        self.text = "".join(self._runs)

    def count(self, document: int, offset: int) -> int:
        """How many lie before an offset."""
        run = bisect_left(self._places, (document, offset)) - 1
        if run < 0 or self._places[run][0] != document:
            return self._before[run + 1]
        return min(self._before[run] + offset - self._places[run][1], self._before[run + 1])

    def locate(self, index: int) -> tuple[int, int]:
        """The document and offset of one."""
        run = min(bisect_right(self._before, index), len(self._runs)) - 1
        document, start = self._places[run]
        return document, start + index - self._before[run]

    def word_at(self, index: int) -> _Word | None:
        if index >= len(self.text):
            return None
        run = bisect_right(self._before, index) - 1
        return _Word(self._runs[run], self._documents[self._places[run][0]], None)
