"""`train`: checks the data, then fine-tunes a tagger on it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from widener.align import Aligned, align
from widener.document import Document, Entity
from widener.errors import InputError, check_choice, quote, warn
from widener.models.model import Model
from widener.options import Wrap
from widener.scoring.scores import labels_of, require_annotated
from widener.segment import Lines, Segmenter
from widener.training.checks import prepare_torch, warn_of_twins
from widener.training.options import Monitor, Recipe, TrainOptions
from widener.training.workspace import Workspace


def train(
    documents: Iterable[Document],
    *,
    base: str | Path,
    output: str | Path,
    dev: Iterable[Document] | None = None,
    recipe: Recipe = "packed",
    wrap: Wrap = "document",
    language: str = "en",
    lines: Lines = "prose",
    options: TrainOptions | None = None,
    monitor: Monitor | None = None,
) -> dict[str, Any]:
    """Fine-tune `base` into the folder `output`. Returns the `training` record of widener.json."""
    check_choice("--recipe", recipe, get_args(Recipe))
    check_choice("--wrap", wrap, get_args(Wrap))
    prepare_torch()
    options, segmenter = options or TrainOptions(), Segmenter(language, lines)
    workspace = Workspace(output, options)
    corpus = checked_corpus(list(documents), segmenter)
    held_out = [] if dev is None else list(dev)
    require_annotated(held_out, "dev data")
    if dev is not None and not labels_of(held_out):
        raise InputError(
            "The dev data has no entities to score. Give other data, or leave out --dev."
        )
    if unseen := labels_of(held_out).keys() - labels_of(document for document, _ in corpus):
        warn(
            f"the dev labels {', '.join(sorted(unseen))} are not in the training data; "
            "each one not found counts as missed."
        )
    found = Model.find(base, None)

    from widener.training.fit import fit
    from widener.training.tag.objective import Tagging

    objective = Tagging(found, corpus, held_out, recipe, options.window, wrap, segmenter)
    return fit(objective, workspace, options, monitor)


def checked_corpus(
    documents: list[Document], segmenter: Segmenter
) -> list[tuple[Document, Aligned]]:
    require_annotated(documents, "training data")
    if not labels_of(documents):
        raise InputError(
            "The training data has no entities to learn from. Check it with `widener inspect`."
        )
    warn_of_twins(labels_of(documents))
    corpus = [(document, align(document, segmenter)) for document in documents]
    _show(
        "spans that start or end inside a word, which is cut there",
        [(d, e) for d, a in corpus for e in a.off_boundary],
    )
    _show(
        "spans left out, as they overlap another or cover no word",
        [(d, e) for d, a in corpus for e in a.lost],
    )
    return corpus


def _show(what: str, spans: list[tuple[Document, Entity]]) -> None:
    shown = [f"{_in_context(d.text, e)} ({d.place})" for d, e in spans[:3]]
    if spans:
        warn(f"{what}: {len(spans)}, such as {'; '.join(shown)}.")


def _in_context(text: str, entity: Entity) -> str:
    before, after = (
        text[max(entity.start - 12, 0) : entity.start],
        text[entity.end : entity.end + 12],
    )
    return quote(f"{before}[{entity.text}]{after}")
