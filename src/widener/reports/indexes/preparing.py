"""Documents made ready for the index: their dates, their headers, and what their layout names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import regex

from widener.document import Document, Entity
from widener.documents.dates import file_date
from widener.documents.passages import is_reviewed
from widener.labels import EMAIL, PERSON, grouping_of, kind_of
from widener.names.mail.dates import when
from widener.names.mail.headers import Header, headers
from widener.redaction.finding.layout import FOUND_BY, by_layout

# Where Lotus Notes files someone, which names nothing: Odo Varnick/LON/QX@QX.
_DIRECTORY = regex.compile(r"(?:/[\w&-]++){0,4}@\w++(?![.-]\w)|(?:/[\w&-]++){2,4}")
_DATE_FIELDS = ("date", "sent", "published", "created", "created_at", "timestamp")


def prepared(documents: Iterable[Document]) -> Iterator[tuple[Document, list[Header], date | None]]:
    """An attachment, whose id goes on from its message's, has that message's date."""
    message, sent = "", None
    source, saved = None, None
    for document in documents:
        found = headers(document.text)
        day = (found[0].when.day if found and found[0].start == 0 else None) or _field(document)
        if sent and str(document.id).startswith(f"{message}/"):
            day = day or sent
        else:
            message, sent = str(document.id), day
        if not day and document.source:
            if document.source != source:
                source, saved = document.source, when(file_date(Path(document.source))).day
            day = saved
        yield document if is_reviewed(document) else _mended(document, found), found, day


def _field(document: Document) -> date | None:
    fields = {str(key).lower(): value for key, value in document.meta.items()}
    days = (when(str(fields[key])).day for key in _DATE_FIELDS if key in fields)
    return next(filter(None, days), None)


def _mended(document: Document, found: Sequence[Header]) -> Document:
    text, entities = document.text, document.entities or ()
    spans = (one.address for header in found for one in header.parties if one.address)
    shown = [Entity(*span, EMAIL, text[slice(*span)], found_by=FOUND_BY) for span in spans]
    shown += by_layout(text, entities)
    if not (shown or found):
        return document
    taken = bytearray(len(text))

    def take(candidates: Iterable[Entity]) -> Iterator[Entity]:
        for one in candidates:
            if not any(taken[one.start : one.end]):
                taken[one.start : one.end] = b"\1" * (one.end - one.start)
                yield one

    kept = [*take(one for one in entities if one.found_by == "term"), *take(shown)]
    kept += take(one for one in entities if one.score is None)
    for person in (one for one in (*shown, *entities) if found and kind_of(one.label) == PERSON):
        if path := _DIRECTORY.match(text, person.end):
            taken[path.start() : path.end()] = b"\1" * len(path[0])
    kept += take(one for one in entities if grouping_of(one.label) == "values")
    for start, end in (header.stamp for header in found if header.when.day):  # Mon is no place
        taken[start:end] = b"\1" * (end - start)
    kept += take(entities)
    return replace(document, entities=tuple(sorted(kept, key=lambda one: one.start)))
