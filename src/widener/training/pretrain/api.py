"""`pretrain`: adapts an encoder to unlabelled text, or makes one from nothing."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from widener.document import Document
from widener.errors import InputError, UsageError, check_at_least, check_choice
from widener.models.model import Model
from widener.segment import Lines, Segmenter
from widener.tagger import as_document
from widener.training.checks import prepare_torch
from widener.training.options import Monitor, Size, TrainOptions
from widener.training.pretrain.text_store import Spool
from widener.training.workspace import Workspace


def pretrain(
    documents: Iterable[str | Document],
    *,
    output: str | Path,
    base: str | Path | None = None,
    size: Size | None = None,
    dev: Iterable[str | Document] | None = None,
    vocabulary_size: int | None = None,
    whole_words: bool = False,
    next_sentence: bool = True,
    language: str = "en",
    lines: Lines = "prose",
    options: TrainOptions | None = None,
    monitor: Monitor | None = None,
) -> dict[str, Any]:
    """Adapt an encoder to unlabelled text, or make one from nothing, as a base for `train`.

    Returns the `training` record of the model's `widener.json`.

    Args:
        documents: The text to learn from.
        output: The folder for the new model.
        base: The encoder to adapt: a hub name or a folder.
        size: The size of a new BERT, in place of a base.
        dev: Held-out text. The default is the last twentieth.
        vocabulary_size: Pieces in a new model's vocabulary.
        whole_words: Whether all of a word's pieces are masked together.
        next_sentence: Whether to predict next sentences too, if the model can.
        language, lines: How raw text is split into sentences, as for `Tagger`.
        options: How to run the loop.
        monitor: Hears how the run is going.
    """
    if (base is None) == (size is None) or (base and vocabulary_size):
        raise UsageError(
            "Give --base to adapt a model, or else --size (and --vocabulary-size) to make one."
        )
    check_choice("--size", size or "tiny", get_args(Size))
    check_at_least("--vocabulary-size", vocabulary_size, 100)
    prepare_torch()
    options, segmenter = options or TrainOptions(), Segmenter(language, lines)
    workspace = Workspace(output, options)
    found = None if base is None else Model.find(base, None)
    with workspace.scratch() as scratch:
        text = Spool(Path(scratch, "text"), map(as_document, documents), segmenter)
        held_out = (
            None if dev is None else Spool(Path(scratch, "dev"), map(as_document, dev), segmenter)
        )
        if not text.n_documents or (held_out and not held_out.n_documents):
            raise InputError("There is no text to learn from, or none in --dev. Check the files.")

        from widener.training.fit import fit
        from widener.training.pretrain.blank import write_blank
        from widener.training.pretrain.objective import Pretraining

        if size:
            write_blank(Path(scratch, "blank"), text, size, vocabulary_size, options.seed)
        found = found or Model.find(Path(scratch, "blank"), None)
        objective = Pretraining(
            found, text, held_out, size, options.window, whole_words, next_sentence
        )
        return fit(objective, workspace, options, monitor)
