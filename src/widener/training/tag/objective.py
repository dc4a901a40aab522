"""A tagger's model, loss and settings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from widener.context.decoding import TagSet
from widener.models.model import Model
from widener.models.running.encoder import Encoder, Input, joined
from widener.models.running.remembering import RememberingEncoder
from widener.models.running.torch_encoder import TorchEncoder
from widener.models.weights.checkpoint import RECASE, UNSPACED, WORD_SHAPES
from widener.models.weights.settings import Settings
from widener.options import Reading, Wrap
from widener.scoring.scores import Scores, labels_of
from widener.tags import split_tag
from widener.training.heads import load_base, set_outputs
from widener.training.objective import Forward, Measures, Objective, fingerprint, safest_precision
from widener.training.options import Recipe
from widener.training.schedule import Defaults, Epoch, Example
from widener.training.slimming import add_word_shapes
from widener.training.tag.augment import Augmenter
from widener.training.tag.calibration import Judge, warn_unless_fitted
from widener.training.tag.corpora import documents_of
from widener.training.tag.examples import Share, TagExamples, training_window
from widener.training.tag.few import FEW_PIECES, defaults_for_few
from widener.training.tag.probe import fit_rows
from widener.training.tag.targets import Targets

_BATCH_PIECES, _LEAST_BATCH_PIECES, _LEAST_STEPS_IN_EPOCH = 1024, 128, 32
DEFAULTS: dict[Recipe, Defaults] = {
    "packed": Defaults(epochs=3, learning_rate=1e-4, batch_pieces=_BATCH_PIECES, least_steps=200),
    "paper": Defaults(epochs=3, learning_rate=3e-5, batch_size=8, keep_best=False),
    "single": Defaults(epochs=3, learning_rate=7e-5, batch_size=32, keep_best=False),
}
_PROBE_PIECES = 12_000


class Tagging(Objective):
    def __init__(
        self,
        base: Model,
        shares: Sequence[Share],
        targets: Targets,
        old_rows: Sequence[int | None],
        own: Judge,  # on some of the training data
        dev: Judge | None,
        *,
        recipe: Recipe,
        window: int | None,
        wrap: Wrap,
        augment: Collection[str] = (),
        may_fit: bool,  # the head and the defaults, to few examples
        is_adding: bool,  # to the base's labels, which must not suffer
    ) -> None:
        self.base, self.defaults = base, DEFAULTS[recipe]
        self._recipe, self._own, self._dev = recipe, own, dev
        self._tags, self._old_rows, self._is_adding = targets.tags, old_rows, is_adding
        size = training_window(base, recipe, window)
        augmenter = Augmenter(targets, augment) if augment else None
        self._examples = TagExamples(shares, base.vocabulary, targets, size, wrap, augmenter)
        texts = [text for share in shares for text in share.texts]
        pieces, _, rows, is_later = self._examples.encoded(texts)
        if recipe == "packed":  # a small corpus gets small batches, so that an epoch has some steps
            share = max(len(pieces.ids) // _LEAST_STEPS_IN_EPOCH, _LEAST_BATCH_PIECES)
            self.defaults = replace(self.defaults, batch_pieces=min(share, _BATCH_PIECES))
        inherited = {split_tag(tag) for tag in base.checkpoint.labels}
        self._new_rows = [
            i
            for i, (tag, row) in enumerate(zip(self._tags, old_rows, strict=True))
            if row is None or split_tag(tag) not in inherited
        ]
        is_small = recipe == "packed" and len(pieces.ids) < FEW_PIECES
        self.has_few = may_fit and is_small and bool(self._new_rows)
        if self.has_few:
            self.defaults = defaults_for_few(self.defaults, base, is_adding)
        if not augment:  # which brings pieces of its own
            ends = base.vocabulary.opening + base.vocabulary.closing
            self.used_pieces = np.append(joined([Input(pieces.ids)])[0], ends)
        # Packed training sees few windows of full length, so read it at one that it knows well.
        self._reading = Reading(
            "single" if recipe == "single" else "packed",
            3 * size // 4 if recipe == "packed" else size,
            votes=1,
        )
        inner = (is_later > 0) & (rows < len(self._tags))
        rows[inner] = targets.later[rows[inner]]
        self.description = {
            "task": "tag",
            "recipe": recipe,
            "window": size,
            "wrap": wrap,
            "labels": TagSet(self._tags).labels[1:],
            "documents": len(texts),
            "words": len(pieces.word_starts) - 1,
            "data": fingerprint([pieces.ids, pieces.sentence_starts, rows]),
            "weights": [[share.weight, share.keep_empty] for share in shares],
            "augment": sorted(augment),
            "dev_entities": labels_of(documents_of(dev.corpora)).total() if dev else 0,
        }

    def new_model(self) -> Any:
        model = load_base(
            self.base.checkpoint,
            "ForTokenClassification",
            attention_dropout=self._recipe != "packed",
            ignore_mismatched_sizes=self.base.checkpoint.task != "tag",
        )
        set_outputs(model, self._tags, self._old_rows)
        vocabulary = self.base.vocabulary
        if vocabulary.shapes and not self.base.checkpoint.config.get(WORD_SHAPES):
            add_word_shapes(model)
            setattr(model.config, WORD_SHAPES, True)
        if vocabulary.recase:
            setattr(model.config, RECASE, True)
        if vocabulary.unspaced:
            setattr(model.config, UNSPACED, True)
        return model

    def start(self, model: Any, device: torch.device) -> None:
        if self.has_few:
            self._fit_new_rows(model.to(device))
            model.cpu()

    def finish(self, model: Any) -> None:
        if self.has_few and self._is_adding:  # the updates have spread the new labels again
            self._fit_new_rows(model)

    def _fit_new_rows(self, model: Any) -> None:
        epoch = self.epoch(random := np.random.default_rng(0))
        order = random.permutation(len(epoch.lengths))
        n = np.asarray(epoch.lengths)[order].cumsum().searchsorted(_PROBE_PIECES) + 1
        examples = [epoch.example(i) for i in order[:n].tolist()]
        outside = self._examples.targets.outside if self._is_adding else None
        fit_rows(model, examples, self._new_rows, tag_loss, outside)

    def epoch(self, random: np.random.Generator) -> Epoch:
        return self._examples.epoch(self._recipe, random)

    def loss(
        self, forward: Forward, share: Sequence[Example], step: Sequence[Example]
    ) -> torch.Tensor:
        logits = forward([example.window for example in share]).logits
        n_targets = sum(int(example.targets.any(axis=1).sum()) for example in step)
        rows = pad_sequence([torch.from_numpy(example.targets) for example in share], True)
        return tag_loss(logits, rows.to(logits.device)) / n_targets

    def evaluate(self, model: Any) -> Measures:
        return {"f1": self._dev.f1(TorchEncoder(model), self._reading)} if self._dev else {}

    def calibrate(self, trained: Model, graphs: Path) -> tuple[Settings, Measures]:
        judge = self._dev or self._own
        scores: dict[Encoder, Scores] = {}

        def measure(encoder: Encoder) -> Measures:
            scores[encoder] = judge.scores(encoder, self._reading)
            return {"f1": scores[encoder].f1}

        precision, encoder, _ = safest_precision(trained, "tag", graphs, measure)
        own = self._own.scores(encoder, self._reading) if self._dev else scores[encoder]
        warn_unless_fitted(own)
        settings = Settings(self._reading, precision, context=self._recipe != "single")
        if not self._dev:
            return settings, {}
        reading, f1 = self._dev.best_reading(RememberingEncoder(encoder), self._reading)
        return replace(settings, reading=reading), {"f1": f1}


def tag_loss(logits: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    """Summed cross-entropy. Where a row allows several tags, it is of their summed probability."""
    scores = logits.float().log_softmax(-1)
    is_set = rows.sum(-1) > 1.5
    any_of = scores[is_set].masked_fill(rows[is_set] == 0, -torch.inf).logsumexp(-1)
    return -(scores * rows)[~is_set].sum() - any_of.sum()
