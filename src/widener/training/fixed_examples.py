"""What classifiers and question answerers share in training."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from widener.models.model import Model
from widener.models.running.encoder import Encoder, Task
from widener.models.running.torch_encoder import TorchEncoder
from widener.models.weights.settings import Settings
from widener.training.objective import Measures, Objective, fingerprint, safest_precision
from widener.training.schedule import Epoch, Example

Item = TypeVar("Item")

_N_CHECKED = 300  # training items to check int8 on, where there is no dev set


class FixedExamples(Objective, Generic[Item]):
    """An objective whose examples are the same in every epoch."""

    task: Task
    _items: Sequence[Item]
    _dev: Sequence[Item]
    _examples: Sequence[Example]

    @abstractmethod
    def _measures(self, encoder: Encoder, items: Sequence[Item]) -> Measures: ...

    def note_examples(self) -> str:
        """Set `used_pieces` from the examples, and give their fingerprint."""
        examples = self._examples
        self.used_pieces = np.unique(np.concatenate([example.window.ids for example in examples]))
        return fingerprint(array for window, targets in examples for array in (window.ids, targets))

    def epoch(self, random: np.random.Generator) -> Epoch:
        return Epoch.of(self._examples)

    def evaluate(self, model: Any) -> Measures:
        return self._measures(TorchEncoder(model), self._dev) if self._dev else {}

    def calibrate(self, trained: Model, graphs: Path) -> tuple[Settings, Measures]:
        sample = self._dev or self._items[:: len(self._items) // _N_CHECKED + 1]
        precision, _, measures = safest_precision(
            trained, self.task, graphs, lambda e: self._measures(e, sample)
        )
        return Settings(precision=precision), measures if self._dev else {}
