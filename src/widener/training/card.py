"""The model card, and the plot of its training."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from widener.models.weights.settings import Settings
from widener.training.loop import History

_USES = {
    "tag": ("token-classification", "Finds named entities.", "tag FILE -m"),
    "classify": ("text-classification", "Classifies texts.", "classify FILE -m"),
    "regress": ("text-classification", "Gives texts a number.", "classify FILE -m"),
    "qa": (
        "question-answering",
        "Finds the answer to a question in a text.",
        "answer FILE --question ... -m",
    ),
    "pretrain": ("fill-mask", "An encoder to fine-tune.", "train CORPUS -o FOLDER --base"),
}


def write_card(
    folder: Path, name: str, settings: Settings, history: History, steps_in: list[int]
) -> None:
    record = settings.training
    pipeline, purpose, command = _USES[record["task"]]
    reading = (asdict(settings.reading) if settings.reading else {}) | {
        "precision": settings.precision
    }
    sections = {
        "Held-out results": {measure: round(value, 4) for measure, value in record["dev"].items()},
        "How it is read": reading,
        "Training": {
            key: value
            for key, value in record.items()
            if not key.startswith("dev") and value is not None
        },
    }
    lines = [
        "---",
        "library_name: transformers",
        f"pipeline_tag: {pipeline}",
        "tags: [widener]",
        "---",
        "",
    ]
    lines += [
        f"# {_cell(name)}",
        "",
        f"{purpose} Trained with widener.",
        "",
        f"    widener {command} FOLDER",
        "",
    ]
    for title, rows in sections.items():
        if rows:
            lines += [f"## {title}", "", "| | |", "| --- | --- |"]
            lines += [*(f"| {key} | {_cell(value)} |" for key, value in rows.items()), ""]
    lines += ["![Loss and held-out results during training](training.png)", ""]
    (folder / "README.md").write_text("\n".join(lines), "utf-8")
    _plot(folder / "training.png", history, steps_in)


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"([\\`*<>\[\]|&])", r"\\\1", " ".join(text.split()))


def _plot(path: Path, history: History, steps_in: list[int]) -> None:
    measure = next(iter(history.epochs[-1]), None)
    figure = Figure(figsize=(9 if measure else 5, 3.2), layout="constrained")
    axes = figure.subplots(1, 2 if measure else 1, squeeze=False)[0]
    stretches = np.array_split(np.arange(history.step), min(history.step, 100))
    epochs = np.interp(
        [s.mean() + 1 for s in stretches], np.cumsum([0, *steps_in]), range(len(steps_in) + 1)
    )
    losses = np.array(history.losses)
    axes[0].semilogy(epochs, [losses[stretch].mean() for stretch in stretches])
    axes[0].set(xlabel="epoch", ylabel="training loss")
    if measure:
        points = {n: one[measure] for n, one in enumerate([history.before, *history.epochs]) if one}
        axes[1].plot(list(points), list(points.values()), "o-")
        axes[1].plot(
            history.kept_epoch, points[history.kept_epoch], "*", markersize=14, label="kept"
        )
        axes[1].set(xlabel="epoch", ylabel=f"held-out {measure.replace('_', ' ')}")
        axes[1].legend()
    for one in axes:
        one.xaxis.set_major_locator(MaxNLocator(integer=True))
        one.grid(alpha=0.3)
    figure.savefig(path, dpi=110)
