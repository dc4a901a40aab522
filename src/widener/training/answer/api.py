"""`train_answerer`: checks the data, then fine-tunes on it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from widener.errors import InputError
from widener.formats.records.squad import Question
from widener.models.model import Model
from widener.training.checks import prepare_torch
from widener.training.options import Monitor, TrainOptions
from widener.training.workspace import Workspace


def train_answerer(
    questions: Iterable[Question],
    *,
    base: str | Path,
    output: str | Path,
    dev: Iterable[Question] | None = None,
    options: TrainOptions | None = None,
    monitor: Monitor | None = None,
) -> dict[str, Any]:
    """Fine-tune a model to find the span that answers a question.

    Returns the `training` record of the model's `widener.json`.

    Args:
        questions: Questions with their answers.
        base: The model to start from: a built-in name, a hub name or a folder.
        output: The folder for the new model.
        dev: Held-out questions, on which the epoch is chosen.
        options: How to run the loop.
        monitor: Hears how the run is going.
    """
    prepare_torch()
    options = options or TrainOptions()
    workspace = Workspace(output, options)
    items, held_out = list(questions), list(dev or ())
    if not items or not all(item.answers for item in items + held_out):
        raise InputError("Training needs questions, each with an answer. Check the data.")
    found = Model.find(base, None)

    from widener.training.answer.objective import Answering
    from widener.training.fit import fit

    return fit(Answering(found, items, held_out, options.window), workspace, options, monitor)
