"""The options that every kind of training shares."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from widener.errors import UsageError, check_at_least, check_choice

Recipe = Literal["packed", "paper", "single"]
Augment = Literal["case", "layout"]
Size = Literal["tiny", "base", "large"]
MixedPrecision = Literal["auto", "no", "bf16", "fp16", "int8"]


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """How to run the training loop. An option that is left at None takes the recipe's value."""

    epochs: Annotated[int | None, "Passes over the data. [default: the recipe's]"] = None
    learning_rate: Annotated[float | None, "The rate at its peak. [default: the recipe's]"] = None
    batch_size: Annotated[int | None, "Windows in a batch, for each process."] = None
    batch_pieces: Annotated[int | None, "Pieces in a batch, for each process."] = None
    accumulate: Annotated[int, "Batches whose gradients make one update."] = 1
    window: Annotated[int | None, "Pieces in the longest window."] = None
    seed: Annotated[int, "The same seed gives the same weights."] = 0
    mixed_precision: Annotated[MixedPrecision, "auto uses it where the hardware has it."] = "auto"
    device: Annotated[str | None, "cpu, cuda or mps. [default: a GPU if there is one]"] = None
    checkpoint_minutes: Annotated[float, "Time between checkpoints."] = 5.0
    resume: Annotated[bool, "Go on from the folder's checkpoint."] = False
    overwrite: Annotated[bool, "Replace the folder's model or run."] = False
    adapter: Annotated[int | None, "Train adapters of this rank, not all weights."] = None
    layers: Annotated[int | None, "Keep only so many of the base's layers."] = None
    freeze_embeddings: Annotated[bool, "Leave the word embeddings as they are."] = False
    freeze_layers: Annotated[int | None, "Leave the embeddings and so many layers alone."] = None
    threads: Annotated[int | None, "CPU cores to use. [default: all]"] = None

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
        """Called with a line that is worth keeping.

        Args:
            message: The work ahead, or an epoch's result.
        """

    def step(self, done: int, total: int, loss: float) -> None:
        """Called after each update.

        Args:
            done, total: How many updates are done, and of how many.
            loss: The latest loss.
        """
