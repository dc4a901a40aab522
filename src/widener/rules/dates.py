"""Dates in figures, or with an English month. A year alone and "last Tuesday" are not dates."""

from calendar import monthrange
from collections.abc import Iterator

import regex

from widener.document import Span
from widener.rules.shapes import DASH, GAP, WORD, any_of, shape

_MONTHS = "january february march april may june july august september october november december"
_NUMBERS = {name[:3]: i for i, name in enumerate(_MONTHS.split(), 1)}
_MONTH = rf"(?P<name>(?i:{any_of(_MONTHS)}\b|(?:sept|{any_of(' '.join(_NUMBERS))})\b))"
_DAY = r"(?P<day>[0-3]?[0-9])(?P<th>(?i:st|nd|rd|th))?"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])[0-9]{2})"
_ANY_YEAR = rf"(?:{_YEAR}|(?P<short>[0-9]{{2}}))"
_THEN_YEAR = rf"(?:\.?(?:,?{GAP}|,| , ){_YEAR})"
_TIME = r"(?:T[0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,9})?)?(?:Z|[+\-][0-9]{2}:?[0-9]{2})?)?"
_BY = rf"(?P<by>[./]|{DASH})"
_FORMS = [
    rf"{_YEAR}{_BY}(?P<month>[01]?[0-9])(?P=by)(?P<day>[0-3]?[0-9]){_TIME}",
    rf"(?P<either>[0-3]?[0-9]){_BY}(?P<day>[0-3]?[0-9])(?P=by){_ANY_YEAR}",
    rf"{_DAY}{_BY}{_MONTH}(?P=by){_ANY_YEAR}",
    rf"(?:[0-3]?[0-9]{DASH})?{_DAY}\.?(?:{GAP}(?i:day{GAP})?(?i:of))?{GAP}{_MONTH}{_THEN_YEAR}?",
    rf"{_MONTH}\.?{GAP}(?:the{GAP})?{_DAY}(?:{DASH}[0-3]?[0-9])?{_THEN_YEAR}?",
    rf"{_MONTH}{_THEN_YEAR}",
]
_DATE = shape(
    rf"(?<!{WORD})(?=[0-9]|(?i:[jfmasond][aepuco]))(?<!\d[./:])(?:{'|'.join(_FORMS)})"
    rf"(?!{WORD}|%|[./:][0-9]|(?<=\s\d\d?),\d{{3}}\b)"
)


def find_dates(text: str) -> Iterator[Span]:
    return (match.span() for match in _DATE.finditer(text) if _is_date(match))


def _is_date(match: regex.Match[str]) -> bool:
    name, day, year = match["name"], int(match["day"] or 1), int(match["year"] or 2000)
    if name:
        verb = name in ("may", "march", "mar")  # "2 may be enough"
        if verb and not (match["day"] and (match["year"] or match["th"])):
            return False
        return _exists(year, _NUMBERS.get(name[:3].lower(), 0), day)
    if match["month"]:
        return _exists(year, int(match["month"]), day)
    if match["short"] and match["by"] != "/" and len(match[0]) < 8:  # a version or a score
        return False
    return _exists(year, int(match["either"]), day) or _exists(year, day, int(match["either"]))


def _exists(year: int, month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
