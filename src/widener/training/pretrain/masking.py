"""Segments of text to the examples of BERT's two pre-training tasks.

The collators of `transformers` draw per batch. Drawing per example keeps a run the same
when it is resumed or spread over more processes.
"""

from dataclasses import dataclass

import numpy as np

from widener.context.pieces import Ints
from widener.tasks.template import Template
from widener.training.pretrain.text_store import TextStore
from widener.training.schedule import IGNORED, Epoch, Example

FOLLOWS, UNRELATED = 0, 1  # as BERT's own head has them


@dataclass(frozen=True)
class Masking:
    mask_id: int
    ordinary_ids: Ints
    whole_words: bool

    def __call__(self, rows: Ints, random: np.random.Generator) -> tuple[Ints, Ints]:
        """The ids to show and the targets, for rows of id and mark."""
        ids, n = rows[:, 0], len(rows)
        units = (rows[:, 1] > 0).cumsum() if self.whole_words else np.arange(n)
        # Rounded at random, so that short texts too have 15% chosen on average.
        wanted = max(int(0.15 * n + random.random()), 1)
        rank = random.permutation(n + 1)[units]
        chosen = rank <= np.sort(rank)[wanted - 1]
        fate = random.random(n)
        shown = np.where(chosen & (fate < 0.8), self.mask_id, ids)
        shown = np.where(chosen & (fate >= 0.9), random.choice(self.ordinary_ids, n), shown)
        return shown, np.where(chosen, ids, IGNORED)


@dataclass(frozen=True)
class Segments:
    """Segments `first` to `stop` of a store, as examples."""

    store: TextStore
    first: int
    stop: int
    masking: Masking
    template: Template
    pair_room: int | None  # pieces for A and B together; None without next-sentence prediction

    def __len__(self) -> int:
        return self.stop - self.first

    def epoch(self, random: np.random.Generator) -> Epoch:
        seed = int(random.integers(2**62))
        lengths = np.diff(self.store.edges[self.first : self.stop + 1]) + self.template.n_special
        return Epoch(
            lengths, lambda i: self._example(self.first + i, np.random.default_rng([seed, i]))
        )

    def _example(self, segment: int, random: np.random.Generator) -> Example:
        """Its targets are one for each piece, then one for whether B follows A."""
        texts, relation = [self.store[segment]], IGNORED
        if self.pair_room:
            texts = _halves(texts[0], random)
            if len(texts[1]):
                relation = int(random.integers(2))
            if relation == UNRELATED:
                first, second = _halves(self.store[self._elsewhere(segment, random)], random)
                texts[1] = (second if len(second) else first)[: self.pair_room - len(texts[0])]
        cuts = np.cumsum([len(text) for text in texts])[:-1]
        shown, targets = (
            np.split(row, cuts) for row in self.masking(np.concatenate(texts), random)
        )
        window = self.template.fill(*shown)
        return Example(
            window, np.append(self.template.fill(*targets, special=IGNORED).ids, relation)
        )

    def _elsewhere(self, segment: int, random: np.random.Generator) -> int:
        """A segment of another document; failing that, any other segment."""
        documents = self.store.documents[self.first : self.stop]
        own = self.store.documents[segment]
        low, high = np.searchsorted(documents, [own, own + 1]).tolist()
        if high - low == len(self):
            low, high = segment - self.first, segment - self.first + 1
        drawn = int(random.integers(len(self) - (high - low)))
        return self.first + drawn + int(high - low) * bool(drawn >= low)


def _halves(rows: Ints, random: np.random.Generator) -> list[Ints]:
    """Cut between two sentences if there are two, else between words."""
    if len(rows) < 2:
        return [rows, rows[:0]]
    cut = 1 + int(random.choice(np.flatnonzero(rows[1:, 1] == rows[1:, 1].max())))
    return [rows[:cut], rows[cut:]]
