"""The built-in models beside their peers: speed on one core.

First run `benchmarks.accuracy.kinds` on all of them, and `benchmarks.accuracy.paper test english`
on ours. This draws docs/models.png and, with --record, writes the figures of `widener models`.
"""

import json
import re
import sys
import time
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from benchmarks.accuracy.kinds import result_path
from benchmarks.common import MODEL, heading, row
from benchmarks.panel import panel, raw
from benchmarks.taggers import Tag, tagger
from widener.models.finding.catalogue import FIGURES
from widener.models.finding.lookup import built_in, find_checkpoint
from widener.segment import Segmenter

_SECONDS = 5  # that a model reads for, at least
PEERS = {
    "pipeline": "Hugging Face pipeline,\nbert-base-NER",
    "en_core_web_sm": "spaCy sm",
    "en_core_web_lg": "spaCy lg",
}


def n_raw_words(texts: list[str]) -> int:
    return sum(len(s.words) for text in texts for s in Segmenter().split(text))


def sample() -> list[str]:
    kinds = panel("dev")
    return [raw(d).text for kind in ("news", "world news", "web") for d in kinds[kind][::8]]


def rates(taggers: dict[str, Tag], texts: list[str]) -> dict[str, float]:
    """Words per CPU-second, once each is warm. They take turns until all have read for long enough.

    It is the mean of the turns: the best would flatter the quick ones, which have more.
    """
    for tag in taggers.values():
        tag(texts[:2])
    turns: dict[str, list[float]] = {model: [] for model in taggers}
    while waiting := [model for model in taggers if sum(turns[model]) < _SECONDS]:
        for model in waiting:
            began = time.process_time()
            taggers[model](texts)
            turns[model].append(time.process_time() - began)
    size = n_raw_words(texts)
    return {model: size / mean(own) for model, own in turns.items()}


def cpu() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.+)", facts)[1].replace("(R)", "")
    return f"{name} {'with' if 'vnni' in facts else 'without'} VNNI"


def panel_f1(model: str) -> float:
    return round(json.loads(result_path(model).read_text())["mean"], 1)


def plot(speeds: dict[str, float], path: Path) -> None:
    figure = Figure(figsize=(7.2, 3.8), layout="constrained")
    axes = figure.subplots()
    for model, speed in speeds.items():
        colour = "0.35" if model in PEERS else "C0"
        name = (PEERS | {MODEL: "bert-base-NER\nin widener"}).get(model, model)
        axes.plot(speed, panel_f1(model), "s" if model in PEERS else "o", color=colour)
        side = "right" if model == "english-fast" else "left"  # clear of english-tiny
        offset = (8 if side == "left" else -8, 0)
        place = {"xytext": offset, "textcoords": "offset points", "va": "center", "ha": side}
        axes.annotate(name, (speed, panel_f1(model)), color=colour, **place)
    axes.set(xscale="log", xlabel=f"words a second, on one core of {cpu()}")
    axes.set(ylabel="F1, mean of eight kinds of text")
    ticks = [100, 300, 1000, 3000, 10_000, 30_000]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.set_xlim(min(speeds.values()) / 1.4, max(speeds.values()) * 2.6)
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(y=0.12)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def record(model: str, rate: float) -> dict[str, object]:
    checkpoint = find_checkpoint(model, "tag")
    return {
        "download_mb": round(sum(file.stat().st_size for file in checkpoint.weights) / 1e6),
        "words_per_second": round(rate),
        "cpu": cpu(),
        "conll_f1": json.loads(result_path(model, "english").read_text())["f1"],
        "panel_f1": panel_f1(model),
    }


if __name__ == "__main__":
    heading("onnxruntime", "spacy", "transformers")
    texts, ours = sample(), [*built_in(), MODEL]
    sentences = [t[s.start : s.end] for t in texts for s in Segmenter().split(t)]
    taggers = {model: tagger(model) for model in [*ours, *PEERS]}
    on_documents, on_sentences = rates(taggers, texts), rates(taggers, sentences)
    row("model", "words/s, documents | sentences")
    for model in taggers:
        row(model, f"{on_documents[model]:.0f} | {on_sentences[model]:.0f}")
    plot(on_documents, Path(__file__).parents[2] / "docs/models.png")
    if "--record" in sys.argv:
        figures = {model: record(model, on_documents[model]) for model in built_in()}
        FIGURES.write_text(json.dumps(figures, indent=2) + "\n")
        print(figures)
