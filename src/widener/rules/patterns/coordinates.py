"""A latitude and longitude, in decimals or in degrees, minutes and seconds."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.shapes import GAP, WIDE_GAP, shape

_SIGN = r"[+\-\u2212]?"
_LATITUDE, _LONGITUDE = r"[0-8]?\d", r"(?:1[0-7]\d|0?\d?\d)"
_DEGREE = r" ?[\u00b0\u00ba]"
_FINER = (
    rf"(?:\.\d{{2,15}}(?:{_DEGREE})?|{_DEGREE} ?\d\d?(?:\.\d{{1,6}})? ?['\u2019\u2032]"
    r"(?: ?\d\d?(?:\.\d{1,6})? ?(?:[\"\u201d\u2033]|''))?)"
)
_THEN = rf"(?: ?[,;/]{WIDE_GAP}?|{GAP})"
_FORMS = [
    rf"{_LATITUDE}{_FINER} ?[NS]{_THEN}?{_LONGITUDE}{_FINER} ?[EW]\b",
    rf"[NS] ?{_LATITUDE}{_FINER}{_THEN}[EW] ?{_LONGITUDE}{_FINER}",
    # A bare pair must be precise, and no part of a longer row of figures or two fractions of 1.
    rf"(?<!\.\d{{1,15}},?[ \t]{{0,9}}{_SIGN})(?!{_SIGN}0\.\d{{1,15}}\W{{1,4}}0\.)"
    rf"{_SIGN}{_LATITUDE}\.\d{{4,15}}(?:{_DEGREE})?(?:,{WIDE_GAP}?| (?=[\-\u2212]))"
    rf"{_SIGN}{_LONGITUDE}\.\d{{4,15}}+(?:{_DEGREE})?(?!%|[, \t]{{1,9}}-?\d{{1,3}}\.\d{{3}})",
]
_PAIR = shape(rf"(?=[\dNS+\-\u2212])(?<![\w.\p{{Sc}}])(?:{'|'.join(_FORMS)})")
_NAMED = shape(
    r"(?=[lL])(?<!\p{L})(?i:lat|latitude|lon|lng|long|longitude)[\"']?[ :=]{1,4}[\"']?"
    rf"(?P<value>{_SIGN}{_LONGITUDE}\.\d{{3,15}})\b"
)


def find_coordinates(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _PAIR.finditer(text))
    yield from (match.span("value") for match in _NAMED.finditer(text))
