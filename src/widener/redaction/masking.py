"""One document's entities replaced by stand-ins, and every other character left as it is."""

from collections.abc import Collection
from dataclasses import replace

from widener.document import Document
from widener.documents.edits import apply
from widener.errors import InputError, warn
from widener.names.grouping import group
from widener.redaction.key import Key, stand_in
from widener.redaction.numbering import Numbering, with_masks
from widener.redaction.spans import Mask, disjoint
from widener.rules import PATTERN_LABELS

_USUAL_LABELS = ("LOC", "MISC", "ORG", "PER", *PATTERN_LABELS)


def redact(
    document: Document, labels: Collection[str] | None = None, *, numbered: bool = False
) -> str:
    """The text with `[PER]`, or `[PER-1]`, for each entity of `labels` (default: all)."""
    if document.entities is None:
        raise InputError(f"{document.place}: there are no entities to redact. Tag it first.")
    labels = [labels] if isinstance(labels, str) else labels
    entities = document.spans
    possible = {*(document.labels or _USUAL_LABELS), *(entity.label for entity in entities)}
    if unknown := set(labels or ()) - possible:
        warn(
            f"nothing has the label {', '.join(sorted(unknown))}. "
            f"Choose from {', '.join(sorted(possible))}."
        )
    masks = disjoint(
        (Mask.over(e) for e in entities if labels is None or e.label in labels), document.text
    )
    stand_ins = [stand_in(mask.label) for mask in masks]
    if numbered:
        numbering, (names,) = Numbering(Key()), group([with_masks(document.text, masks)])
        stand_ins = [
            numbering.stand_in(replace(mask, name=name), document.text)
            for mask, name in zip(masks, names, strict=True)
        ]
    edits = ((mask.start, mask.end, new) for mask, new in zip(masks, stand_ins, strict=True))
    return apply(document.text, edits)
