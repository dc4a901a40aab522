"""The default model: its settings on dev, then its figures on test; and parity at full size."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import widener
from benchmarks.common import CORPORA, MODEL, english, heading, row
from widener.models.checkpoint import find_checkpoint
from widener.models.encoder import Input
from widener.models.model import Model
from widener.models.remembering import RememberingEncoder

ENCODERS = (
    MODEL,
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "distilbert/distilbert-base-cased",
)


def scorer(model: str = MODEL, **options: object):
    """F1 by documents and changes to the reading, sharing forward passes."""
    engine = widener.Tagger(model, **options)._engine
    engine = replace(engine, encoder=RememberingEncoder(engine.encoder))

    def f1(gold: list[widener.Document], **changes: object) -> str:
        predicted = replace(engine, reading=replace(engine.reading, **changes)).tag_many(gold)
        return f"{100 * widener.score(gold, predicted).f1:.2f}"

    return f1


def settings_on_dev() -> None:
    f1, dev = scorer(), english("testa")
    for weight in (0, 0.3, 0.4, 0.5, 0.6, 0.8, 1):
        row(f"dev, mention vote {weight}", f1(dev, mention_vote=weight))
    run_on = [
        replace(d, sentences=(widener.Sentence(sum((s.words for s in d.sentences), ())),))
        for d in dev[::4]
    ]
    for window in (128, 256, 512):
        row(
            f"every fourth dev document as one sentence, window {window}", f1(run_on, window=window)
        )


def on_test() -> None:
    test = english("testb")
    for precision in ("int8", "fp32"):
        f1 = scorer(precision=precision)
        row(
            f"test, {precision}, argmax and no mention vote",
            f1(test, decode="argmax", mention_vote=0),
        )
        row(f"test, {precision}, defaults", f1(test))


def raw_against_split() -> None:
    path = CORPORA / "uner-ewt" / "en_ewt-ud-dev.iob2"
    gold, tagger = list(widener.read(path)), widener.Tagger(lines="sentence")
    raw = [
        "\n".join(
            line.removeprefix("# text = ")
            for line in block.split("\n")
            if line.startswith("# text = ")
        )
        for block in path.read_text("utf-8").split("# newdoc")[1:]
    ]
    for name, documents in (("its own words", gold), ("its raw lines", raw)):
        row(
            f"UNER EWT dev, {name}",
            f"{100 * widener.score(gold, tagger.tag_many(documents), ignore=['MISC']).f1:.2f}",
        )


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
    raw_against_split()
    parity()
