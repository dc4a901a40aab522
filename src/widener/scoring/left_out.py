"""The gold spans that no figure counts: why, and how to say so."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from operator import attrgetter

from widener.document import Document, Entity

_REASONS = {
    "nested": "inside an entity",
    "overlapping": "across an entity's edge",
    "second_label": "with a second label for an entity",
    "repeated": "repeating an entity",
    "illegal": "with illegal tags",
    "ignored": "with an ignored label",
}
ASKED_FOR = {"illegal", "ignored"}


def why_nested(document: Document, span: Entity) -> str:
    entities = document.entities or ()
    before = bisect_right(entities, span.start, key=attrgetter("start"))
    if not before or (outer := entities[before - 1]).end < span.end:
        return "overlapping"
    return "second_label" if (outer.start, outer.end) == (span.start, span.end) else "nested"


def left_out_note(left_out: Mapping[str, int], n_scored: int) -> Iterator[str]:
    if n := sum(left_out.values()):
        kinds = (f"{left_out[key]:,} {why}" for key, why in _REASONS.items() if key in left_out)
        share = f"{n:,} of {n + n_scored:,}"
        yield f"Gold spans left out of these figures: {share} ({', '.join(kinds)})."
