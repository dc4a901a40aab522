"""Training on a review's examples, in a process of its own, so that the page goes on answering."""

import multiprocessing
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from widener.case.review import history
from widener.errors import UsageError, WidenerError, collecting_warnings, plural
from widener.pipeline import IN_PLACE_OF, for_masking
from widener.server.review import examples
from widener.server.review.desk import Desk
from widener.training.checks import prepare_torch
from widener.training.options import Monitor, TrainOptions
from widener.training.tag.api import train
from widener.training.tag.corpora import TrainingCorpus

_BASE = "taught from"  # each round starts from it again


class Teaching:
    """One run at a time, for the one stored case that a server has."""

    def __init__(self) -> None:
        self._run: tuple[Any, Connection, Any] | None = None  # a process, its result, its progress

    def start(self, desk: Desk) -> None:
        if self._run:
            return
        folder, tagger = _folder(desk), desk.asked.tagger.portable()
        in_use = (for_masking(tagger) if tagger.segmenter.language == "en" else tagger).chosen_model
        if not any(examples.tally(desk)["labels"].values()):
            raise UsageError("There is no example yet. Mark some, and accept their passages.")
        if folder.exists() and not desk.case.get(_BASE):
            raise UsageError(f"{folder} is in the way of the new model. Move it.")
        try:
            prepare_torch()
            folder.mkdir(0o700, exist_ok=True)  # a model can give away what it learnt from
        except (WidenerError, OSError) as error:
            raise UsageError(str(error)) from None
        if Path(in_use or "").resolve() != folder.resolve():
            desk.case.set(_BASE, str(in_use))
            desk.case.set(IN_PLACE_OF, {} if tagger.model else {str(folder): in_use})
        run = {
            "documents": [
                TrainingCorpus(documents, labels=labels)
                for labels, documents in examples.examples(desk).items()
            ],
            "base": desk.case.get(_BASE),
            "output": folder,
            "language": tagger.language,
            "lines": tagger.lines,
            "options": TrainOptions(overwrite=True, threads=tagger.threads),
        }
        context = multiprocessing.get_context("spawn")
        (ours, theirs), share = context.Pipe(duplex=False), context.RawValue("d")
        process = context.Process(target=_train, args=(run, theirs, share), daemon=True)
        process.start()
        theirs.close()
        self._run = process, ours, share

    def state(self, desk: Desk) -> dict[str, Any]:
        """`share` says how far a run is. Once it has ended, the case takes its model."""
        if not self._run:
            return {}
        process, result, share = self._run
        if not result.poll():
            return {"share": share.value}
        self._run = None
        with result:
            try:
                is_trained, notes = result.recv()
            except EOFError:
                is_trained, notes = False, ["Training was stopped. The server's log may say why."]
        process.join()
        if not is_trained:
            return {"notes": notes}
        desk.take_model(folder := _folder(desk))
        if checked := [id for id, newest in desk.choices.checked.items() if newest is not None]:
            what = f"Marked {plural(len(checked), 'file')} as not checked, for the new model"
            history.add_step(desk.case, what, {"checked": dict.fromkeys(checked)})
        return {"model": folder.name, "notes": notes}


def _folder(desk: Desk) -> Path:
    if not desk.case.path:
        raise UsageError("Training needs a stored case. Open one with `widener review`.")
    return desk.case.path.absolute().with_name(f"{desk.case.path.name}.model")


class _Progress(Monitor):
    def __init__(self, share: Any) -> None:
        self._share = share

    def step(self, done: int, total: int, loss: float) -> None:
        self._share.value = done / total


def _train(run: dict[str, Any], result: Connection, share: Any) -> None:
    """Warnings may quote the text, so they go to the page and not to the log."""
    with suppress(KeyboardInterrupt), collecting_warnings() as warnings:
        try:
            train(**run, monitor=_Progress(share))
            result.send((True, list(map(str, warnings))))
        except WidenerError as error:
            result.send((False, [str(error)]))
