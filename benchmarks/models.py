"""The built-in models beside the earlier default: speed, start-up and memory, on one core.

With --record, it also reads CoNLL's test set, and writes the figures that `widener models` shows.
Run `benchmarks.kinds` on them first.
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path

import widener
from benchmarks.common import MODEL, WIDENER, english, heading, process, row
from benchmarks.kinds import result_path
from benchmarks.panel import panel, raw
from benchmarks.taggers import tagger
from widener.models.catalogue import FIGURES
from widener.models.finding import built_in, find_checkpoint
from widener.segment import Segmenter

ROUNDS = 2  # interleaved; each model's best counts


def rates(models: list[str], texts: list[str]) -> dict[str, float]:
    """Words per CPU-second."""
    taggers, best = {model: tagger(model) for model in models}, {}
    for _ in range(ROUNDS):
        for model, tag in taggers.items():
            began = time.process_time()
            tag(texts)
            best[model] = min(time.process_time() - began, best.get(model, 1e9))
    n_words = sum(len(s.words) for text in texts for s in Segmenter().split(text))
    return {model: n_words / spent for model, spent in best.items()}


def cpu() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.+)", facts)[1]
    return f"{name} {'with' if 'vnni' in facts else 'without'} VNNI"


def record(model: str, rate: float) -> dict[str, object]:
    gold, checkpoint = english("testb"), find_checkpoint(model, "tag")
    return {
        "download_mb": round(sum(file.stat().st_size for file in checkpoint.weights) / 1e6),
        "words_per_second": round(rate),
        "cpu": cpu(),
        "conll_f1": round(100 * widener.score(gold, widener.Tagger(model).tag_many(gold)).f1, 2),
        "panel_f1": round(json.loads(result_path(model).read_text())["mean"], 1),
    }


if __name__ == "__main__":
    heading("onnxruntime")
    kinds, models = panel("dev"), [*built_in(), MODEL]
    texts = [raw(d).text for kind in ("news", "world news", "web") for d in kinds[kind][::8]]
    sentences = [t[s.start : s.end] for t in texts for s in Segmenter().split(t)]
    on_documents, on_sentences = rates(models, texts), rates(models, sentences)
    row("model", "words/s, documents | sentences | one sentence, whole process | peak MB")
    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one.txt"), Path(folder, "many.txt")
        one.write_text("Ilsa Brenmark joined Quorix.")
        many.write_text("\n\n".join(texts))
        for model in models:
            start = min(process(*WIDENER, "tag", one, "-m", model)[0] for _ in range(5))
            peak = process(*WIDENER, "tag", many, "-m", model)[1]
            row(
                model,
                f"{on_documents[model]:.0f} | {on_sentences[model]:.0f} | "
                f"{start:.2f} s | {peak:.0f}",
            )
    if "--record" in sys.argv:
        figures = {model: record(model, on_documents[model]) for model in built_in()}
        FIGURES.write_text(json.dumps(figures, indent=2) + "\n")
        print(figures)
