"""Fine-tuning a classifier, or a regression model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy, mse_loss

from widener.formats.records.labelled import LabelledText
from widener.models.model import Model
from widener.models.running.encoder import Encoder
from widener.tasks.classify import TextWindows, classify_with
from widener.tasks.measures import class_measures, gold_labels, gold_numbers, number_measures
from widener.training.fixed_examples import FixedExamples
from widener.training.heads import load_base, set_outputs
from widener.training.objective import Forward, Measures
from widener.training.schedule import Defaults, Example


class Classifying(FixedExamples[LabelledText]):
    task = "classify"
    defaults = Defaults(epochs=3, learning_rate=5e-5, batch_size=32, least_steps=100)

    def __init__(
        self,
        base: Model,
        items: Sequence[LabelledText],
        dev: Sequence[LabelledText],
        regress: bool,
        window: int | None,
    ) -> None:
        self.base, self._items, self._dev, self._regress = base, items, dev, regress
        size = base.trained_window(window, 512, "classify", "regress")
        self._windows = TextWindows(base.vocabulary, size)
        self._labels = ["score"] if regress else sorted(set(gold_labels(items)))
        index = {label: i for i, label in enumerate(self._labels)}
        targets = np.array(
            gold_numbers(items) if regress else [index[one] for one in gold_labels(items)]
        )
        # The model learns standard scores, whatever the unit; `finish` restores the user's scale.
        self._mean = float(targets.mean()) if regress else 0.0
        self._deviation = float(targets.std()) if regress else 1.0
        targets = (
            ((targets - self._mean) / self._deviation).astype(np.float32) if regress else targets
        )
        # Every window of a long text has the text's label.
        self._examples = [
            Example(one, targets[i : i + 1])
            for i, item in enumerate(items)
            for one in self._windows(item)
        ]
        self.description = {
            "task": "regress" if regress else "classify",
            "window": size,
            "labels": self._labels,
            "texts": len(items),
            "data": self.note_examples(),
            "dev_texts": len(dev),
        }

    def new_model(self) -> Any:
        checkpoint = self.base.checkpoint
        known = checkpoint.labels if checkpoint.task == "classify" else []
        model = load_base(
            checkpoint, "ForSequenceClassification", ignore_mismatched_sizes=not known
        )
        rows = [
            known.index(label) if label in known and not self._regress else None
            for label in self._labels
        ]
        set_outputs(model, self._labels, rows)
        model.config.problem_type = "regression" if self._regress else "single_label_classification"
        return model

    def loss(
        self, forward: Forward, share: Sequence[Example], step: Sequence[Example]
    ) -> torch.Tensor:
        logits = forward([example.window for example in share]).logits.float()
        targets = torch.from_numpy(np.concatenate([example.targets for example in share])).to(
            logits.device
        )
        if self._regress:
            return mse_loss(logits[:, 0], targets, reduction="sum") / len(step)
        return cross_entropy(logits, targets, reduction="sum") / len(step)

    def finish(self, model: Any) -> None:
        layer = getattr(model.classifier, "out_proj", model.classifier)
        with torch.no_grad():
            layer.weight.mul_(self._deviation)
            layer.bias.mul_(self._deviation).add_(self._mean)

    def _measures(self, encoder: Encoder, items: Sequence[LabelledText]) -> Measures:
        results = list(classify_with(encoder, self._windows, self._labels, items))
        if self._regress:
            return number_measures(gold_numbers(items), results)
        return class_measures(gold_labels(items), results, self._labels)
