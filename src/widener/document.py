"""A text, and spans of it. Offsets count code points and the end is exclusive."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from widener.errors import InputError
from widener.tags import tag_spans

MAX_CHARACTERS = 50_000_000  # of one document, record or line: some 15 times War and Peace
SURE = 0.5  # below this score, the model thinks a span more likely wrong than right

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled span of a document's text.

    Args:
        start, end: Its offsets, such that `document.text[start:end]` is its text.
        label: What it is, such as `PER`.
        text: What it says.
        score: The mean probability of its tags, if a model found it.
        votes: How many windows read it, if several did.
        agreement: The share of those windows that gave this span and label.
        found_by: `"model"`, `"pattern"` or `"term"`, where rules ran.
    """

    start: int
    end: int
    label: str
    text: str
    score: float | None = None
    votes: int | None = None
    agreement: float | None = None
    found_by: str | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of a document that came split into words.

    Args:
        words: Each word's start and end in the text.
        tags: Each word's tag as it was written, if known.
        lines: The line of the file that each word stood on, if known.
    """

    words: tuple[Span, ...]
    tags: tuple[str, ...] | None = field(default=None, compare=False)
    lines: tuple[int, ...] | None = field(default=None, compare=False, repr=False)

    @property
    def start(self) -> int:
        """Where its first word starts."""
        return self.words[0][0]

    @property
    def end(self) -> int:
        """Where its last word ends."""
        return self.words[-1][1]


@dataclass(frozen=True, slots=True)
class Document:
    """A text to tag, or one that has been.

    Args:
        text: The text as it was given. Every offset counts its code points.
        id: A name for it, such as its file's.
        entities: Its entities, in order and never overlapping. None means that it is unannotated,
            which differs from having none.
        sentences: Its sentences, if the input came split into words.
        meta: The other fields of the record that it came from.
        source, line: The file and the line that it was read from.
        nested: Spans that lie inside or across the entities.
        pages: Each page's span of the text.
        partial: Whether the words outside the entities are unknown, rather than in no entity.
        labels: The labels that its tagger could have given. They are not stored in files.
    """

    text: str
    id: str | int | None = None
    entities: tuple[Entity, ...] | None = None
    sentences: tuple[Sentence, ...] | None = field(default=None, repr=False)
    meta: Mapping[str, Any] = field(default_factory=dict)
    source: str | None = field(default=None, compare=False, repr=False)
    line: int | None = field(default=None, compare=False, repr=False)
    nested: tuple[Entity, ...] = ()
    pages: tuple[Span, ...] | None = field(default=None, repr=False)
    partial: bool = False
    labels: tuple[str, ...] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def from_words(
        cls,
        sentences: Iterable[Iterable[str]],
        tags: Iterable[Iterable[str]] | None = None,
        *,
        id: str | int | None = None,
    ) -> "Document":
        """Make a document by joining words with spaces, and sentences with line ends.

        Args:
            sentences: The words of each sentence.
            tags: A tag for each word, in any scheme. They become the entities.
            id: A name for the document.
        """
        words = [list(sentence) for sentence in sentences]
        tagged = [None] * len(words) if tags is None else [tuple(row) for row in tags]
        builder = DocumentBuilder()
        for sentence, sentence_tags in zip(words, tagged, strict=True):
            builder.add(sentence, sentence_tags)
        return builder.build(id=id, annotated=tags is not None)

    def words(self, sentence: Sentence) -> list[str]:
        """The words of a sentence, as text.

        Args:
            sentence: One of `sentences`.
        """
        text = self.text
        return [text[start:end] for start, end in sentence.words]

    @property
    def spans(self) -> list[Entity]:
        """The entities and the nested spans together, in order."""
        return sorted((*(self.entities or ()), *self.nested), key=lambda e: (e.start, -e.end))

    def page(self, offset: int) -> int | None:
        """The number, from 1, of the page that holds a place. It is None if there are no pages.

        Args:
            offset: The place in the text.
        """
        return max(bisect_right(self.pages, offset, key=itemgetter(0)), 1) if self.pages else None

    @property
    def place(self) -> str:
        """Where the document came from, for messages."""
        if self.line is not None:
            return f"{self.source}, line {self.line}"
        return self.source or ("the text" if self.id is None else f"document {self.id}")


def check_length(text: str, place: str = "the text") -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{place}: over {MAX_CHARACTERS:,} characters. Split it into documents.")


class DocumentBuilder:
    """Collects sentences of words into a document."""

    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self.n_characters = 0
        self._texts: list[str] = []

    def add(
        self, words: list[str], tags: tuple[str, ...] | None, lines: tuple[int, ...] | None = None
    ) -> None:
        if tags is not None and len(tags) != len(words):
            raise ValueError(f"{len(words)} words have {len(tags)} tags")
        if not words:
            return
        spans = []
        start = self.n_characters
        for word in words:
            end = start + len(word)
            spans.append((start, end))
            start = end + 1
        self.n_characters = start
        self._texts.append(" ".join(words))
        self.sentences.append(Sentence(tuple(spans), tags, lines))

    def build(
        self, *, id: str | int | None, annotated: bool, source: str | None = None
    ) -> Document:
        text = "\n".join(self._texts)
        entities = tuple(
            entity_over(text, sentence, *span)
            for sentence in self.sentences
            for span in tag_spans(sentence.tags or ())
        )
        return Document(
            text, id, entities if annotated else None, tuple(self.sentences), {}, source
        )


def entity_over(text: str, sentence: Sentence, first: int, stop: int, label: str) -> Entity:
    """The entity that covers a sentence's words `first` to `stop`."""
    start, end = sentence.words[first][0], sentence.words[stop - 1][1]
    return Entity(start, end, label, text[start:end])


def trim(text: str, start: int, end: int) -> Span:
    """The span without the space at its ends."""
    inner = text[start:end].lstrip()
    start = end - len(inner)
    return start, start + len(inner.rstrip())
