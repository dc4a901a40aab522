"""What a task gives the training loop."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from widener.context.pieces import Ints
from widener.models.model import Model
from widener.models.running.encoder import Encoder, Input, Task
from widener.models.running.families import needs_torch
from widener.models.weights.settings import Settings
from widener.options import Precision
from widener.training.schedule import IGNORED, Defaults, Epoch, Example

Forward = Callable[[Sequence[Input]], Any]
Measures = dict[str, float]  # the first one chooses the best epoch
_INT8_HARM = 0.002  # the most that int8 may lose on dev and still be recorded


class Objective(ABC):
    base: Model
    defaults: Defaults
    # Recorded in widener.json, and must be the same for a run to resume.
    description: dict[str, Any]
    used_pieces: Ints | None = None  # where only these embeddings need training
    measure_before = False  # whether the untrained model is worth evaluating

    @abstractmethod
    def new_model(self) -> Any:
        """The `transformers` model as it is before the first update."""

    @abstractmethod
    def epoch(self, random: np.random.Generator) -> Epoch: ...

    @abstractmethod
    def loss(
        self, forward: Forward, share: Sequence[Example], step: Sequence[Example]
    ) -> torch.Tensor:
        """The part of a step's mean loss that is due to a share of its examples."""

    @abstractmethod
    def evaluate(self, model: Any) -> Measures:
        """The figures on held-out data; none without any."""

    @abstractmethod
    def calibrate(self, trained: Model, graphs: Path) -> tuple[Settings, Measures]:
        """How the finished model is best read, and its held-out figures when read so."""

    def start(self, model: Any, device: torch.device) -> None:  # noqa: B027 (as for `finish`)
        """A first change to the weights, once the model has its shape."""

    def finish(self, model: Any) -> None:  # noqa: B027 (most tasks have nothing to do)
        """A last change to the trained weights."""


def piece_loss(logits: torch.Tensor, targets: Sequence[Any]) -> torch.Tensor:
    """Summed cross-entropy of padded logits, [n_windows, longest, n_classes]."""
    wanted = pad_sequence([torch.from_numpy(row) for row in targets], True, IGNORED).to(
        logits.device
    )
    return cross_entropy(logits.flatten(0, 1).float(), wanted.flatten(), reduction="sum")


def fingerprint(arrays: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


def safest_precision(
    trained: Model, task: Task, graphs: Path, measure: Callable[[Encoder], Measures]
) -> tuple[Precision, Encoder, Measures]:
    """int8, unless it lowers the first measure."""
    exact = trained.encoder(task, "fp32", cache=graphs)
    figures = measure(exact)
    if not needs_torch(trained.checkpoint):
        int8 = trained.encoder(task, "int8", cache=graphs)
        rounded = measure(int8)
        if next(iter(rounded.values())) >= next(iter(figures.values())) - _INT8_HARM:
            return "int8", int8, rounded
    return "fp32", exact, figures
