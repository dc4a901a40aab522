"""The model, which a case never asks the same thing twice."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Protocol

from widener.case.store import RELEASE, Case, entities_in, fingerprint, stored_entities
from widener.context.decoding import TagSet
from widener.document import Document, Entity
from widener.documents.passages import storable
from widener.models.finding.lookup import find_checkpoint
from widener.options import ReadingOptions, values
from widener.tagger import Tagger, TagOptions

Batch = tuple[int, list[Document]]  # with its number


class Runner(Protocol):
    def __call__(
        self,
        batches: Iterator[Batch],
        options: TagOptions,
        progress: Callable[[float], None],
        /,
        *,
        threshold: float | None,
    ) -> Iterable[Batch]:
        """Tags batches, and gives them in any order."""


def tag_here(
    batches: Iterator[Batch],
    options: TagOptions,
    progress: Callable[[float], None],
    *,
    threshold: float | None,
) -> Iterator[Batch]:
    """The tagger reads on from one batch into the next, so that no core waits."""
    taken: deque[Batch] = deque(islice(batches, 1))

    def documents() -> Iterator[Document]:
        yield from taken[0][1]
        for batch in batches:
            taken.append(batch)
            yield from batch[1]

    if taken:  # or else no model is loaded
        progress(0)
        tagger = options if hasattr(options, "tag_many") else Tagger.of(options)
        tagged = tagger.tag_many(documents(), progress=progress, threshold=threshold)
        for first in tagged:
            number, asked = taken.popleft()
            yield number, [first, *islice(tagged, len(asked) - 1)]


def labels_of(options: TagOptions) -> Iterable[str]:
    """Those that its model can give."""
    if isinstance(options, Tagger):
        return options.labels
    return TagSet(find_checkpoint(options.chosen_model, "tag").labels).labels[1:]


class Unanswered(Exception):
    """A model has yet to read a text."""

    def __init__(self, answers: "Answers", question: Document) -> None:
        self.answers, self.question = answers, question


class Answers:
    def __init__(self, case: Case, options: TagOptions | None, threshold: float | None) -> None:
        """With no `options` there is no model, and every answer is that nothing is there."""
        self._case, self.options = case, options
        # In a temporary case, no model changes under its name.
        known_by = options and (_identity(options) if case.path else options.model)
        self.model = fingerprint(known_by, threshold)

    def to(self, question: Document) -> tuple[Entity, ...]:
        """The entities in a text, or else Unanswered, which holds the question."""
        if self.options is None:
            return ()
        stored = self._case.one(
            "SELECT entities FROM answers WHERE question = ?", self.key(question)
        )
        if stored is None:
            raise Unanswered(self, question)
        return entities_in(stored)

    def add(self, key: bytes, tagged: Document) -> None:
        self._case.run("REPLACE INTO answers VALUES (?, ?)", key, stored_entities(tagged))

    def key(self, question: Document) -> bytes:
        words = [sentence.words for sentence in question.sentences or ()]
        asked = f"{self.model} {words} {question.pages} {storable(question.text)}"
        return hashlib.sha256(asked.encode()).digest()[:16]


def _identity(options: TagOptions) -> object:
    """All that decides an answer. A folder may have been trained anew under the same name."""
    checkpoint = find_checkpoint(options.chosen_model, "tag")
    stats = [file.stat() for file in (*checkpoint.weights, *checkpoint.changes)]
    reading = values(options, ReadingOptions) | {"threads": None, "device": None}
    return (
        *(RELEASE, checkpoint.config, [(one.st_size, one.st_mtime_ns) for one in stats]),
        *(reading, options.language, options.lines, options.rules.fingerprint),
    )
