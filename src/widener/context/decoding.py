"""A model's tags, and the best legal sequence of them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from widener.context.pieces import Floats, Ints
from widener.tags import WordSpan, continues, split_tag

_FORBIDDEN = -1e9  # finite, so that a tag set with no legal path still decodes
# Older checkpoints gave padding and later pieces classes of their own.
_NOT_TAGS = {"X", "PAD", "[PAD]", "[CLS]", "[SEP]", "<pad>", "<s>", "</s>", "<unk>"}


class TagSet:
    """The tags of a model, in the order of its outputs, whatever their scheme.

    With `iob1` an entity may open with I-, so that no sequence of tags is a contradiction.
    """

    def __init__(self, tags: Sequence[str], *, iob1: bool = False) -> None:
        prefixed = any(split_tag(tag)[1] not in ("", tag) for tag in tags)
        self.tags = ["O" if prefixed and tag in _NOT_TAGS else tag for tag in tags]
        parsed = [split_tag(tag) for tag in self.tags]
        self.labels = ["", *sorted({label for _, label in parsed} - {""})]
        self.label_of = np.array([self.labels.index(label) for _, label in parsed])  # 0: outside
        # [previous tag, tag]
        self.continues = np.array([[continues(a, b) for b in self.tags] for a in self.tags])
        roles = {role for role, _ in parsed}
        self.outside = self.label_of == 0
        self._inside = np.append(~self.outside, False)
        self._begins = np.array([role == "B" for role, _ in parsed])
        self._needs_begin = np.array([r in "IE" and ("B", label) in parsed for r, label in parsed])
        self._may_open = ~self._needs_begin | iob1
        self._may_close = np.array([r not in "BI" or not roles >= set("BES") for r, _ in parsed])
        legal = self.continues | np.outer(self._may_close, self._may_open)
        self._transitions = np.where(legal, 0.0, _FORBIDDEN)
        # IOB1 and IOB2 models list the same tags. Only use tells them apart.
        self.may_be_iob1 = roles.isdisjoint("ES") and bool(self._needs_begin.any())

    def opens_with_i(self, probabilities: Floats, sentence_starts: Ints) -> bool:
        """Whether a model's readings, of any text, open entities more with I- than with B-."""
        after_outside = np.roll(probabilities[:, self.outside].sum(axis=1), 1)
        after_outside[sentence_starts[:-1]] = 1
        opening = after_outside @ probabilities  # [n_tags]
        return bool(opening[self._needs_begin].sum() > opening[self._begins].sum())

    def viterbi(self, probabilities: Floats, sentence_starts: Ints) -> Ints:
        """The most probable legal tags, [n_words], for a document's sentences."""
        best: Ints = probabilities.argmax(axis=1)
        starts = sentence_starts.tolist()
        for i in self._faulty(best, starts):
            words = slice(starts[i], starts[i + 1])
            best[words] = self._best_path(np.log(probabilities[words] + 1e-30))
        return best

    def joined(self, tags: Ints, sentence_starts: Ints) -> NDArray[np.bool_]:
        """Whether each word continues the entity before it, and a last False for the end."""
        joined = np.empty(len(tags) + 1, bool)
        joined[1:-1] = self.continues[tags[:-1], tags[1:]]
        joined[sentence_starts] = False
        return joined

    def runs(self, tags: NDArray[np.integer], sentence_starts: Ints) -> list[WordSpan]:
        """The words of each entity. A tag of -1 is none."""
        runs: list[WordSpan] = []
        openings, previous, stop = set(sentence_starts.tolist()), 0, -1
        for i, tag in self._found(tags):
            if i == stop and i not in openings and self.continues.item(previous, tag):
                runs[-1] = (runs[-1][0], i + 1, runs[-1][2])
            else:
                runs.append((i, i + 1, self.labels[self.label_of.item(tag)]))
            previous, stop = tag, i + 1
        return runs

    def _found(self, tags: NDArray[np.integer]) -> Iterator[tuple[int, int]]:
        """The few words that are in an entity, with their tags: quicker in Python than in NumPy."""
        (found,) = self._inside[tags].nonzero()
        return zip(found.tolist(), tags[found].tolist(), strict=True)

    def _faulty(self, tags: Ints, starts: list[int]) -> set[int]:
        """The sentences whose tags are not legal."""
        faulty = set()
        for i, tag in self._found(tags):
            n = bisect_right(starts, i)
            opens = i == starts[n - 1] or not self.continues.item(tags.item(i - 1), tag)
            closes = i + 1 == starts[n] or not self.continues.item(tag, tags.item(i + 1))
            if (opens and not self._may_open.item(tag)) or (
                closes and not self._may_close.item(tag)
            ):
                faulty.add(n - 1)
        return faulty

    def _best_path(self, scores: Floats) -> list[int]:
        total = scores[0] + np.where(self._may_open, 0.0, _FORBIDDEN)
        back = np.zeros(scores.shape, np.int16)
        for i in range(1, len(scores)):
            through = total[:, None] + self._transitions
            back[i] = through.argmax(axis=0)
            total = through.max(axis=0) + scores[i]
        path = [int((total + np.where(self._may_close, 0.0, _FORBIDDEN)).argmax())]
        for pointers in back[:0:-1]:
            path.append(int(pointers[path[-1]]))
        return path[::-1]
