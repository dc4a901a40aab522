"""A study's folder: it runs the trials that are not there yet, and keeps each as it ends."""

import hashlib
import json
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from widener.document import Document
from widener.errors import WidenerError, WidenerWarning
from widener.files.atomic import sole_writer, text_output
from widener.files.versions import check_format
from widener.models.model import Model
from widener.scoring.scores import labels_of
from widener.segment import Segmenter
from widener.studies.rereading import Progress
from widener.studies.setup import Setup
from widener.studies.trial import Bench, Trial, discard, keep
from widener.training.checks import prepare_torch
from widener.training.options import Monitor, Recipe, TrainOptions
from widener.training.tag.api import check_annotations
from widener.training.tag.corpora import TrainingCorpus
from widener.training.tag.examples import TagExamples, training_window
from widener.training.tag.head import head_rows
from widener.training.tag.lessons import share_of
from widener.training.tag.targets import Targets

FORMAT = 1
Outcome = dict[str, Any]  # a trial's scores, by method
Runner = Callable[[Bench, Sequence[Trial]], Iterator[tuple[Trial, Outcome]]]


def save(path: Path, record: dict[str, Any]) -> None:
    with text_output(path) as file:
        file.write(json.dumps({"format": FORMAT} | record, indent=2) + "\n")


def load(path: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(path.read_text("utf-8-sig"))
        version = record.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise WidenerError(f"{path} is damaged. Delete it, and it is made again.") from None
    check_format(version, FORMAT, path)
    return record


class Study:
    def __init__(
        self, setup: Setup, folder: Path, options: TrainOptions, splits: Sequence[str]
    ) -> None:
        self.name, self.folder = setup.name, folder / setup.name
        data = {split: setup.read(split) for split in splits}
        self._bench = Bench(setup.base, data, setup.language, setup.wrap, options)
        for split in ("train", "dev"):
            check_annotations(data[split])
        prepare_torch()
        self._base = Model.find(setup.base, None)
        self._epoch_pieces = cache(self._count_pieces)
        self._identity = {
            "base": setup.base,
            "language": setup.language,
            "wrap": setup.wrap,
            "window": options.window,
        } | {split: _fingerprint(documents) for split, documents in data.items()}
        self._check_identity()

    def left(self, trials: Sequence[Trial]) -> dict[Trial, int]:
        """The trials not done yet, with the pieces that each will train on."""
        return {
            trial: trial.setting.epochs * self._epoch_pieces(trial.setting.recipe, trial.with_dev)
            for trial in trials
            if not self._path(trial).exists()
        }

    def cost(self, trials: Sequence[Trial]) -> str:
        left = self.left(trials)
        n_pieces = sum(left.values())
        return (
            f"{self.name}: {len(left):,} of {len(trials):,} trials to run, training on "
            f"{n_pieces:,} pieces. At 1,000 pieces a second that is {_time(n_pieces / 1000)}."
        )

    def run(
        self,
        trials: Sequence[Trial],
        runner: Runner | None,
        say: Callable[[str], None],
        progress: Progress,
        keep_models: bool = False,
    ) -> dict[Trial, Outcome]:
        with self._claimed():
            left, done, began = self.left(trials), 0, time.monotonic()
            total = sum(left.values())

            def here(bench: Bench, todo: Sequence[Trial]) -> Iterator[tuple[Trial, Outcome]]:
                for trial in todo:
                    steps = _Steps(done, left[trial], total, progress)
                    with warnings.catch_warnings():  # the data's faults were shown once already
                        warnings.simplefilter("ignore", WidenerWarning)
                        outcome = bench.run(trial, self._unfinished(trial), steps)
                    yield trial, outcome

            for trial, outcome in (runner or here)(self._bench, list(left)) if left else ():
                about = trial._asdict() | {"setting": trial.setting._asdict()}
                if keep_models:
                    keep(self._unfinished(trial), self.folder / "models" / trial.name)
                save(self._path(trial), about | {"methods": outcome})
                discard(self._unfinished(trial))
                done += left[trial]
                progress(done, total)
                figures = ", ".join(f"{m} {100 * one['f1']:.2f}" for m, one in outcome.items())
                rest = (time.monotonic() - began) * (total - done) / done
                say(f"{trial.name}: F1 {figures}; {_time(rest)} left.")
        return {trial: load(self._path(trial))["methods"] for trial in trials}

    @contextmanager
    def _claimed(self) -> Iterator[None]:
        (self.folder / "trials").mkdir(parents=True, exist_ok=True)
        with sole_writer(self.folder, job="study"):
            save(self.folder / "study.json", self._check_identity())
            yield

    def _check_identity(self) -> dict[str, Any]:
        path = self.folder / "study.json"
        stored = load(path) if path.exists() else {}
        if changed := [k for k, value in self._identity.items() if stored.get(k, value) != value]:
            raise WidenerError(
                f"The study in {self.folder} began with another {', '.join(changed)}. "
                "Restore that, or choose another folder."
            )
        return stored | self._identity

    def _path(self, trial: Trial) -> Path:
        return self.folder / "trials" / f"{trial.name}.json"

    def _unfinished(self, trial: Trial) -> Path:
        return self.folder / "unfinished" / trial.name

    def _count_pieces(self, recipe: Recipe, with_dev: bool) -> int:
        bench, base = self._bench, self._base
        documents = bench.training_data(with_dev)
        tags, _, scheme = head_rows([], sorted(labels_of(documents)))
        targets = Targets(tags, scheme)
        share = share_of(TrainingCorpus(documents), targets, set(), Segmenter(bench.language))
        size = training_window(base, recipe, bench.options.window)
        examples = TagExamples([share], base.vocabulary, targets, size, bench.wrap)
        return int(np.sum(examples.epoch(recipe, np.random.default_rng(0)).lengths))


class _Steps(Monitor):
    """Shows a trial's steps as part of the study's progress."""

    def __init__(self, before: int, own: int, total: int, progress: Progress) -> None:
        self._before, self._own, self._total, self._progress = before, own, total, progress

    def step(self, done: int, total: int, loss: float) -> None:
        self._progress(self._before + self._own * done / total, self._total)


def _fingerprint(documents: Sequence[Document]) -> str:
    digest = hashlib.sha256()
    for document in documents:
        spans = [(e.start, e.end, e.label) for e in document.entities or ()]
        digest.update(json.dumps([document.text, spans]).encode())
    return digest.hexdigest()[:16]


def _time(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))
