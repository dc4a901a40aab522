"""Texts to windows with a target for each piece."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from widener.context.pieces import Ints, Part, Pieces, Vocabulary
from widener.context.windows import Window, following_windows, one_pass, single_windows
from widener.models.model import Model
from widener.models.running.encoder import Input
from widener.options import Wrap
from widener.training.options import Recipe
from widener.training.schedule import Epoch, Example
from widener.training.tag.targets import Targets, Text

_LONGEST_TEXT, _STRETCH = 1000, 50  # in sentences
_SHORTEST_SHARE = 8  # packed windows run from this fraction of the longest up to it
_PACKED_WINDOW = 256


def training_window(base: Model, recipe: Recipe, asked: int | None) -> int:
    return base.window(asked or min(_PACKED_WINDOW if recipe == "packed" else 512, base.window()))


class Share(NamedTuple):
    """A corpus's texts, and how much of them an epoch takes."""

    texts: Sequence[Text]
    weight: float = 1.0
    keep_empty: float = 1.0


class Encoded(NamedTuple):
    pieces: Pieces
    parts: list[Part]
    targets: Ints  # [n_pieces], rows of `Targets`
    is_later: Ints  # [n_pieces]


@dataclass(frozen=True)
class TagExamples:
    shares: Sequence[Share]
    vocabulary: Vocabulary
    targets: Targets
    size: int
    wrap: Wrap = "document"
    augment: Callable[[Text, np.random.Generator], Text] | None = None

    def encoded(self, texts: Sequence[Text]) -> Encoded:
        lines = [line for text in texts for line in text]
        pieces = self.vocabulary.pieces([line.words for line in lines])
        # Every piece is trained: raw text may be split into words otherwise than the corpus was.
        by_word = np.concatenate([np.zeros(0, np.int64), *(line.targets for line in lines)])
        is_later = np.ones(len(pieces.ids), np.int64)
        is_later[pieces.word_starts[:-1]] = 0
        targets = np.repeat(by_word, np.diff(pieces.word_starts))
        return Encoded(pieces, pieces.parts(self.size, overlap=False), targets, is_later)

    def epoch(self, recipe: Recipe, random: np.random.Generator) -> Epoch:
        windows = [one for share in self.shares for one in self._planned(share, recipe, random)]
        extra = len(self.vocabulary.opening) + len(self.vocabulary.closing) - 1
        lengths = [
            extra + sum(slot.stop - slot.start + 1 for slot in window) for _, window in windows
        ]
        return Epoch(lengths, lambda i: self._example(*windows[i]))

    def _planned(
        self, share: Share, recipe: Recipe, random: np.random.Generator
    ) -> Iterator[tuple[Encoded, Window]]:
        copies, rest = divmod(share.weight, 1)
        units = _stretches(share.texts) if rest or self.augment else list(share.texts)
        texts = units * int(copies)
        if rest:
            chosen = random.permutation(len(units))[: max(round(rest * len(units)), 1)]
            texts += [units[i] for i in sorted(chosen)]
        if self.augment:
            texts = [self.augment(text, random) for text in texts]
        encoded = self.encoded(texts)
        parts, starts = encoded.parts, encoded.pieces.sentence_starts
        lengths = [part.stop - part.start for part in parts]
        named = np.repeat(
            [bool(line.names) for text in texts for line in text], np.diff(starts)
        )  # [n_words]: whether its sentence has a name
        # The parts that may share a window.
        ends = starts[np.cumsum([len(text) for text in texts], dtype=np.int64)]
        edges = np.searchsorted(
            [part.first_word for part in parts], ends[-1:] if self.wrap == "corpus" else ends
        ).tolist()
        for first, stop in zip([0, *edges], edges, strict=False):
            for own in self._windows(recipe, lengths[first:stop], random) if first < stop else ():
                window = tuple(slot._replace(sentence=first + slot.sentence) for slot in own)
                if (
                    share.keep_empty == 1
                    or any(named[parts[slot.sentence].first_word] for slot in window)
                    or random.random() < share.keep_empty
                ):
                    yield encoded, window

    def _windows(
        self, recipe: Recipe, lengths: list[int], random: np.random.Generator
    ) -> Iterator[Window]:
        if recipe == "single":
            return single_windows(lengths)
        if recipe == "paper":
            return following_windows(lengths, self.size, fill=self.wrap == "corpus")
        sizes = iter(lambda: round(self.size / _SHORTEST_SHARE ** random.random()), None)
        # Half the time from the top, as reading's first pass goes; else wrapping, as its others do.
        start = int(random.integers(len(lengths))) if random.random() < 0.5 else 0
        return one_pass(lengths, start, sizes)

    def _example(self, encoded: Encoded, window: Window) -> Example:
        ids, offsets = self.vocabulary.layout(window, encoded.parts, encoded.pieces)
        indices = np.full(len(ids), self.targets.outside)  # separators are trained as O
        is_later = np.zeros(len(ids), np.int64)
        for slot, at in zip(window, offsets, strict=True):
            start = encoded.parts[slot.sentence].start
            own, placed = (
                slice(start + slot.start, start + slot.stop),
                slice(at, at + slot.stop - slot.start),
            )
            indices[placed], is_later[placed] = encoded.targets[own], encoded.is_later[own]
        rows = self.targets.rows(indices, np.flatnonzero(is_later))
        rows[: offsets[0]] = 0
        return Example(Input(ids), rows)


def _stretches(texts: Sequence[Text]) -> list[Text]:
    """A corpus that marks no documents is one text, which would be drawn or recased whole."""
    stretches: list[Text] = []
    for text in texts:
        n = len(text) // _STRETCH if len(text) > _LONGEST_TEXT else 1
        stretches += (text[len(text) * i // n : len(text) * (i + 1) // n] for i in range(n))
    return stretches
