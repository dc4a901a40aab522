"""How a tool counted a text's characters, told from the spans that it gave."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import regex

from widener.document import Entity, Span, trim
from widener.errors import InputError, quote
from widener.files.options import Offsets


class _Quirk(NamedTuple):
    """A way of counting other than ours."""

    name: str
    pattern: str  # what counts differently
    counts_as: int


_UTF16 = _Quirk("UTF-16 units", "[\U00010000-\U0010ffff]", 2)
_GRAPHEMES = _Quirk("grapheme clusters", r"\X", 1)
_CRLF_AS_ONE = _Quirk("CRLF as one", "\r\n", 1)
_LF_AS_TWO = _Quirk("line ends as two", "(?<!\r)\n", 2)
_BOM = _Quirk("the byte-order mark", r"\A", 1)
_Way = tuple[_Quirk, ...]
_Placed = tuple[Span, ...]

_NAMED: dict[str, _Way] = {
    "code-points": (),
    "code-points-lf": (_CRLF_AS_ONE,),
    "utf-16-crlf": (_UTF16,),
    "utf-16-lf": (_UTF16, _CRLF_AS_ONE),
    "graphemes": (_GRAPHEMES,),
}
_UNITS: dict[str, list[_Way]] = {
    "auto": [(), (_UTF16,)],
    "code-points": [()],
    "utf-16": [(_UTF16,)],
}
_INSIDE_WORD = regex.compile(r"(?<=[\p{L}\p{N}\p{M}])[\p{L}\p{N}]|\p{M}")
_SPACE = regex.compile(r"(?:\s|\\n)++")  # tools quote a line end as a space, or as \ and n


def locate(
    place: str, text: str, spans: Sequence[Entity], offsets: Offsets, *, exact: bool, bom: bool
) -> tuple[_Placed, str]:
    """The spans in code points, and what they had counted instead, if that was a guess."""
    given = tuple((span.start, span.end) for span in spans)
    quoted = any(span.text for span in spans)
    misfit = _first_misfit(text, spans, given)
    sure = offsets == "code-points" or (offsets == "auto" and (quoted or exact))
    if not spans or (misfit is None and sure):
        return given, ""

    def fitting(ways: Iterable[_Way]) -> dict[_Placed, _Way]:
        found: dict[_Placed, _Way] = {}
        for way in ways:
            convert = _converter(text, way)
            moved = tuple((convert(start), convert(end)) for start, end in given)
            if _first_misfit(text, spans, moved) is None:
                found.setdefault(moved, way)
        return found

    def on_words(found: dict[_Placed, _Way]) -> dict[_Placed, _Way]:
        return {
            moved: way for moved, way in found.items() if all(_on_words(text, *s) for s in moved)
        }

    fits = fitting(_ways(offsets, quoted, bom))
    best = on_words(fits)
    if not best and offsets == "auto" and not text.isascii():  # rare, and so the last resort
        best = on_words(fitting([(_GRAPHEMES,)]))
    fits = best or fits
    if not fits or (exact and not quoted and misfit and offsets == "auto"):
        raise _misplaced(place, text, misfit or spans[0])
    if len(fits) > 1:
        raise _in_doubt(place, text, fits)
    ((moved, way),) = fits.items()
    guessed = moved != given and offsets in _UNITS
    return moved, " and ".join(quirk.name for quirk in way) if guessed else ""


def _ways(offsets: Offsets, quoted: bool, bom: bool) -> list[_Way]:
    if offsets not in _UNITS:
        return [_NAMED[offsets]]
    # Only a quotation can show that the text has lost carriage returns since it was annotated.
    line_ends: list[_Way] = [(), (_CRLF_AS_ONE,), *[(_LF_AS_TWO,)] * quoted]
    marks: list[_Way] = [(), *[(_BOM,)] * bom]
    return [a + b + c for a, b, c in product(_UNITS[offsets], line_ends, marks)]


_compiled = cache(regex.compile)


def _converter(text: str, way: _Way) -> Callable[[int], int]:
    """From an offset counted in this way to one in code points."""
    marks = sorted(
        (match.end(), more)
        for quirk in way
        for match in _compiled(quirk.pattern).finditer(text)
        if (more := quirk.counts_as - len(match[0]))
    )
    theirs, shifts = [], [0]
    for end, more in marks:
        shifts.append(shifts[-1] + more)
        theirs.append(end + shifts[-1])
    return lambda offset: offset - shifts[bisect_left(theirs, offset + 1)]


def _first_misfit(text: str, spans: Sequence[Entity], places: _Placed) -> Entity | None:
    for span, (start, end) in zip(spans, places, strict=True):
        if not 0 <= start < end <= len(text):
            return span
        if (
            span.text
            and span.text != (found := text[start:end])
            and _loose(span.text) != _loose(found)
        ):
            return span
    return None


def _loose(quotation: str) -> str:
    return _SPACE.sub(" ", quotation).strip()


def _on_words(text: str, start: int, end: int) -> bool:
    inside = any(_INSIDE_WORD.match(text, edge) for edge in (start, end))
    return not inside and trim(text, start, end) == (start, end)


def _misplaced(place: str, text: str, span: Entity) -> InputError:
    found = f"holds {quote(text[span.start : span.end])}, not {quote(span.text)}"
    if not span.text or not 0 <= span.start < span.end <= len(text):
        found = f"does not lie in the text's {len(text)} characters"
    return InputError(f"{place}: the span {span.start} to {span.end} {found}. Correct its offsets.")


def _in_doubt(place: str, text: str, fits: dict[_Placed, _Way]) -> InputError:
    names = {way: name for name, way in _NAMED.items()}
    if "\r\n" not in text:
        names[_UTF16,] = "utf-16"
    differing = next(spans for spans in zip(*fits, strict=True) if len(set(spans)) > 1)
    choices = ", or ".join(
        f"{names[way]} for {quote(text[start:end], 30)}"
        for way, (start, end) in zip(fits.values(), differing, strict=True)
        if way in names
    )
    return InputError(
        f"{place}: tools count this text's emoji or line ends differently, and the spans do not "
        f"show which way these were counted. Say so with --offsets {choices}."
    )
