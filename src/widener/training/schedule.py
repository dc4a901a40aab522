"""Which examples make up each update. All of it follows from the seed, so a run can resume."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from widener.context.pieces import Floats, Ints
from widener.models.running.encoder import Input
from widener.training.options import TrainOptions

IGNORED = -100  # a target that has no loss
_WARM_UP = 0.1
_MOST_EPOCHS = 40


class Example(NamedTuple):
    window: Input
    targets: Ints | Floats


class Epoch(NamedTuple):
    lengths: Sequence[int] | Ints
    example: Callable[[int], Example]  # built on demand: an epoch need not fit in memory

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Epoch":
        return cls([len(example.window.ids) for example in examples], examples.__getitem__)


@dataclass(frozen=True)
class Defaults:
    """A recipe's values for the options that a user leaves open."""

    epochs: int
    learning_rate: float
    batch_size: int | None = None
    batch_pieces: int | None = None
    least_steps: int = 0  # a small corpus gets more epochs, to make this many updates
    keep_best: bool = True
    adapter_rate: float = 7e-4


def even_shares(step: Sequence[Example], n: int) -> list[list[Example]]:
    """Of about as many pieces each, since every process waits for the slowest."""
    lengths = [len(example.window.ids) for example in step]
    sizes, share_of = [0] * n, {}
    for i in sorted(range(len(step)), key=lambda i: -lengths[i]):
        share_of[i] = sizes.index(min(sizes))
        sizes[share_of[i]] += lengths[i]
    return [[one for i, one in enumerate(step) if share_of[i] == share] for share in range(n)]


class Schedule:
    def __init__(
        self,
        epoch: Callable[[np.random.Generator], Epoch],
        defaults: Defaults,
        options: TrainOptions,
        n_processes: int,
    ) -> None:
        self._epoch, self._seed = epoch, options.seed
        chosen = options if options.batch_size or options.batch_pieces else defaults
        self.batch_size, self.batch_pieces = chosen.batch_size, chosen.batch_pieces
        usual_rate = defaults.adapter_rate if options.adapter else defaults.learning_rate
        self.learning_rate = options.learning_rate or usual_rate
        self.n_shares = n_processes * options.accumulate
        self.steps_in: list[int] = []  # each epoch
        self.n_pieces = 0
        while len(self.steps_in) < (options.epochs or defaults.epochs) or (
            not options.epochs
            and self.n_steps < defaults.least_steps
            and len(self.steps_in) < _MOST_EPOCHS
        ):
            planned, steps = self.epoch(len(self.steps_in))
            self.steps_in.append(len(steps))
            self.n_pieces += int(np.sum(planned.lengths))

    @property
    def n_steps(self) -> int:
        return sum(self.steps_in)

    def epoch(self, number: int) -> tuple[Epoch, list[Ints]]:
        """An epoch's examples, and the indices of those in each of its updates."""
        random = np.random.default_rng([self._seed, number])
        epoch = self._epoch(random)
        order = random.permutation(len(epoch.lengths))
        sizes = (
            np.asarray(epoch.lengths)[order] if self.batch_pieces else np.ones(len(order), np.int64)
        )
        budget = (self.batch_pieces or self.batch_size or 1) * self.n_shares
        step_of = (sizes.cumsum() - sizes) // budget
        edges = [0, *(np.flatnonzero(np.diff(step_of)) + 1), len(order)]
        return epoch, [order[a:b] for a, b in pairwise(edges)]

    def rate(self, step: int) -> float:
        """Up over the first tenth of the steps, then straight down."""
        warm_up = max(round(_WARM_UP * self.n_steps), 1)
        if step < warm_up:
            return self.learning_rate * (step + 1) / warm_up
        return self.learning_rate * (self.n_steps - step) / (self.n_steps - warm_up)
