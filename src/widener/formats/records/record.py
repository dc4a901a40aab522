"""One record of a JSON, Parquet or CSV file, and the parts that every dialect needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from widener.document import Document, Entity
from widener.errors import InputError, quote
from widener.files.findings import Facts, Note
from widener.files.source import Source
from widener.formats.records.spans import annotated

NOT_UNDERSTOOD = "records read as unannotated, as their annotation is not spans that widener knows"


@dataclass
class Record:
    """Fields are taken out as they are understood. Those left over travel on as `meta`."""

    source: Source
    fields: dict[str, Any]
    number: int  # of the record in its file
    line: int | None
    found: list[Note | Facts] = field(default_factory=list)

    @property
    def place(self) -> str:
        return (
            self.source.place(self.line) if self.line else f"{self.source.name}, row {self.number}"
        )

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def note(self, what: str) -> None:
        self.found.append(Note(what, self.place))

    def not_understood(self, text: str) -> Document:
        self.note(NOT_UNDERSTOOD)
        return self.document(text, None)

    def text(self, *defaults: str) -> str:
        asked = self.source.options.text_field
        wanted = [*defaults, asked or "text"]
        names = [
            n
            for w in wanted
            for n in (w, *self.fields)
            if n in self.fields and n.lower() == w.lower()
        ]
        if not names:
            raise self.error(
                f"no field {quote(wanted[-1])} among {quote(list(self.fields), 200)}. "
                "Name the text's with --text-field."
            )
        text = self.fields.pop(names[0])
        if text is None:
            self.note("records with a null text, read as empty")
        elif not isinstance(text, str):
            raise self.error(
                f"the field {quote(names[0])} holds {quote(text)}, not text. Check --text-field."
            )
        self.source.check_size(len(text or ""), self.line or self.number)
        return text or ""

    def span(self, start: Any, end: Any, label: Any, text: Any = None, **more: Any) -> Entity:
        start, end = _whole(start), _whole(end)
        if not (
            type(start) is int and type(end) is int and isinstance(label, str) and label.strip()
        ):
            raise self.error(
                f"{quote([start, end, label])} is not a start, an end and a label's name. "
                "Correct it."
            )
        if not isinstance(text, str | None) or not all(
            isinstance(v, (str if name == "found_by" else int | float) | None)
            for name, v in more.items()
        ):
            raise self.error(
                f"the span {start} to {end} has a text or score of the wrong type. Correct it."
            )
        return Entity(start, end, label.strip(), text or "", **more)

    def document(
        self, text: str, spans: Sequence[Entity] | None, *, exact: bool = False
    ) -> Document:
        document = Document(text)
        if spans is not None:
            offsets = self.source.options.offsets
            document, notes = annotated(document, spans, self.place, offsets, exact=exact)
            self.found += notes
        return self.finish(document)

    def finish(self, document: Document) -> Document:
        name = self.source.name
        return carrying(
            replace(document, source=name, line=self.line), self.fields, f"{name}#{self.number}"
        )


def _whole(value: Any) -> Any:
    """pandas writes 1 as 1.0 in a column that has a gap."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def carrying(document: Document, fields: dict[str, Any], default_id: str) -> Document:
    """The document with the id among these fields, and the others as its `meta`."""
    name = next((name for name in ("id", "ID", "Id") if name in fields), "id")
    usable = isinstance(_whole(fields.get(name)), str | int | None)
    given = _whole(fields.pop(name, None)) if usable else None
    if isinstance(meta := fields.get("meta"), dict):
        others = {key: value for key, value in fields.items() if key != "meta"}
        fields = others | meta if others.keys().isdisjoint(meta) else fields
    return replace(document, id=default_id if given in (None, "") else given, meta=fields)
