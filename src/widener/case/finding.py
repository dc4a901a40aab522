"""The model and the rules, leaning towards recall."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import regex

from widener.document import Document, Entity
from widener.names.grouping import kind_of
from widener.redaction import THRESHOLD
from widener.redaction.ordinary import FILLERS, SMALL_WORDS
from widener.redaction.plan import is_reviewed
from widener.redaction.spans import SURE
from widener.rules import Rules, settle

if TYPE_CHECKING:
    from widener.engine import Progress
    from widener.tagger import Tagger

_SENTENCE = regex.compile(r"\s*+(?:\S++\s++){3}\S")  # four words or more
_WORD = regex.compile(r"\p{Lu}\.|\w+")
_IDLE = FILLERS | SMALL_WORDS
_LETTERS = regex.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class Finder:
    tagger: "Tagger | None"  # None where no document needs one
    rules: Rules = field(default_factory=lambda: Rules(patterns=True))
    threshold: float = THRESHOLD

    def find(
        self, documents: Iterable[Document], *, progress: "Progress | None" = None
    ) -> Iterator[Document]:
        """Tags those whose `entities` are None, and adds the rules' finds unless reviewed."""
        documents = list(documents)
        asked = [_question(document) for document in documents]
        short = dict.fromkeys(one for one in asked if isinstance(one, str))  # many cells are alike
        whole = [one for one in asked if isinstance(one, Document)]
        tagged = self._tag([*short, *whole], progress)
        answers = {question: next(tagged) for question in short}
        for document, question in zip(documents, asked, strict=True):
            if isinstance(question, Document):
                document = next(tagged)
            elif question:
                entities, nested = settle(_in_cell(document, answers[question]))
                document = replace(document, entities=entities, nested=nested)
            elif document.entities is None:
                document = replace(document, entities=())
            yield document if is_reviewed(document) else self.rules.apply(document)

    def _tag(self, texts: list[str | Document], progress: "Progress | None") -> Iterator[Document]:
        if self.tagger is None:
            return (replace(Document(t) if isinstance(t, str) else t, entities=()) for t in texts)
        tagged = self.tagger.tag_many(texts, progress=progress, threshold=self.threshold)
        return map(trimmed, tagged)


def trimmed(document: Document) -> Document:
    """Without greetings, small words and punctuation at the ends of the model's weaker finds."""
    entities = (_trimmed(entity, document.text) for entity in document.entities or ())
    return replace(document, entities=tuple(filter(None, entities)))


def _trimmed(entity: Entity, text: str) -> Entity | None:
    if entity.score is None:
        return entity
    if entity.score >= SURE:
        return None if entity.text.lower() in FILLERS else entity
    words = _WORD.finditer(text, entity.start, entity.end)
    if not (proper := [word for word in words if word[0].lower() not in _IDLE]):
        return None
    start, end = proper[0].start(), proper[-1].end()
    return replace(entity, start=start, end=end, text=text[start:end])


def _question(document: Document) -> Document | str | None:
    """What the model is to read. A short cell says little, so its column's name goes first."""
    if document.entities is not None:
        return None
    column = document.meta.get("field")
    if not isinstance(column, str) or column.lower() == "text" or _SENTENCE.match(document.text):
        return document
    if not _LETTERS.search(document.text):
        return None
    return f"{column[:40].replace('_', ' ')}: {document.text}" if column else document.text


def _in_cell(cell: Document, answer: Document) -> Iterator[Entity]:
    """Only sure finds count in a short cell, or every status and category would be masked."""
    shift = len(answer.text) - len(cell.text)
    for entity in answer.spans:
        start, end = max(entity.start - shift, 0), entity.end - shift
        kind, text = kind_of(entity.label), cell.text[start:end]
        # A column may be named after someone, but "id" or "qty" is no one.
        named = kind in ("PER", "ORG") if " " in text else kind == "PER" and text[:1].isupper()
        if cell.meta.get("heading") and not named:
            continue
        if end > 0 and (entity.score is None or entity.score >= SURE):
            yield replace(entity, start=start, end=end, text=text)
