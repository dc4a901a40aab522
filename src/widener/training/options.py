"""The options that every kind of training shares."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from widener.errors import UsageError, check_at_least, check_choice

Recipe = Literal["packed", "paper", "single"]
Augment = Literal["case", "layout"]
Size = Literal["tiny", "base", "large"]
MixedPrecision = Literal["auto", "no", "bf16", "fp16", "int8"]


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """How to run the loop. None takes the recipe's value: see docs/training.md."""

    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None  # windows for each process in one forward pass, or else
    batch_pieces: int | None = None  # pieces
    accumulate: int = 1
    window: int | None = None
    seed: int = 0
    mixed_precision: MixedPrecision = "auto"
    device: str | None = None
    checkpoint_minutes: float = 5.0
    resume: bool = False
    overwrite: bool = False
    adapter: int | None = None  # the rank of low-rank adapters, to train in place of all weights
    layers: int | None = None  # how many of the base's to keep
    freeze_embeddings: bool = False
    freeze_layers: int | None = None  # how many of the lowest stay as they are, with the embeddings
    threads: int | None = None

    def __post_init__(self) -> None:
        for name in (
            "epochs",
            "batch_size",
            "batch_pieces",
            "accumulate",
            "adapter",
            "layers",
            "freeze_layers",
            "threads",
        ):
            check_at_least(f"--{name.replace('_', '-')}", getattr(self, name), 1)
        check_at_least("--window", self.window, 8)
        check_at_least("--seed", self.seed, 0)
        check_choice("--mixed-precision", self.mixed_precision, get_args(MixedPrecision))
        check_choice("--device", self.device or "cpu", ("cpu", "cuda", "mps"))
        if self.learning_rate is not None and not 0 < self.learning_rate < math.inf:
            raise UsageError(
                f"--learning-rate is {self.learning_rate}; give a number such as 5e-5."
            )
        if self.mixed_precision == "int8" and (
            not self.adapter or self.device not in (None, "cpu")
        ):
            raise UsageError("--mixed-precision int8 is for --adapter on a CPU.")
        if self.batch_size and self.batch_pieces:
            raise UsageError("Give --batch-size or --batch-pieces, not both.")


class Monitor:
    """Hears how a run is going. This one says nothing: override what you need."""

    def say(self, message: str) -> None:
        """A line worth keeping: the work ahead, an epoch's result."""

    def step(self, done: int, total: int, loss: float) -> None:
        """Called after each update."""
