"""A tagger that reads the training text once, for the student to learn its probabilities."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from widener.context.mentions import mention_vote
from widener.context.pieces import Floats
from widener.document import Document
from widener.engine import Engine
from widener.errors import plural
from widener.models.model import Model
from widener.tagger import TagOptions
from widener.tags import split_tag
from widener.training.options import Monitor, TrainOptions
from widener.training.tag.targets import Targets
from widener.training.workspace import Workspace

_VOTES = 2  # at least: the second pass gives context to the edges of the first one's windows


class Teacher:
    def __init__(
        self,
        model: Model,
        targets: Targets,
        options: TrainOptions,
        workspace: Workspace,
        monitor: Monitor,
    ) -> None:
        self._model, self._targets, self._options = model, targets, options
        self._workspace, self._monitor = workspace, monitor

    @cached_property
    def _engine(self) -> Engine:
        from widener.training.hardware import best_device

        reading = TagOptions().reading_of(self._model)
        device = self._options.device or best_device()
        encoder = self._model.encoder("tag", None, device, self._options.threads)
        return Engine.of(self._model, encoder, replace(reading, votes=max(reading.votes, _VOTES)))

    @cached_property
    def _writes_iob1(self) -> bool:
        return self._model.settings.reading is None and self._engine.writes_iob1()

    def __call__(self, documents: Sequence[Document]) -> list[Floats]:
        """Each document's [n_words, n_tags], in the student's tags. A resumed run has them kept."""
        sizes = [sum(len(s.words) for s in document.sentences or ()) for document in documents]
        content = repr(
            [self._model.checkpoint.name, self._targets.tags, sizes, [d.text for d in documents]]
        )
        rows = self._workspace.kept(
            hashlib.sha256(content.encode()).hexdigest()[:16],
            lambda: self._read(documents, sum(sizes)),
        )
        return np.split(rows.astype(np.float32), np.cumsum(sizes)[:-1])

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
