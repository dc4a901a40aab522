"""A review as the page sends it, and the temporary case that is made of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, Self

from pydantic import Base64Bytes, BaseModel, Field, StringConstraints, model_validator

from widener.case import store
from widener.case.decide import Decision, decide, store_decision
from widener.case.numbers import number
from widener.case.read import enter
from widener.case.resolve import resolve
from widener.case.store import Case
from widener.document import Document, Span
from widener.documents.passages import CONTENT, Column, Passage, Role, is_reviewed
from widener.files.options import ReadOptions
from widener.redaction.key import Key
from widener.redaction.masks import Mask
from widener.redaction.policy import Policy


class Upload(BaseModel):
    name: Annotated[str, StringConstraints(min_length=1, max_length=255)]
    data: Base64Bytes = b""
    encoding: Literal["utf-8", "cp1252", "utf-16"] | None = None
    pasted: bool = False  # and so plain text, whatever it looks like

    def entered(self, case: Case, key: int = 0) -> store.File:
        options = ReadOptions("text" if self.pasted else None, self.encoding)
        file = enter(case, store.File(self.name, options, data=self.data), str(key))
        assert file
        return file


class Text(BaseModel):
    """A passage and its finds. Its key is the page's, and later texts have higher keys."""

    key: int = Field(0, ge=0, lt=2**53)
    id: str | int | None = None
    text: str
    role: Role = "body"
    source: str | None = None
    heading: str = ""  # of its column
    column: Column | None = None
    row: int | None = None
    hint: bool = False  # such as the file's name: not of its content, but it may hold a name
    pages: tuple[Span, ...] | None = None
    meta: dict[str, Any] = {}
    reviewed: bool = False
    finds: list[tuple[int, int, str, str, float | None, str | None, str | None]]  # see Mask

    @model_validator(mode="after")
    def _check_spans(self) -> Self:
        if not all(0 <= start < end <= len(self.text) for start, end, *_ in self.finds):
            raise ValueError("a span lies outside the text")
        return self

    @classmethod
    def of(cls, passage: Passage, finds: list[Mask]) -> dict[str, Any]:
        document = passage.document
        return {name: getattr(document, name) for name in ("id", "text", "source", "pages")} | {
            "role": passage.role,
            "column": passage.column,
            "row": passage.row,
            "heading": passage.column.heading
            if passage.column and passage.role != "heading"
            else "",
            "hint": passage.role not in CONTENT,
            "meta": dict(document.meta),
            "reviewed": is_reviewed(document),
            "finds": [find[:7] for find in finds],
        }

    def document(self) -> Document:
        entities = () if self.reviewed else None
        return Document(
            self.text, self.id, entities, meta=self.meta, source=self.source, pages=self.pages
        )


class File(Upload):
    """Its data is sent only to have it masked."""

    texts: list[Text]


class Review(BaseModel):
    files: list[File]
    decisions: list[Decision] = []
    unticked: set[str] = set()  # labels to leave in the text
    least: float = Field(0, description="The confidence below which a find is no name.")
    numbered: bool = True

    @property
    def texts(self) -> list[Text]:
        return [text for file in self.files for text in file.texts]

    @contextmanager
    def case(self, numbered: bool = True) -> Iterator[Case]:
        """Resolved and decided. Each passage has its text's key for an id."""
        with store.opened() as case:
            for key, file in enumerate(self.files):
                id = file.entered(case, key).id
                for place, text in enumerate(file.texts):
                    passage = Passage(text.document(), text.role, text.column, text.row, text.key)
                    case.put_passage(id, place, passage)
                    case.add_finds(text.key, (Mask(*find) for find in text.finds))
            for decision in self.decisions:
                store_decision(case, decision)
            resolve(case, Policy(), key=Key() if numbered else None)
            decide(case, Policy())
            self._filter(case)
            yield case

    def _filter(self, case: Case) -> None:
        """The filters yield to a person's decisions."""
        change = "UPDATE marks SET doubt = NULL, status ="
        case.run(f"{change} 'removed' WHERE NOT decided AND round(score, 2) < ?", self.least)
        for label in self.unticked:
            left = "iif(status IN ('open', 'removed'), 'removed', 'kept')"
            case.run(f"{change} {left} WHERE NOT decided AND label = ?", label)
        number(case)
