"""Documents in, documents with entities out."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from widener.document import Document
from widener.engine import Engine, Progress
from widener.errors import UsageError, warn
from widener.formats.frames import check_texts, entity_frame, text_column
from widener.models.model import Model
from widener.options import MULTILINGUAL_MODEL, Reading, ReadingOptions, values
from widener.rules import Rules
from widener.rules.rules import Expressions, Terms
from widener.segment import Lines, Segmenter

# For a model with no settings, which is taken to know single sentences only.
# Both were chosen on dev: see docs/performance.md.
_MENTION_VOTE = 0.5
_SENTENCE_WINDOW = 256


@dataclass
class TagOptions(ReadingOptions):
    """All that makes a tagger. This is what travels to shards and to other processes."""

    model: str | Path | None = None
    _: KW_ONLY
    language: str = "en"
    lines: Lines = "prose"
    patterns: bool | Collection[str] = False
    terms: Terms | None = None
    expressions: Expressions | None = None

    def __post_init__(self) -> None:
        self.segmenter = Segmenter(self.language, self.lines)
        if self.lines == "document":
            raise UsageError(
                "Lines become documents as they are read: use read(path, lines='document')."
            )
        self.rules = Rules(self.patterns, self.terms, self.expressions)

    @property
    def chosen_model(self) -> str | Path | None:
        """The model that is named, or else the language's. None is the default for English."""
        is_english = Segmenter(self.language).language == "en"
        return self.model or (None if is_english else MULTILINGUAL_MODEL)

    def reading_of(self, model: Model) -> Reading:
        """The model's own reading, with what these options change."""
        own = model.settings.reading
        if own is None:
            single = self.method in ("auto", "single")
            window = min(_SENTENCE_WINDOW, model.window()) if single else model.window()
            own = Reading(window=window, mention_vote=_MENTION_VOTE)
        reading = self.change(own)
        model.window(reading.window)
        return reading

    def portable(self) -> "TagOptions":
        """These options, meaning the same in a process that has another working directory."""
        own = values(self, TagOptions) | rule_options(self.rules)
        if self.model and any((folder := Path(self.model).expanduser()).glob("*config.json")):
            own["model"] = folder.absolute()
        return TagOptions(**own)


def rule_options(rules: Rules) -> dict[str, Any]:
    return {"patterns": rules.patterns, "terms": rules.terms, "expressions": rules.expressions}


class Tagger(TagOptions):
    """Finds entities in whole documents. One tagger may serve several threads.

    An option that is left at None takes its value from the model's settings.

    Args:
        model: A built-in name, a hub name or a folder. The default is `english`, or
            `multilingual` for another language.
        language: The code of the text's language. It chooses the default model, how the text is
            split, and whose dates the patterns find.
        lines: With `"prose"`, a sentence goes on over a wrapped line. With `"sentence"`, each line
            is one.
        patterns, terms, expressions: Rules to run beside the model, as for `Rules`.
    """

    __eq__, __hash__, __repr__ = object.__eq__, object.__hash__, object.__repr__

    def __post_init__(self) -> None:
        super().__post_init__()
        self.options = self.portable()
        model = Model.find(self.chosen_model, "tag")
        self.model_name, reading = model.checkpoint.name, self.reading_of(model)
        encoder = model.encoder("tag", self.precision, self.device, self.threads)
        self.engine = Engine.of(model, encoder, reading, self.segmenter)
        if reading.method != "single" and not model.settings.context:
            warn(
                f"{self.model_name} is not known to be trained with context, so --method "
                f"{reading.method} is likely to do worse than the default. "
                "`widener train` makes a model that gains from it."
            )
        if model.settings.language == "en" and self.segmenter.language != "en":
            warn(
                f"{self.model_name} knows only English, and --language is {self.language}. "
                "The model for other languages is `multilingual`."
            )
        if self.engine.tagset.label_of.all():
            warn(
                f"{self.model_name} has no O tag, so every word will be in an entity. "
                "Check id2label in its config.json."
            )

    @classmethod
    def of(cls, options: TagOptions) -> Self:
        return cls(**values(options, TagOptions))

    def __reduce__(self) -> tuple[Any, ...]:  # the copy loads the model anew
        return Tagger.of, (self.options,)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The labels that the model and the rules can give."""
        return tuple(dict.fromkeys([*self.engine.tagset.labels[1:], *self.rules.labels]))

    def tag(self, document: str | Document, *, threshold: float | None = None) -> Document:
        """The document with the entities found, in place of any that it had.

        Args:
            document: A text or a document.
            threshold: If given, every word that is likelier than this to be in an entity is put in
                one.
        """
        (tagged,) = self.tag_many([document], threshold=threshold)
        return tagged

    def tag_many(
        self,
        documents: Iterable[str | Document],
        *,
        progress: Progress | None = None,
        threshold: float | None = None,
    ) -> Iterator[Document]:
        """Tag lazily and in order.

        Args:
            documents: Texts or documents.
            progress: Called with the number of characters that are newly done.
            threshold: As for `tag`.
        """
        if isinstance(documents, str):
            raise TypeError("tag_many takes several texts; for one, use tag")
        if threshold is not None and not 0 <= threshold <= 1:
            raise UsageError(f"--threshold is {threshold}; give a probability from 0 to 1.")
        check_texts(documents)
        tagged = self.engine.tag_many(map(as_document, documents), progress, threshold)
        languages = [self.segmenter.language]
        return (replace(self.rules.apply(one, languages), labels=self.labels) for one in tagged)

    def tag_frame(self, texts: Any, text_field: str = "text") -> Any:
        """A pandas table with a row for each entity. A row's index is that of its text.

        Args:
            texts: A data frame, a Series, or any texts or documents.
            text_field: The column of a data frame that holds the texts.
        """
        column = text_column(texts, text_field)
        return entity_frame(column, self.tag_many(column))


def as_document(given: str | Document) -> Document:
    if not isinstance(given, str | Document):
        raise TypeError(f"expected a str or a Document, not {type(given).__name__}")
    return Document(given) if isinstance(given, str) else given
