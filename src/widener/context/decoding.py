"""A model's tags, and the best legal sequence of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from widener.context.pieces import Floats, Ints
from widener.tags import continues, split_tag

_FORBIDDEN = -1e9  # finite, so that a tag set with no legal path still decodes
# Older checkpoints gave padding and later pieces classes of their own.
_NOT_TAGS = {"X", "PAD", "[PAD]", "[CLS]", "[SEP]", "<pad>", "<s>", "</s>", "<unk>"}


class TagSet:
    """The tags of a model, in the order of its outputs, whatever their scheme."""

    def __init__(self, tags: Sequence[str], *, maybe_iob1: bool = True) -> None:
        prefixed = any(split_tag(tag)[1] not in ("", tag) for tag in tags)
        self.tags = ["O" if prefixed and tag in _NOT_TAGS else tag for tag in tags]
        parsed = [split_tag(tag) for tag in self.tags]
        self.labels = ["", *sorted({label for _, label in parsed} - {""})]
        self.label_of = np.array([self.labels.index(label) for _, label in parsed])  # 0: outside
        # [previous tag, tag]
        self.continues = np.array([[continues(a, b) for b in self.tags] for a in self.tags])
        roles = {role for role, _ in parsed}
        self._is_begin = np.array([role == "B" for role, _ in parsed])
        self._may_open = np.array(
            [r not in "IE" or ("B", label) not in parsed for r, label in parsed]
        )
        self._may_close = np.array([r not in "BI" or not roles >= set("BES") for r, _ in parsed])
        self._maybe_iob1 = maybe_iob1 and roles.isdisjoint("ES")

    def viterbi(self, probabilities: Floats, sentence_starts: Ints) -> Ints:
        """The most probable legal tags, [n_words], for a document's sentences."""
        best: Ints = probabilities.argmax(axis=1)
        joined = self.joined(best, sentence_starts)
        opening = best[~joined & (self.label_of[best] > 0)]
        # IOB1 and IOB2 models list the same tags. Only use tells them apart: an IOB1 model
        # opens entities with I-, and then no sequence of its tags is a contradiction.
        if self._maybe_iob1 and 2 * self._is_begin[opening].sum() < len(opening):
            return best
        faults = (
            ~joined & ~self._may_open[best] | ~np.append(joined[1:], False) & ~self._may_close[best]
        )
        for i in np.unique(np.searchsorted(sentence_starts, np.flatnonzero(faults), "right")):
            words = slice(sentence_starts[i - 1], sentence_starts[i])
            best[words] = self._best_path(np.log(probabilities[words] + 1e-30))
        return best

    def joined(self, tags: Ints, sentence_starts: Ints) -> NDArray[np.bool_]:
        """For tags of shape [n_words, ...]: whether each word continues the entity before it."""
        joined: NDArray[np.bool_] = self.continues[np.roll(tags, 1, axis=0), tags]
        joined[sentence_starts[:-1]] = False
        return joined

    def _best_path(self, scores: Floats) -> list[int]:
        legal = self.continues | np.outer(self._may_close, self._may_open)
        transitions = np.where(legal, 0.0, _FORBIDDEN)
        total = scores[0] + np.where(self._may_open, 0.0, _FORBIDDEN)
        back = np.zeros(scores.shape, np.int16)
        for i in range(1, len(scores)):
            through = total[:, None] + transitions
            back[i] = through.argmax(axis=0)
            total = through.max(axis=0) + scores[i]
        path = [int((total + np.where(self._may_close, 0.0, _FORBIDDEN)).argmax())]
        for pointers in back[:0:-1]:
            path.append(int(pointers[path[-1]]))
        return path[::-1]
