"""A model with no settings: how to read it on dev, its figures on test; and parity at full size."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import widener
from benchmarks.common import MODEL, english, heading, readings_of, row
from widener.models.finding.lookup import find_checkpoint
from widener.models.model import Model
from widener.models.running.encoder import Input

ENCODERS = (
    MODEL,
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "distilbert/distilbert-base-cased",
)


def show(tagger: widener.Tagger, gold: list[widener.Document], changes: dict[str, dict]) -> None:
    for name, result in readings_of(tagger, gold, changes).items():
        row(name, f"{100 * result.scores.f1:.2f}")


def settings_on_dev() -> None:
    tagger, dev = widener.Tagger(MODEL), english("testa")
    weights = (0, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
    show(tagger, dev, {f"dev, mention vote {n}": {"mention_vote": n} for n in weights})
    run_on = [
        replace(d, sentences=(widener.Sentence(sum((s.words for s in d.sentences), ())),))
        for d in dev[::4]
    ]
    name = "every fourth dev document as one sentence"
    show(tagger, run_on, {f"{name}, window {n}": {"window": n} for n in (128, 256, 512)})


def on_test() -> None:
    plain = {"decode": "argmax", "mention_vote": 0}
    for precision in ("int8", "fp32"):
        changes = {f"test, {precision}, plain": plain, f"test, {precision}, defaults": {}}
        show(widener.Tagger(MODEL, precision=precision), english("testb"), changes)


def parity() -> None:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    text = english("testa")[0].text[:1200]
    for name in ENCODERS:
        source = find_checkpoint(name, None).folder
        theirs = AutoModelForTokenClassification.from_pretrained(
            source
        )  # a random head if it has none
        tokenizer = AutoTokenizer.from_pretrained(source)
        ids = tokenizer(text).input_ids
        with tempfile.TemporaryDirectory() as folder, torch.no_grad():
            theirs.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
            encoder = Model.find(folder, "tag").encoder("tag", "fp32", cache=Path(folder))
            ((_, (ours,)),) = encoder.stream([(None, [Input(np.array(ids))])])
            row(
                f"{name}: largest difference in logits",
                f"{np.abs(ours - theirs(torch.tensor([ids])).logits[0].numpy()).max():.0e}",
            )


if __name__ == "__main__":
    heading("onnxruntime", "transformers")
    settings_on_dev()
    on_test()
    parity()
