"""A review, as the page sends it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Base64Bytes, BaseModel, Field, StringConstraints, model_validator

from widener.case.originals import Original
from widener.document import Document, Entity, Span
from widener.files.options import ReadOptions

Status = Literal[
    "masked",
    "kept",  # a name, left in the text
    "removed",  # no name at all
    "open",  # left in the text, with a doubt
]
Place = tuple[int, int, int]  # a text's key, a start and an end
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Upload(BaseModel):
    name: Annotated[str, StringConstraints(min_length=1, max_length=255)]
    data: Base64Bytes = b""
    encoding: Literal["utf-8", "cp1252", "utf-16"] | None = None
    pasted: bool = False  # and so plain text, whatever it looks like

    def original(self) -> Original:
        options = ReadOptions("text" if self.pasted else None, self.encoding)
        original = Original(self.name, options, data=self.data)
        original.read()
        return original


class Text(BaseModel):
    """A record that /review/read gave, and the page's key for it. Later texts have higher keys."""

    key: int
    id: str | int | None = None
    text: str
    entities: tuple[Entity, ...]
    nested: tuple[Entity, ...] = ()
    pages: tuple[Span, ...] | None = None
    meta: dict[str, Any] = {}
    hint: bool = False  # such as the file's name: not of its content, but it may hold a name

    @model_validator(mode="after")
    def _check_spans(self) -> Self:
        if not all(0 <= e.start < e.end <= len(self.text) for e in self.entities + self.nested):
            raise ValueError("a span lies outside the text")
        return self

    def document(self) -> Document:
        return Document(
            self.text, self.id, self.entities, meta=self.meta, nested=self.nested, pages=self.pages
        )


class File(Upload):
    """Its data is sent only to have it masked."""

    texts: list[Text]


class Decision(BaseModel):
    status: Status
    label: Label | None = None  # None leaves each span its own
    places: list[Place] = []  # the spans that it is about
    onward: int | None = None  # from this key on, it holds for the same names in later texts
    selection: Place | None = None  # a new span
    phrase: Annotated[str, StringConstraints(pattern=r"\S")] | None = None  # new, wherever it is

    @model_validator(mode="after")
    def _check_addition(self) -> Self:
        if (self.selection or self.phrase) and not (self.label and self.status == "masked"):
            raise ValueError("a new span is masked, and has a label")
        return self


class Review(BaseModel):
    files: list[File]
    decisions: list[Decision] = []
    unticked: set[str] = set()  # labels to leave in the text
    least: float = Field(0, description="The confidence below which a find is no name.")
    numbered: bool = True

    @property
    def texts(self) -> list[Text]:
        return [text for file in self.files for text in file.texts]
