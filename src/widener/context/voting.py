"""Several windows' readings of a word, combined into one."""

from collections.abc import Iterable, Sequence

import numpy as np

from widener.context.pieces import Floats, Part, Pieces
from widener.context.windows import Window

_EDGE_WEIGHT = 0.1  # of a centre-weighted vote at either end of its window
_TIE_BREAK = 1e-3  # too little for probability to overturn a vote


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))


class Tally:
    """The votes cast for each word of a run of sentences. A word's first piece decides it."""

    def __init__(
        self,
        pieces: Pieces,
        parts: Sequence[Part],
        windows: Iterable[Window],
        n_tags: int,
        centre: bool,
    ) -> None:
        self._pieces, self._parts, self._centre = pieces, parts, centre
        voters = [slot.sentence for window in windows for slot in window if slot.votes]
        n_words = len(pieces.word_starts) - 1
        self._sums = np.zeros((n_words, n_tags))
        self._counts = np.zeros((n_words, n_tags), np.float32)
        self.n_votes = np.zeros(n_words, np.int64)
        # [n_words, most votes]: the tag that each vote chose
        self.choices = np.zeros((n_words, np.bincount(voters, minlength=1).max()), np.int16)

    def add(self, window: Window, offsets: Sequence[int], logits: Floats, repeats: int = 1) -> None:
        """Count a window's logits, [n_pieces, n_tags], as often as the plan holds it."""
        voting = [
            (self._parts[s.sentence], at) for s, at in zip(window, offsets, strict=True) if s.votes
        ]
        words = np.concatenate([np.arange(part.first_word, part.stop_word) for part, _ in voting])
        shifts = np.repeat(
            [at - part.start for part, at in voting],
            [p.stop_word - p.first_word for p, _ in voting],
        )
        rows = self._pieces.word_starts[words] + shifts
        weights = np.full(len(rows), float(repeats))
        if self._centre:
            weights *= 1 - (1 - _EDGE_WEIGHT) * np.abs(2 * rows / max(len(logits) - 1, 1) - 1)
        probabilities = softmax(logits[rows])
        best = probabilities.argmax(axis=1)
        self._sums[words] += weights[:, None] * probabilities
        self._counts[words, best] += weights
        self.choices[words, self.n_votes[words]] = best
        self.n_votes[words] += 1

    def probabilities(self, words: slice) -> Floats:
        """[n_words, n_tags]: the weighted mean over the votes."""
        return _normalised(self._sums[words])

    def majority(self, words: slice) -> Floats:
        """[n_words, n_tags]: each tag's share of the votes, ties going to the more probable."""
        return _normalised(self._counts[words] + _TIE_BREAK * self.probabilities(words))


def _normalised(rows: Floats) -> Floats:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
