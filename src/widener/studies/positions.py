"""Figure 2: F1 by the piece at which a sentence starts in its window."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from widener.document import Document
from widener.engine import Engine
from widener.files.atomic import replacing, text_output
from widener.studies.rereading import Progress, Result, reread

Results = dict[int | None, Result]  # by position; None for CMV


def by_position(engine: Engine, gold: Sequence[Document], step: int, progress: Progress) -> Results:
    reading = engine.reading
    readings = {
        position: replace(reading, method="position" if position else "cmv", position=position or 1)
        for position in (1, *range(step, reading.window, step), None)
    }
    return reread(engine, gold, readings, progress)


def write_csv(results: Results, path: Path | None) -> None:
    with text_output(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["method", "position", "precision", "recall", "f1", "pieces"])
        for position, (scores, pieces) in results.items():
            measures = (f"{one:.4f}" for one in (scores.precision, scores.recall, scores.f1))
            writer.writerow(["position" if position else "cmv", position, *measures, pieces])


def plot(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    f1 = {position: 100 * result.scores.f1 for position, result in results.items()}
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.axhline(f1.pop(None), linestyle="--", color="C1", label="CMV")
    axes.plot([p for p in f1 if p], list(f1.values()), "o-", label="sentence in context")
    axes.set(xlabel="piece at which the sentence starts", ylabel="F1")
    axes.grid(alpha=0.3)
    axes.legend()
    with replacing(path) as partial:
        figure.savefig(partial, format="png", dpi=110)
