"""`train_classifier`: checks the data, then fine-tunes on it."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from widener.errors import InputError, quote, warn
from widener.formats.records.labelled import LabelledText
from widener.models.model import Model
from widener.tasks.measures import gold_labels, gold_numbers, require_measures
from widener.training.checks import prepare_torch, warn_of_twins
from widener.training.options import Monitor, TrainOptions
from widener.training.workspace import Workspace


def train_classifier(
    texts: Iterable[LabelledText],
    *,
    base: str | Path,
    output: str | Path,
    dev: Iterable[LabelledText] | None = None,
    regress: bool = False,
    options: TrainOptions | None = None,
    monitor: Monitor | None = None,
) -> dict[str, Any]:
    """Fine-tune a model to label a text or a pair of texts.

    Returns the `training` record of the model's `widener.json`.

    Args:
        texts: The labelled texts.
        base: The model to start from: a built-in name, a hub name or a folder.
        output: The folder for the new model.
        dev: Held-out texts, on which the epoch is chosen.
        regress: Whether the labels are numbers to predict, rather than classes.
        options: How to run the loop.
        monitor: Hears how the run is going.
    """
    prepare_torch()
    require_measures()
    options = options or TrainOptions()
    workspace = Workspace(output, options)
    items, held_out = list(texts), list(dev or ())
    known, wanted = (
        set(gold_numbers(side) if regress else gold_labels(side)) for side in (items, held_out)
    )
    if len(known) < 2:
        raise InputError(
            "The training data needs at least two different labels. Check --label-field."
        )
    if not regress and len(known) > max(len(items) // 2, 20):
        raise InputError(
            f"{len(items)} texts have {len(known)} labels. "
            "Check --label-field, or use --task regress."
        )
    if not regress:
        warn_of_twins(map(str, known))
        _warn_of_strays(items)
    if not regress and wanted - known:
        warn(
            f"the dev labels {quote(wanted - known)} are not in the training data, "
            "and count as wrong."
        )
    found = Model.find(base, None)

    from widener.training.classify.objective import Classifying
    from widener.training.fit import fit

    return fit(
        Classifying(found, items, held_out, regress, options.window), workspace, options, monitor
    )


def _warn_of_strays(items: list[LabelledText]) -> None:
    """A table's totals row, or a slip, would be learnt as a class."""
    counts = Counter(item.label for item in items)
    strays = [item for item in items if counts[item.label] == 1]
    if strays and len(items) >= 5 * len(counts):
        warn(
            f"labels that only one text has: {len(strays)}, such as {quote(strays[0].label)} "
            f"({strays[0].place}). Is it a slip, or a row of totals?"
        )
