"""Documents in, documents with entities out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from widener.context.decoding import TagSet
from widener.document import Document
from widener.engine import Engine, Progress
from widener.errors import UsageError, warn
from widener.models.model import Model
from widener.options import DEFAULT_MODEL, Decode, Method, Precision, Reading, VoteWeights, Wrap
from widener.segment import Lines, Segmenter

# For a model with no settings, which is taken to know single sentences only.
# Both were chosen on dev: see docs/performance.md.
_MENTION_VOTE = 0.5
_SENTENCE_WINDOW = 256


class Tagger:
    """Finds entities in whole documents. One tagger may serve several threads.

    `model` is a hub name or a folder. An option left at None takes its value from the
    model's settings. Each is described in docs/tagging.md, under the flag of the same name.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_MODEL,
        *,
        method: Method | Literal["auto"] = "auto",
        window: int | None = None,
        votes: int | None = None,
        position: int | None = None,
        wrap: Wrap | None = None,
        vote_weights: VoteWeights | None = None,
        decode: Decode | None = None,
        mention_vote: float | None = None,
        language: str = "en",
        lines: Lines = "prose",
        precision: Precision | None = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        segmenter = Segmenter(language, lines)
        if lines == "document":
            raise UsageError(
                "Lines become documents as they are read: use read(path, lines='document')."
            )
        found = Model.find(model, "tag")
        options = {
            "method": None if method == "auto" else method,
            "window": window,
            "votes": votes,
            "position": position,
            "wrap": wrap,
            "vote_weights": vote_weights,
            "decode": decode,
            "mention_vote": mention_vote,
        }
        reading = _reading(
            found, {name: value for name, value in options.items() if value is not None}
        )
        tagset = TagSet(found.checkpoint.labels, maybe_iob1=found.settings.reading is None)
        encoder = found.encoder("tag", precision, device, threads)
        self._engine = Engine(found.vocabulary, tagset, encoder, reading, segmenter)
        if reading.method != "single" and not found.settings.context:
            warn(
                f"{model} is not known to be trained with context, so --method {reading.method} is "
                "likely to do worse than the default. "
                "`widener train` makes a model that gains from it."
            )
        if tagset.label_of.all():
            warn(
                f"{model} has no O tag, so every word will be in an entity. "
                "Check id2label in its config.json."
            )

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that the model can give."""
        return tuple(self._engine.tagset.labels[1:])

    def tag(self, document: str | Document) -> Document:
        """The document with the entities found, in place of any that it had."""
        (tagged,) = self.tag_many([document])
        return tagged

    def tag_many(
        self, documents: Iterable[str | Document], *, progress: Progress | None = None
    ) -> Iterator[Document]:
        """Tag lazily and in order. `progress` is told how many more characters are done."""
        if isinstance(documents, str):
            raise TypeError("tag_many takes several texts; for one, use tag")
        return self._engine.tag_many(map(as_document, documents), progress)


def as_document(given: str | Document) -> Document:
    if not isinstance(given, str | Document):
        raise TypeError(f"expected a str or a Document, not {type(given).__name__}")
    return Document(given) if isinstance(given, str) else given


def _reading(model: Model, asked: dict[str, Any]) -> Reading:
    recorded = model.settings.reading
    if recorded is None:
        single = asked.get("method", "single") == "single"
        window = min(_SENTENCE_WINDOW, model.window()) if single else model.window()
        recorded = Reading(window=window, mention_vote=_MENTION_VOTE)
    reading = replace(recorded, **asked)
    model.window(reading.window)
    for option, method in (("votes", "packed"), ("position", "position")):
        if option in asked and reading.method != method:
            raise UsageError(
                f"--{option} goes with --method {method}, and the method is {reading.method}."
            )
    return reading
