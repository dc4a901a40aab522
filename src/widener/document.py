"""A text, and spans of it. Offsets count code points and the end is exclusive."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from widener.errors import InputError
from widener.tags import tag_spans

MAX_CHARACTERS = 50_000_000  # of one document, record or line: some 15 times War and Peace

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled span. `votes` and `agreement` are set where several windows read it."""

    start: int
    end: int
    label: str
    text: str
    score: float | None = None
    votes: int | None = None
    agreement: float | None = None
    found_by: str | None = None  # "model", "pattern" or "term", where rules ran beside the model


@dataclass(frozen=True, slots=True)
class Sentence:
    """The spans of a sentence's words, with their tags as written and their lines, if known."""

    words: tuple[Span, ...]
    tags: tuple[str, ...] | None = field(default=None, compare=False)
    lines: tuple[int, ...] | None = field(default=None, compare=False, repr=False)

    @property
    def start(self) -> int:
        return self.words[0][0]

    @property
    def end(self) -> int:
        return self.words[-1][1]


@dataclass(frozen=True, slots=True)
class Document:
    """A text to tag, or one that has been.

    `entities` is None for an unannotated text, which differs from having none.
    `sentences` is None unless the input came split into words.
    """

    text: str
    id: str | int | None = None
    entities: tuple[Entity, ...] | None = None
    sentences: tuple[Sentence, ...] | None = field(default=None, repr=False)
    meta: Mapping[str, Any] = field(default_factory=dict)
    source: str | None = field(default=None, compare=False, repr=False)  # the file it was read from
    line: int | None = field(default=None, compare=False, repr=False)
    nested: tuple[Entity, ...] = ()  # spans inside or across `entities`, which never overlap
    pages: tuple[Span, ...] | None = field(default=None, repr=False)  # each one's span of the text
    partial: bool = False  # whether words outside the entities are unknown, rather than O
    # Those that its tagger could have given. Not stored.
    labels: tuple[str, ...] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def from_words(
        cls,
        sentences: Iterable[Iterable[str]],
        tags: Iterable[Iterable[str]] | None = None,
        *,
        id: str | int | None = None,
    ) -> "Document":
        """Join words by spaces and sentences by line ends; tags, in any scheme, become entities."""
        words = [list(sentence) for sentence in sentences]
        tagged = [None] * len(words) if tags is None else [tuple(row) for row in tags]
        builder = DocumentBuilder()
        for sentence, sentence_tags in zip(words, tagged, strict=True):
            builder.add(sentence, sentence_tags)
        return builder.build(id=id, annotated=tags is not None)

    def words(self, sentence: Sentence) -> list[str]:
        text = self.text
        return [text[start:end] for start, end in sentence.words]

    @property
    def spans(self) -> list[Entity]:
        """The entities and the nested spans together, in order."""
        return sorted((*(self.entities or ()), *self.nested), key=lambda e: (e.start, -e.end))

    def page(self, offset: int) -> int | None:
        """The number, from 1, of the page that holds a place in the text."""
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
