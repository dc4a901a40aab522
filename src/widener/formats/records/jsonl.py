"""widener's own record: what `tag` writes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TextIO

from widener.document import Document, Entity, Sentence, Span
from widener.errors import quote
from widener.files.json_values import to_json
from widener.files.versions import check_format
from widener.formats.records.record import Record

FORMAT = 1
_MEASURES = ("score", "votes", "agreement", "found_by")


def to_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"format": FORMAT, "id": document.id, "text": document.text}
    if document.entities is not None:
        record["entities"] = [entity_record(entity) for entity in document.entities]
    if document.nested:
        record["nested"] = [entity_record(entity) for entity in document.nested]
    if document.partial:
        record["partial"] = True
    if document.pages is not None:
        record["pages"] = document.pages
    if document.sentences is not None:
        record["sentences"] = [sentence.words for sentence in document.sentences]
    if document.meta:
        record["meta"] = dict(document.meta)
    return record


def entity_record(entity: Entity) -> dict[str, Any]:
    values = (
        (name, getattr(entity, name)) for name in ("start", "end", "label", "text", *_MEASURES)
    )
    return {name: value for name, value in values if value is not None}


def write_jsonl(documents: Iterable[Document], file: TextIO) -> None:
    for document in documents:
        file.write(to_json(to_record(document)) + "\n")
        file.flush()


def is_ours(fields: dict[str, Any]) -> bool:
    """A user's own record may have a field named format too."""
    plain = fields.keys() <= {
        "format",
        "id",
        "text",
        "pages",
        "sentences",
        "meta",
        "nested",
        "partial",
    }
    return type(fields.get("format")) is int and (plain or "entities" in fields)


def from_record(record: Record) -> Document:
    fields = record.fields
    check_format(fields.pop("format"), FORMAT, "the record", record.error)
    text = record.text("text")
    entities, nested, partial, pages, sentences = (
        fields.pop(name, None) for name in ("entities", "nested", "partial", "pages", "sentences")
    )
    spans = [span_from(record, entity) for entity in (*(entities or ()), *(nested or ()))]
    return replace(
        record.document(text, None if entities is None and not spans else spans, exact=True),
        partial=partial is True,
        pages=None if pages is None else _pages(record, text, pages),
        sentences=None if sentences is None else _sentences(record, text, sentences),
    )


def _pages(record: Record, text: str, pages: list[list[int]]) -> tuple[Span, ...]:
    edges = [0, *(edge for page in pages for edge in page), len(text)]
    if not all(type(edge) is int for edge in edges) or edges != sorted(edges):
        raise record.error("the pages do not fit the text. Remove the field 'pages'.")
    return tuple((start, end) for start, end in pages)


def span_from(record: Record, entity: dict[str, Any]) -> Entity:
    start, end = (entity.get(name, entity.get(f"{name}_offset")) for name in ("start", "end"))
    measures = {name: entity.get(name) for name in _MEASURES}
    return record.span(start, end, entity.get("label"), entity.get("text"), **measures)


def listed_spans(record: Record, spans: Iterable[Any]) -> list[Entity]:
    """Spans as other tools list them: objects, or a start, an end and a label."""
    return [span_from(record, s) if isinstance(s, dict) else record.span(*s) for s in spans]


def _sentences(record: Record, text: str, sentences: list[list[list[int]]]) -> tuple[Sentence, ...]:
    reached = 0
    for words in sentences:
        for start, end in words:
            if (
                not (type(start) is type(end) is int and reached <= start < end <= len(text))
                or text[reached:start].strip()
            ):
                raise record.error(
                    f"the word {quote([start, end])} does not fit the text. "
                    "Remove the field 'sentences'."
                )
            reached = end
    if text[reached:].strip():
        raise record.error("the text goes on after its last word. Remove the field 'sentences'.")
    return tuple(
        Sentence(tuple((start, end) for start, end in words)) for words in sentences if words
    )
