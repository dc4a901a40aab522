"""Masked language modelling, with next-sentence prediction where the architecture has its head."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from widener.errors import InputError, ModelError, warn
from widener.models.model import Model
from widener.models.weights.settings import Settings
from widener.tasks.template import Template
from widener.training.heads import load_base
from widener.training.objective import Forward, Measures, Objective
from widener.training.options import Size
from widener.training.pretrain.masking import Masking, Segments
from widener.training.pretrain.text_store import Spool, TextStore
from widener.training.schedule import IGNORED, Defaults, Epoch, Example
from widener.training.unpadded import forward as unpadded_forward

_DEFAULTS: dict[Size | None, Defaults] = {
    None: Defaults(epochs=3, learning_rate=5e-5, batch_pieces=1024, keep_best=False),
    "tiny": Defaults(epochs=20, learning_rate=3e-4, batch_pieces=1024, keep_best=False),
    "base": Defaults(epochs=40, learning_rate=1e-4, batch_pieces=4096, keep_best=False),
    "large": Defaults(epochs=40, learning_rate=1e-4, batch_pieces=4096, keep_best=False),
}
_WINDOW = 128  # nine tenths of BERT's own steps had it
_HELD_OUT_SHARE, _MOST_HELD_OUT = 20, 2000  # a twentieth of the segments


class Pretraining(Objective):
    measure_before = True

    def __init__(
        self,
        base: Model,
        text: Spool,
        dev: Spool | None,
        size: Size | None,
        window: int | None,
        whole_words: bool,
        next_sentence: bool,
    ) -> None:
        self.base, self.defaults = base, _DEFAULTS[size]
        self._pairs = next_sentence and base.checkpoint.config["model_type"] == "bert"
        tokenizer = AutoTokenizer.from_pretrained(
            base.checkpoint.tokenizer_folder, trust_remote_code=False
        )
        if tokenizer.mask_token_id is None:
            raise ModelError(
                f"{base.checkpoint.name} has no mask token. Choose a BERT-family encoder."
            )
        ordinary = np.setdiff1d(np.arange(tokenizer.vocab_size), tokenizer.all_special_ids)
        template = Template(base.vocabulary, 2 if self._pairs else 1)
        window = base.trained_window(window, _WINDOW, "pretrain")
        room = window - template.n_special

        store = TextStore(text, base.vocabulary, room)
        masking = Masking(tokenizer.mask_token_id, ordinary, whole_words)
        whole = Segments(store, 0, len(store), masking, template, room if self._pairs else None)
        if dev:
            held_out = TextStore(dev, base.vocabulary, room)
            self._train, self._dev = whole, replace(whole, store=held_out, stop=len(held_out))
        else:
            border = len(store) - min(max(len(store) // _HELD_OUT_SHARE, 2), _MOST_HELD_OUT)
            self._train, self._dev = (
                replace(whole, stop=max(border, 0)),
                replace(whole, first=border),
            )
        if min(len(self._train), len(self._dev)) < 2:
            raise InputError(
                "Too little text: training and the held-out part each need two windows. Give more."
            )
        if self._pairs and text.n_documents == 1:
            warn("the text is one document, so unrelated sentences come from elsewhere in it.")
        self.description = {
            "task": "pretrain",
            "window": window,
            "whole_words": whole_words,
            "next_sentence": self._pairs,
            "documents": text.n_documents,
            "data": text.fingerprint,
            "held_out": dev and dev.fingerprint,
            "vocabulary_size": tokenizer.vocab_size,
        } | ({"base": f"new {size}"} if size else {})

    def new_model(self) -> Any:
        self._model = load_base(
            self.base.checkpoint, "ForPreTraining" if self._pairs else "ForMaskedLM"
        )
        return self._model

    def epoch(self, random: np.random.Generator) -> Epoch:
        return self._train.epoch(random)

    def loss(
        self, forward: Forward, share: Sequence[Example], step: Sequence[Example]
    ) -> torch.Tensor:
        (logits, targets), relations = self._predict(forward, share)
        n_chosen = sum(int((example.targets[:-1] != IGNORED).sum()) for example in step)
        loss = cross_entropy(logits, targets, reduction="sum") / n_chosen
        if relations:
            loss = loss + cross_entropy(relations[0], relations[1], reduction="sum") / len(step)
        return loss

    def evaluate(self, model: Any) -> Measures:
        epoch = self._dev.epoch(np.random.default_rng(0))  # the same masks each time
        loss = n_masked = n_right = n_pairs = 0.0
        for first in range(0, len(self._dev), 8):
            batch = [epoch.example(i) for i in range(first, min(first + 8, len(self._dev)))]
            (logits, targets), relations = self._predict(
                partial(unpadded_forward, model, model), batch
            )
            loss, n_masked = (
                loss + float(cross_entropy(logits, targets, reduction="sum")),
                n_masked + len(targets),
            )
            if relations:
                n_right += float((relations[0].argmax(1) == relations[1]).sum())
                n_pairs += float((relations[1] != IGNORED).sum())
        accuracy = {"next_sentence_accuracy": n_right / n_pairs} if n_pairs else {}
        return {"masked_perplexity": math.exp(min(loss / n_masked, 700))} | accuracy

    def calibrate(self, trained: Model, graphs: Path) -> tuple[Settings, Measures]:
        return Settings(), {}

    def _predict(self, forward: Forward, examples: Sequence[Example]) -> tuple[Any, Any]:
        """Logits and targets of the chosen pieces, and of the relations if there are any."""
        rows = [torch.from_numpy(example.targets).to(self._model.device) for example in examples]
        targets = pad_sequence([row[:-1] for row in rows], True, IGNORED)
        chosen = targets != IGNORED
        # Scoring the whole vocabulary is the dearest step, so only chosen pieces get it.
        with self._model.get_output_embeddings().register_forward_pre_hook(
            lambda _, x: x[0][chosen]
        ):
            output = forward([example.window for example in examples])
        if not self._pairs:
            return (output.logits.float(), targets[chosen]), None
        relations = torch.stack([row[-1] for row in rows])
        return (output.prediction_logits.float(), targets[chosen]), (
            output.seq_relationship_logits.float(),
            relations,
        )
