"""Character spans from annotation tools, checked against the text that they point into."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from widener.align import layers
from widener.document import Document, Entity, Span, trim
from widener.errors import InputError, quote
from widener.files.options import Offsets
from widener.formats.format import Note

# Ways of counting other than ours: what counts differently, and by how many more.
_UTF16 = ("UTF-16 units", "[\U00010000-\U0010ffff]", 1)
_CRLF_AS_ONE = ("CRLF as one", "\r\n", -1)
_LF_AS_TWO = ("line ends as two", "(?<!\r)\n", 1)
_BOM = ("the byte-order mark", r"\A", 1)
_Quirk = tuple[str, str, int]
_UNITS: dict[str, list[_Quirk | None]] = {
    "auto": [None, _UTF16],
    "code-points": [None],
    "utf-16": [_UTF16],
}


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
    placed, notes = _placed(place, text, spans, offsets, exact, bom)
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


def _placed(
    place: str, text: str, spans: Sequence[Entity], offsets: Offsets, exact: bool, bom: bool
) -> tuple[list[Span], list[str]]:
    given = [(span.start, span.end) for span in spans]
    quoted = any(span.text for span in spans)
    misfit = _first_misfit(text, spans, given)
    if misfit is None and offsets != "utf-16" and (quoted or exact or offsets == "code-points"):
        return given, []

    units = _UNITS[offsets]
    # Only a quotation can show that the text has lost carriage returns since it was annotated.
    line_ends = [None, _CRLF_AS_ONE, _LF_AS_TWO] if quoted else [None, _CRLF_AS_ONE]
    fitting: dict[tuple[Span, ...], list[_Quirk]] = {}
    for combination in product(units, line_ends, [None, _BOM] if bom else [None]):
        quirks = [quirk for quirk in combination if quirk]
        convert = _converter(text, quirks)
        moved = tuple((convert(start), convert(end)) for start, end in given)
        if _first_misfit(text, spans, moved) is None:
            fitting.setdefault(moved, quirks)
    if not fitting or (exact and not quoted and misfit):
        span = misfit or spans[0]
        found = f"holds {quote(text[span.start : span.end])}, not {quote(span.text)}"
        if not 0 <= span.start < span.end <= len(text):
            found = f"does not lie in the text's {len(text)} characters"
        raise InputError(
            f"{place}: the span {span.start} to {span.end} {found}. Correct its offsets."
        )
    if len(fitting) > 1:
        fitting = {
            moved: quirks
            for moved, quirks in fitting.items()
            if all(_on_words(text, *s) for s in moved)
        }
    if len(fitting) != 1:
        raise InputError(
            f"{place}: "
            "tools count this text's emoji or line ends differently, and the spans do not show "
            "which way these were counted. Say so with --offsets code-points or utf-16."
        )
    ((moved, quirks),) = fitting.items()
    counted = " and ".join(quirk[0] for quirk in quirks)
    return list(moved), [f"records repaired, whose offsets counted {counted}"] if quirks else []


def _converter(text: str, quirks: Sequence[_Quirk]) -> Callable[[int], int]:
    """From an offset counted with these quirks to one in code points."""
    marks = sorted(
        (match.end(), more) for _, pattern, more in quirks for match in re.finditer(pattern, text)
    )
    theirs, shifts = [], [0]
    for end, more in marks:
        shifts.append(shifts[-1] + more)
        theirs.append(end + shifts[-1])
    return lambda offset: offset - shifts[bisect_left(theirs, offset + 1)]


def _first_misfit(text: str, spans: Sequence[Entity], places: Sequence[Span]) -> Entity | None:
    for span, (start, end) in zip(spans, places, strict=True):
        if not 0 <= start < end <= len(text):
            return span
        if (
            span.text
            and span.text != text[start:end]
            and _loose(span.text) != _loose(text[start:end])
        ):
            return span
    return None


def _loose(quotation: str) -> str:
    # Tools quote a line end as a space, or as a backslash and an n.
    return re.sub(r"(?:\s|\\n)+", " ", quotation).strip()


def _on_words(text: str, start: int, end: int) -> bool:
    inside = any(i > 0 and i < len(text) and text[i - 1 : i + 1].isalnum() for i in (start, end))
    return not inside and trim(text, start, end) == (start, end)
