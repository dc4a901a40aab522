"""Number plates: today's British ones by their form, and others after a word that names them."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.shapes import END, GAP, START, shape

_BRITISH = shape(  # FY24 EPS is a financial year's
    rf"(?=[A-Y]{{2}}\d){START}(?![FC]Y\d\d)[A-HJ-PR-Y]{{2}}(?!0[01])\d\d"
    rf"(?! (?:AND|THE|FOR|PCR|USD|EUR|GBP)){GAP}?[A-HJ-PR-Z]{{3}}{END}"
)
_NAMED = shape(
    r"(?=[rRpPvV])\b(?i:reg|registration|plates?|vrm|vrn)\b"
    r"(?i:\W{1,3}(?:number|no|mark|is|was)\b){0,2}[\s.:#(]{1,24}+"
    rf"(?P<value>(?i:[a-z]{{2}}\d\d{GAP}?[a-z]{{3}})|[A-Z]\d{{1,3}}{GAP}?[A-Z]{{3}}"
    rf"|[A-Z]{{3}}{GAP}?\d{{1,4}}[A-Z]?|\d{{3,4}} [A-Z]{{3}}|\d[A-Z]{{3}}\d{{3}}){END}"
)


def find_plates(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _BRITISH.finditer(text))
    yield from (match.span("value") for match in _NAMED.finditer(text))
