"""Prodigy's examples."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TextIO

from widener.align import layers, tokens
from widener.document import Document, Entity
from widener.files.json_values import to_json
from widener.formats.records.jsonl import listed_spans
from widener.formats.records.record import Record
from widener.segment import Segmenter

_REFUSED = ("reject", "ignore")
_BINARY_VIEWS = ("ner", "spans")  # these show one suggestion, to accept or reject
_MANUAL_VIEWS = ("ner_manual", "spans_manual", "relations")
_MIXED_VIEWS = (None, "blocks", "review", "pages")  # these may be about anything


def is_example(fields: dict[str, Any]) -> bool:
    return fields.get("answer") in ("accept", *_REFUSED) or "_task_hash" in fields


def is_binary(fields: dict[str, Any]) -> bool:
    return _is_of_spans(fields) and (
        fields.get("_view_id") in _BINARY_VIEWS or fields.get("_is_binary") is True
    )


def _is_of_spans(fields: dict[str, Any]) -> bool:
    view = fields.get("_view_id")
    if view not in _MIXED_VIEWS:
        return view in _BINARY_VIEWS + _MANUAL_VIEWS
    classified = isinstance(fields.get("label"), str) or "options" in fields
    return "spans" in fields or ("tokens" in fields if view else not classified)


def accepted(spans: list[Any]) -> list[Any]:
    return [one for one in spans if not (isinstance(one, dict) and one.get("answer") in _REFUSED)]


def from_example(record: Record) -> Document | None:
    fields = record.fields
    if not _is_of_spans(fields):
        return record.not_understood(record.text())
    binary, answer = is_binary(fields), fields.pop("answer", None)
    if answer in _REFUSED:
        record.note("examples left out that were rejected or ignored in Prodigy")
        return None
    fields.pop("tokens", None)
    text, spans = record.text(), fields.pop("spans", None)
    if spans is None and not answer:
        return record.document(text, None)
    document = record.document(text, listed_spans(record, accepted(spans or [])), exact=True)
    return replace(document, partial=binary)


class BinaryAnswers:
    """A text comes up once for each suggestion, anywhere in the file, so these wait for its end."""

    def __init__(self) -> None:
        self._texts: dict[str, tuple[Document, dict[object, Entity]]] = {}

    def add(self, document: Document) -> None:
        _, spans = self._texts.setdefault(document.text, (document, {}))
        spans.update({(span.start, span.end, span.label): span for span in document.spans})

    def merged(self) -> Iterator[Document]:
        for document, spans in self._texts.values():
            entities, nested = layers(spans.values())
            yield replace(document, entities=entities, nested=nested) if spans else document


def write_prodigy(documents: Iterable[Document], file: TextIO, segmenter: Segmenter) -> None:
    for document in documents:
        example: dict[str, Any] = {"id": document.id, "text": document.text}
        if document.entities is not None:
            example |= _annotation(document, segmenter)
        if document.meta:
            example["meta"] = dict(document.meta)
        file.write(to_json(example) + "\n")


def _annotation(document: Document, segmenter: Segmenter) -> dict[str, Any]:
    # With tokens of its own, Prodigy would refuse a span that ends inside one of them.
    words = [
        {"text": document.text[start:end], "start": start, "end": end, "id": i, "ws": spaced}
        for i, (start, end, spaced) in enumerate(tokens(document, segmenter))
    ]
    firsts, lasts = ({word[edge]: word["id"] for word in words} for edge in ("start", "end"))
    spans = [
        {"start": span.start, "end": span.end, "label": span.label, "text": span.text}
        | {"token_start": firsts.get(span.start), "token_end": lasts.get(span.end)}
        for span in document.spans
    ]
    view = {"_view_id": "ner"} if document.partial else {}
    return {"tokens": words, "spans": spans, "answer": "accept"} | view
