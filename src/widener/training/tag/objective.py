"""Fine-tuning a tagger."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from widener.align import Aligned
from widener.context.decoding import TagSet
from widener.document import Document
from widener.engine import Engine
from widener.models.encoder import Encoder
from widener.models.model import Model
from widener.models.remembering import RememberingEncoder
from widener.models.settings import Settings
from widener.models.torch_encoder import TorchEncoder
from widener.options import Reading, Wrap
from widener.scoring.pairing import pair_up
from widener.scoring.scores import count, labels_of
from widener.segment import Segmenter
from widener.tags import Scheme, split_tag
from widener.training.heads import load_base, set_outputs
from widener.training.objective import (
    Forward,
    Measures,
    Objective,
    fingerprint,
    piece_loss,
    safest_precision,
)
from widener.training.options import Recipe
from widener.training.schedule import IGNORED, Defaults, Epoch, Example
from widener.training.tag.examples import TagExamples

_BATCH_PIECES, _LEAST_BATCH_PIECES, _LEAST_STEPS_IN_EPOCH = 1024, 128, 32
DEFAULTS: dict[Recipe, Defaults] = {
    "packed": Defaults(epochs=3, learning_rate=1e-4, batch_pieces=_BATCH_PIECES, least_steps=200),
    "paper": Defaults(epochs=3, learning_rate=3e-5, batch_size=8, keep_best=False),
    "single": Defaults(epochs=3, learning_rate=7e-5, batch_size=32, keep_best=False),
}
_PACKED_WINDOW = 256
_MENTION_WEIGHTS = (0.0, 0.3, 0.5, 0.8)  # the first wins a tie
_CHECK_CHARACTERS = 50_000  # of the training data, to check int8 on where there is no dev set


class Tagging(Objective):
    def __init__(
        self,
        base: Model,
        corpus: Sequence[tuple[Document, Aligned]],
        dev: Sequence[Document],
        recipe: Recipe,
        window: int | None,
        wrap: Wrap,
        segmenter: Segmenter,
    ) -> None:
        self.base, self.defaults = base, DEFAULTS[recipe]
        self._recipe, self._dev, self._segmenter = recipe, dev, segmenter
        self._documents = [document for document, _ in corpus]
        size = base.window(
            window or min(_PACKED_WINDOW if recipe == "packed" else 512, base.window())
        )
        known = TagSet(base.checkpoint.labels).tags if base.checkpoint.task == "tag" else []
        self._tags, self._old_rows, scheme = head_rows(known, sorted(labels_of(self._documents)))
        self._examples = TagExamples(corpus, base.vocabulary, self._tags, scheme, size, wrap)
        pieces = self._examples.pieces
        if recipe == "packed":  # a small corpus gets small batches, so that an epoch has some steps
            share = max(len(pieces.ids) // _LEAST_STEPS_IN_EPOCH, _LEAST_BATCH_PIECES)
            self.defaults = replace(self.defaults, batch_pieces=min(share, _BATCH_PIECES))
        self.used_pieces = np.append(pieces.ids, base.vocabulary.opening + base.vocabulary.closing)
        # Packed training sees few windows of full length, so read it at one that it knows well.
        self._reading = Reading(
            "single" if recipe == "single" else "packed",
            3 * size // 4 if recipe == "packed" else size,
        )
        self.description = {
            "task": "tag",
            "recipe": recipe,
            "window": size,
            "wrap": wrap,
            "labels": TagSet(self._tags).labels[1:],
            "documents": len(corpus),
            "words": len(pieces.word_starts) - 1,
            "data": fingerprint([pieces.ids, pieces.sentence_starts, self._examples.targets]),
            "dev_entities": labels_of(dev).total(),
        }

    def new_model(self) -> Any:
        model = load_base(
            self.base.checkpoint,
            "ForTokenClassification",
            attention_dropout=self._recipe != "packed",
            ignore_mismatched_sizes=self.base.checkpoint.task != "tag",
        )
        set_outputs(model, self._tags, self._old_rows)
        return model

    def epoch(self, random: np.random.Generator) -> Epoch:
        return self._examples.epoch(self._recipe, random)

    def loss(
        self, forward: Forward, share: Sequence[Example], step: Sequence[Example]
    ) -> torch.Tensor:
        logits = forward([example.window for example in share]).logits
        n_targets = sum(int((example.targets != IGNORED).sum()) for example in step)
        return piece_loss(logits, [example.targets for example in share]) / n_targets

    def evaluate(self, model: Any) -> Measures:
        return (
            {"f1": self._f1(TorchEncoder(model), replace(self._reading, votes=1), self._dev)}
            if self._dev
            else {}
        )

    def calibrate(self, trained: Model, graphs: Path) -> tuple[Settings, Measures]:
        sizes = np.cumsum([len(document.text) for document in self._documents])
        sample = self._dev or self._documents[: np.searchsorted(sizes, _CHECK_CHARACTERS) + 1]
        one_pass = replace(self._reading, votes=1)
        precision, encoder, _ = safest_precision(
            trained, "tag", graphs, lambda e: {"f1": self._f1(e, one_pass, sample)}
        )
        settings = Settings(self._reading, precision, context=self._recipe != "single")
        encoder = RememberingEncoder(encoder)
        if not self._dev:
            return settings, {}
        readings = [replace(self._reading, mention_vote=weight) for weight in _MENTION_WEIGHTS]
        figures = {reading: self._f1(encoder, reading, self._dev) for reading in readings}
        best = max(figures, key=figures.__getitem__)
        return replace(settings, reading=best), {"f1": figures[best]}

    def _f1(self, encoder: Encoder, reading: Reading, gold: Sequence[Document]) -> float:
        engine = Engine(
            self.base.vocabulary,
            TagSet(self._tags, maybe_iob1=False),
            encoder,
            reading,
            self._segmenter,
        )
        return count(pair_up(gold, list(engine.tag_many(gold)))).f1


def head_rows(
    known: Sequence[str], labels: Sequence[str]
) -> tuple[list[str], list[int | None], Scheme]:
    """The new head's tags, the row of the old head that each starts from, and their scheme."""
    old = {split_tag(tag): i for i, tag in reversed(list(enumerate(known)))}
    if ("O", "") not in old:  # no tagger, or one whose outputs have no names
        old = {}
    ends = {role for role, _ in old} >= set("ES")
    ordered = dict.fromkeys(
        [*(label for _, label in sorted(old, key=old.__getitem__) if label), *labels]
    )
    wanted = [
        ("O", ""),
        *((role, label) for label in ordered for role in ("BIES" if ends else "BI")),
    ]
    wanted.sort(key=lambda tag: old.get(tag, len(known)))  # the old rows stay in their order
    # A tag that the base lacks for a label that it knows starts as that label's I- tag.
    rows = [old.get(tag, old.get(("I", tag[1]))) for tag in wanted]
    return (
        [f"{role}-{label}" if label else "O" for role, label in wanted],
        rows,
        "bioes" if ends else "iob2",
    )
