"""Character spans from annotation tools, checked against the text that they point into."""

from collections.abc import Sequence
from dataclasses import replace

from widener.align import layers
from widener.document import Document, Entity, trim
from widener.files.findings import Note
from widener.files.options import Offsets
from widener.formats.records.offsets import locate


def annotated(
    document: Document,
    spans: Sequence[Entity],
    place: str,
    offsets: Offsets,
    *,
    exact: bool = False,
    bom: bool = False,
) -> tuple[Document, list[Note]]:
    """The document with spans as a file gave them: `text` as it quoted them, or empty.

    `exact` says that the format counts code points, so that unquoted spans are beyond doubt.
    """
    text = document.text
    placed, counted = locate(place, text, spans, offsets, exact=exact, bom=bom)
    notes = [f"records repaired, whose offsets counted {counted}"] if counted else []
    found: dict[tuple[int, int, str], Entity] = {}
    for span, (start, end) in zip(spans, placed, strict=True):
        if (trimmed := trim(text, start, end)) != (start, end):
            start, end = trimmed
            notes.append(
                "spans trimmed of space at an end" if start < end else "blank spans left out"
            )
        if (start, end, span.label) in found:
            notes.append("repeated spans left out")
        elif start < end:
            found[start, end, span.label] = replace(
                span, start=start, end=end, text=text[start:end]
            )
    entities, nested = layers(found.values())
    return replace(document, entities=entities, nested=nested), [Note(n, place) for n in notes]
