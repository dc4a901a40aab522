"""`train`: checks the data, then fine-tunes a tagger on it."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from widener.align import Aligned, align
from widener.document import Document, Entity
from widener.errors import InputError, check_choice, quote, require, warn
from widener.models.model import Model
from widener.reading import Wrap
from widener.scoring.scores import labels_of, require_annotated
from widener.segment import Lines, Segmenter
from widener.training.options import Monitor, Recipe, TrainOptions
from widener.training.workspace import Workspace


def prepare_torch() -> None:
    """Call before PyTorch is imported."""
    for module in ("torch", "transformers", "accelerate", "matplotlib"):
        require(module, "torch", "Training")
    # Read once, when PyTorch first needs them. By default it keeps bf16 kernels for a thousand
    # shapes, which is gigabytes when every batch has its own; and huge pages spare it page faults.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "32")
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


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

    from widener.training.run import fit
    from widener.training.tagging import Tagging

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


def warn_of_twins(labels: Iterable[str]) -> None:
    """Labels typed by hand in two ways would be learnt as two."""
    seen: dict[str, str] = {}
    for label in sorted(labels):
        twin = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if twin != label:
            warn(f"{quote(twin)} and {quote(label)} are trained as two labels. Is one a slip?")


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
