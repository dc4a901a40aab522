"""Annotated documents to windows with a target for each piece."""

from collections.abc import Iterator, Sequence

import numpy as np

from widener.align import Aligned
from widener.context.pieces import Vocabulary
from widener.context.windows import Window, following_windows, one_pass, single_windows
from widener.document import Document
from widener.models.encoder import Input
from widener.options import Wrap
from widener.tags import Scheme, span_tags, split_tag
from widener.training.options import Recipe
from widener.training.schedule import IGNORED, Epoch, Example

_SHORTEST_SHARE = 8  # packed windows run from this fraction of the longest up to it


class TagExamples:
    def __init__(
        self,
        corpus: Sequence[tuple[Document, Aligned]],
        vocabulary: Vocabulary,
        tags: Sequence[str],
        scheme: Scheme,
        size: int,
        wrap: Wrap,
    ) -> None:
        self._vocabulary, self._size, self._fill = vocabulary, size, wrap == "corpus"
        self.pieces = vocabulary.pieces(
            [d.words(s) for d, aligned in corpus for s in aligned.sentences]
        )
        self._parts = self.pieces.parts(size, overlap=False)
        self._lengths = [part.stop - part.start for part in self._parts]

        index = {split_tag(tag): i for i, tag in reversed(list(enumerate(tags)))}
        self._outside = index["O", ""]
        word_tags = [
            split_tag(tag)
            for _, aligned in corpus
            for sentence, spans in zip(aligned.sentences, aligned.spans, strict=True)
            for tag in span_tags(spans, len(sentence.words), scheme)
        ]
        # Every piece is trained: raw text may be split into words otherwise than the corpus was.
        later = [index["I" if label else "O", label] for _, label in word_tags]
        self.targets = np.repeat(later, np.diff(self.pieces.word_starts))
        self.targets[self.pieces.word_starts[:-1]] = [index[tag] for tag in word_tags]

        # The parts that may share a window.
        ends = self.pieces.sentence_starts[
            np.cumsum([len(aligned.sentences) for _, aligned in corpus])
        ]
        edges = np.searchsorted(
            [part.first_word for part in self._parts], ends[-1:] if self._fill else ends
        )
        self._groups = [
            (a, b) for a, b in zip([0, *edges.tolist()], edges.tolist(), strict=False) if a < b
        ]

    def epoch(self, recipe: Recipe, random: np.random.Generator) -> Epoch:
        windows = [
            (first, window)
            for first, stop in self._groups
            for window in self._windows(recipe, self._lengths[first:stop], random)
        ]
        extra = len(self._vocabulary.opening) + len(self._vocabulary.closing) - 1
        lengths = [
            extra + sum(slot.stop - slot.start + 1 for slot in window) for _, window in windows
        ]
        return Epoch(lengths, lambda i: self._example(*windows[i]))

    def _windows(
        self, recipe: Recipe, lengths: list[int], random: np.random.Generator
    ) -> Iterator[Window]:
        if recipe == "single":
            return single_windows(lengths)
        if recipe == "paper":
            return following_windows(lengths, self._size, fill=self._fill)
        sizes = iter(lambda: round(self._size / _SHORTEST_SHARE ** random.random()), None)
        # Half the time from the top, as reading's first pass goes; else wrapping, as its others do.
        start = int(random.integers(len(lengths))) if random.random() < 0.5 else 0
        return one_pass(lengths, start, sizes)

    def _example(self, first: int, window: Window) -> Example:
        window = tuple(slot._replace(sentence=first + slot.sentence) for slot in window)
        ids, offsets = self._vocabulary.layout(window, self._parts, self.pieces)
        targets = np.full(len(ids), self._outside)  # separators are trained as O
        targets[: offsets[0]] = IGNORED
        for slot, at in zip(window, offsets, strict=True):
            start = self._parts[slot.sentence].start
            targets[at : at + slot.stop - slot.start] = self.targets[
                start + slot.start : start + slot.stop
            ]
        return Example(Input(ids), targets)
