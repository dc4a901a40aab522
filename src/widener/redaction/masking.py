"""One document's entities replaced by stand-ins, and every other character left as it is."""

from collections.abc import Collection

from widener.document import Document
from widener.documents.edits import apply
from widener.errors import InputError, warn
from widener.labels import LABELS, TREE
from widener.names.grouping import group
from widener.redaction.masks import Mask, disjoint
from widener.redaction.policy import Policy
from widener.redaction.stand_ins.key import Key, stand_in
from widener.redaction.stand_ins.numbering import Numbering, with_masks


def redact(
    document: Document, labels: Collection[str] | None = None, *, numbered: bool = False
) -> str:
    """A document's text with a stand-in, such as `[PER]`, for each of its own entities.

    Args:
        document: A tagged document.
        labels: The labels to mask. The default is all of them.
        numbered: Whether each name gets a number of its own, as in `[PER-1]`.
    """
    if document.entities is None:
        raise InputError(f"{document.place}: there are no entities to redact. Tag it first.")
    labels = [labels] if isinstance(labels, str) else labels
    entities = document.spans
    possible = {*(document.labels or LABELS), *(entity.label for entity in entities)}
    if unknown := set(labels or ()) - {kind for one in possible for kind in TREE.lineage(one)}:
        warn(
            f"nothing has the label {', '.join(sorted(unknown))}. "
            f"Choose from {', '.join(sorted(possible))}."
        )
    masks = disjoint(
        (Mask.over(e) for e in entities if Policy("all", labels=labels).chooses(e.label)),
        document.text,
    )
    stand_ins = [stand_in(mask.label) for mask in masks]
    if numbered:
        numbering, (names,) = Numbering(Key()), group([with_masks(document.text, masks)])
        stand_ins = [
            stand_in(mask.label, numbering.entry(mask._replace(name=name)).number)
            for mask, name in zip(masks, names, strict=True)
        ]
    edits = ((mask.start, mask.end, new) for mask, new in zip(masks, stand_ins, strict=True))
    return apply(document.text, edits)
