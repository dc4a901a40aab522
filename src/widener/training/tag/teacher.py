"""A tagger that reads the training text once, for the student to learn its probabilities."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from widener.context.mentions import mention_vote
from widener.context.pieces import Floats
from widener.document import Document
from widener.engine import Engine
from widener.errors import WidenerError, plural
from widener.files.atomic import replacing
from widener.models.model import Model
from widener.models.running.graph_cache import cache_folder, identity
from widener.tagger import TagOptions
from widener.tags import split_tag
from widener.training.options import Monitor, TrainOptions
from widener.training.tag.targets import Targets

_VERSION = 1  # raise it with any change to what a kept reading holds


class Teacher:
    def __init__(
        self, model: Model, targets: Targets, options: TrainOptions, monitor: Monitor
    ) -> None:
        self._model, self._targets, self._options, self._monitor = model, targets, options, monitor
        self._reading = TagOptions().reading_of(model)

    @cached_property
    def _engine(self) -> Engine:
        from widener.training.hardware import best_device

        device = self._options.device or best_device()
        encoder = self._model.encoder("tag", None, device, self._options.threads)
        return Engine.of(self._model, encoder, self._reading)

    @cached_property
    def _writes_iob1(self) -> bool:
        return self._model.settings.reading is None and self._engine.writes_iob1()

    def __call__(self, documents: Sequence[Document]) -> list[Floats]:
        """Each document's [n_words, n_tags], in the student's tags."""
        sizes = [sum(len(s.words) for s in document.sentences or ()) for document in documents]
        path = self._place_for(documents)
        if path.exists():
            rows = np.load(path)
        else:
            rows = self._read(documents, sum(sizes))
            with suppress(OSError, WidenerError):  # without a cache, the next run reads again
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as partial, partial.open("wb") as file:
                    np.save(file, rows)
        return np.split(rows.astype(np.float32), np.cumsum(sizes)[:-1])

    def _place_for(self, documents: Sequence[Document]) -> Path:
        """Named after all that the reading depends on, so that any later run can find it."""
        checkpoint, precision = self._model.checkpoint, self._model.settings.precision
        made_by = [_VERSION, identity(checkpoint), precision, self._reading, self._targets.tags]
        digest = hashlib.sha256(repr(made_by).encode())
        for document in documents:
            words = [sentence.words for sentence in document.sentences or ()]
            digest.update(ascii([document.text, words]).encode())
        return cache_folder() / "readings" / f"{digest.hexdigest()[:32]}.npy"

    def _read(self, documents: Sequence[Document], n_words: int) -> Floats:
        self._monitor.say(f"{self._model.checkpoint.name} is reading {plural(n_words, 'word')}.")
        engine = self._engine
        rows = [np.zeros((0, len(self._targets.tags)), np.float16)]
        for scores in engine.read(documents):
            mixed, starts = scores.probabilities, scores.sentence_starts
            (found,) = engine.tagset.label_of[mixed.argmax(axis=1)].nonzero()
            weight = engine.reading.mention_vote
            mixed = mention_vote(mixed, found, scores.words(found), starts, engine.tagset, weight)
            best = engine.tagset.viterbi(mixed, starts)
            goes_on = engine.tagset.joined(best, starts)
            rows.append(self._in_own_tags(mixed, goes_on).astype(np.float16))
        return np.concatenate(rows)

    def _in_own_tags(self, probabilities: Floats, goes_on: NDArray[np.bool_]) -> Floats:
        """Where the two schemes differ, a word's role is the one that it has on the best path."""
        index, tagset = self._targets.index, self._engine.tagset
        theirs = [split_tag(tag) for tag in tagset.tags]
        roles = {role for role, _ in index}
        same_scheme = {role for role, _ in theirs} == roles and not self._writes_iob1
        role = goes_on.astype(np.int64)  # into "BISE"
        if "E" in roles:
            role += 2 * ~np.append(goes_on[1:], False)
        rows = np.zeros((len(probabilities), len(self._targets.tags)), np.float32)
        for column, (own, label) in zip(probabilities.T, theirs, strict=True):
            if same_scheme or not label:
                rows[:, index[own, label]] += column
            else:
                tags = np.array([index.get((one, label), 0) for one in "BISE"])
                rows[np.arange(len(rows)), tags[role]] += column
        return rows
