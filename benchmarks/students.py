"""Depth, word shapes and window for `english-fast`: one epoch of its first stage, scored on dev."""

import os
import time
from dataclasses import replace
from statistics import mean

import widener
from benchmarks.common import CORPORA, english, heading, n_words, row
from recipes.build import plan
from recipes.prepare import BUILD, prepare

TRIALS = [(3, False), (3, True), (4, True), (6, True)]  # layers, word shapes
WINDOWS = (96, 144, 192)


def trained(layers: int, word_shapes: bool) -> str:
    folder = BUILD.parent / "students" / f"{layers}-{'shapes' if word_shapes else 'plain'}"
    if not (folder / "config.json").exists():
        own = plan("english-fast-start")
        options = replace(own["options"], epochs=1, layers=layers)
        widener.train(**own | {"options": options, "word_shapes": word_shapes}, output=folder)
    return str(folder)


if __name__ == "__main__":
    os.environ["WIDENER_CORPORA"] = str(CORPORA.resolve())
    prepare()
    heading("onnxruntime")
    news, others = english("testa"), list(widener.read(BUILD / "dev.jsonl"))
    row("layers | shapes | window", "CoNLL dev F1 | other kinds | mean | words per CPU-second")
    for layers, word_shapes in TRIALS:
        model = trained(layers, word_shapes)
        for window in WINDOWS:
            tagger = widener.Tagger(model, window=window, votes=1, threads=1)
            began = time.process_time()
            found = list(tagger.tag_many(news))
            rate = n_words(news) / (time.process_time() - began)
            figures = [
                100 * widener.score(news, found).f1,
                100 * widener.score(others, tagger.tag_many(others), ignore=["MISC"]).f1,
            ]
            cells = [f"{figure:.2f}" for figure in (*figures, mean(figures))]
            row(f"{layers} | {word_shapes} | {window}", " | ".join([*cells, f"{rate:.0f}"]))
