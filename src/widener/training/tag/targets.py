"""What each word is trained towards: a tag, any of several, or a teacher's probabilities."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from widener.context.pieces import Floats, Ints
from widener.tags import Scheme, WordSpan, span_tags, split_tag
from widener.training.tag.corpora import OUTSIDE, UNKNOWN, choices


class Line(NamedTuple):
    """A sentence to train on."""

    words: Sequence[str]
    targets: Ints  # [n_words], rows of `Targets`
    names: Sequence[WordSpan] = ()


Text = list[Line]


class Targets:
    """A table with a column for each tag. Its first rows are the tags themselves.

    A row that sums to 1 is a distribution to learn. One with several ones allows any of them.
    """

    def __init__(self, tags: Sequence[str], scheme: Scheme) -> None:
        self.tags, self._scheme = tags, scheme
        self.index = {split_tag(tag): i for i, tag in reversed(list(enumerate(tags)))}
        self.outside = self.index["O", ""]
        self._labels = [split_tag(tag)[1] for tag in tags]
        self.labels = set(self._labels) - {""}
        # The tag that a word's later pieces get.
        self.later = np.array([self.index["I" if x else "O", x] for x in self._labels])
        self._blocks: list[Floats] = [np.eye(len(tags), dtype=np.float16)]
        self._n_rows = len(tags)
        self._unknown = self.outside_or(self.labels)
        self._rows_of_tags = dict(self.index)

    def add(self, rows: Floats) -> Ints:
        self._blocks.append(rows.astype(np.float16))
        self._n_rows += len(rows)
        return np.arange(self._n_rows - len(rows), self._n_rows)

    def allowing(self, labels: Collection[str]) -> Floats:
        """[n_tags]: ones for O, and for the tags of these labels."""
        return np.array([not label or label in labels for label in self._labels], np.float32)

    def outside_or(self, labels: Collection[str]) -> int:
        """The row of a word that is in no entity, unless in one of these labels."""
        return int(self.add(self.allowing(labels)[None])[0]) if labels else self.outside

    def line(self, words: Sequence[str], spans: Sequence[WordSpan], rest: int | Ints) -> Line:
        """`rest` has the rows for the words outside the spans."""
        rows = np.array(np.broadcast_to(rest, len(words)), np.int64)
        tags = span_tags(spans, len(words), self._scheme)
        for first, stop, _ in spans:
            rows[first:stop] = [self._row(*split_tag(tag)) for tag in tags[first:stop]]
        return Line(words, rows, [span for span in spans if span[2] != UNKNOWN])

    def _row(self, role: str, label: str) -> int:
        if (role, label) not in self._rows_of_tags:
            labels = choices(label)
            if UNKNOWN in labels:
                row = self._unknown
            elif OUTSIDE in labels:  # so where it starts and ends is open too
                row = self.outside_or(labels)
            else:
                allowed = np.zeros((1, len(self.tags)), np.float32)
                allowed[0, [self.index[role, one] for one in labels]] = 1
                row = int(self.add(allowed)[0])
            self._rows_of_tags[role, label] = row
        return self._rows_of_tags[role, label]

    def rows(self, indices: Ints, later: Ints | None = None) -> Floats:
        """[n, n_tags]; `later` are the places among them of pieces that do not start a word."""
        if len(self._blocks) > 1:
            self._blocks = [np.concatenate(self._blocks)]
        rows = self._blocks[0][indices].astype(np.float32)
        if later is not None:
            rows[later] = rows[later] @ np.eye(len(self.tags), dtype=np.float32)[self.later]
        return rows
