"""Base, depth, word shapes and window for `english-fast`: one epoch, no teacher, on dev."""

import os
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean

import widener
from benchmarks.common import CORPORA, english, heading, n_words, row
from recipes.build import plan
from recipes.prepare import BUILD, prepare

E5, MINILM = "intfloat/e5-small-v2", "sentence-transformers/all-MiniLM"
TRIALS = [  # base, layers, word shapes
    (f"{MINILM}-L6-v2", 6, True),
    (f"{MINILM}-L12-v2", 6, True),
    (E5, 6, True),
    (E5, 4, True),
    (E5, 3, True),
    (E5, 3, False),
]
WINDOWS = (96, 144, 192)


def trained(base: str, layers: int, word_shapes: bool) -> str:
    name = f"{Path(base).name}-{layers}-{'shapes' if word_shapes else 'plain'}"
    folder = BUILD.parent / "students" / name
    if not (folder / "config.json").exists():
        own = plan("english-fast-deep")
        options = replace(own["options"], epochs=1, layers=layers, batch_pieces=640)
        changes = {"base": base, "word_shapes": word_shapes, "teacher": None, "unlabelled": None}
        widener.train(**own | changes | {"options": options}, output=folder)
    return str(folder)


if __name__ == "__main__":
    os.environ["WIDENER_CORPORA"] = str(CORPORA.resolve())
    prepare()
    heading("onnxruntime")
    news, others = english("testa"), list(widener.read(BUILD / "dev.jsonl"))
    row("model | window", "CoNLL dev F1 | other kinds | mean | words per CPU-second")
    for trial in TRIALS:
        model = trained(*trial)
        for window in WINDOWS:
            tagger = widener.Tagger(model, window=window, precision="int8", threads=1)
            began = time.process_time()
            found = list(tagger.tag_many(news))
            rate = n_words(news) / (time.process_time() - began)
            figures = [
                100 * widener.score(news, found).f1,
                100 * widener.score(others, tagger.tag_many(others), ignore=["MISC"]).f1,
            ]
            cells = [f"{figure:.2f}" for figure in (*figures, mean(figures))]
            row(f"{Path(model).name} | {window}", " | ".join([*cells, f"{rate:.0f}"]))
