"""Several windows' readings of a word, combined into one."""

from collections.abc import Iterator, Sequence

import numpy as np

from widener.context.pieces import Floats, Ints, Part, Pieces
from widener.context.windows import Window
from widener.options import Reading

_EDGE_WEIGHT = 0.1  # of a centre-weighted vote at either end of its window
_TIE_BREAK = 1e-3  # too little for probability to overturn a vote


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))


class Tally:
    """The votes cast for each word of a run of sentences. A word's first piece decides it."""

    def __init__(
        self, pieces: Pieces, parts: Sequence[Part], n_tags: int, reading: Reading
    ) -> None:
        self._word_starts, self._parts = pieces.word_starts, parts
        self._centre = reading.vote_weights == "centre"
        n_words = len(pieces.word_starts) - 1
        self._sums = np.zeros((n_words, n_tags), np.float32)
        self._counts = np.zeros_like(self._sums) if reading.method == "cmv" else None
        self._n_votes = [0] * len(parts)
        self.choices = np.empty((n_words, 1), np.int16)  # each vote's tag, then -1

    def wanted(self, window: Window, offsets: Sequence[int]) -> Ints:
        """The pieces of a window whose logits are counted."""
        return np.concatenate([rows for _, rows in self._voting(window, offsets)])

    def _voting(self, window: Window, offsets: Sequence[int]) -> Iterator[tuple[int, Ints]]:
        for (i, _, _, votes), at in zip(window, offsets, strict=True):
            if votes:
                start, _, first, stop = self._parts[i]
                yield i, self._word_starts[first:stop] + (at - start)

    def add(self, window: Window, offsets: Sequence[int], logits: Floats, repeats: int = 1) -> None:
        """Count a window's logits, [n_pieces, n_tags]: one vote, with the weight of `repeats`."""
        probabilities = softmax(logits)
        best = probabilities.argmax(axis=1)
        weights: Floats | int = repeats
        if self._centre:
            from_centre = np.abs(np.linspace(-1, 1, len(logits)))[:, None]
            weights = repeats * (1 - (1 - _EDGE_WEIGHT) * from_centre)
        chosen = None if self._counts is None else weights * np.eye(logits.shape[1])[best]
        probabilities *= weights
        for i, rows in self._voting(window, offsets):
            _, _, first, stop = self._parts[i]
            self._sums[first:stop] += probabilities[rows]
            if self._counts is not None and chosen is not None:
                self._counts[first:stop] += chosen[rows]
            if self._n_votes[i] == self.choices.shape[1]:
                self.choices = np.hstack([self.choices, np.full_like(self.choices, -1)])
            self.choices[first:stop, self._n_votes[i]] = best[rows]
            self._n_votes[i] += 1

    def close(self) -> tuple[Floats, Floats | None]:
        """Each tag's mean probability and, for `cmv`, its share of the votes: [n_words, n_tags]."""
        self._sums /= self._sums.sum(axis=1, keepdims=True)
        if self._counts is not None:
            self._counts += _TIE_BREAK * self._sums
            self._counts /= self._counts.sum(axis=1, keepdims=True)
        return self._sums, self._counts
