"""Dates in figures, or with an English month. A year alone and "last Tuesday" are not dates."""

from calendar import monthrange
from collections.abc import Iterator

import regex

from widener.document import Span
from widener.rules.shapes import DASH, WIDE_GAP, WORD, any_of, shape

_MONTHS = "january february march april may june july august september october november december"
_NUMBERS = {name[:3]: i for i, name in enumerate(_MONTHS.split(), 1)}
_MONTH_NAMES = any_of(f"{_MONTHS} sept {' '.join(_NUMBERS)}")
_MONTH = rf"(?P<name>(?i:{_MONTH_NAMES})\b)"
_DAY = r"(?P<day>[0-3]?[0-9])(?P<th>(?i:st|nd|rd|th))?"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])[0-9]{2})"
_ANY_YEAR = rf"(?:{_YEAR}|(?P<short>[0-9]{{2}}))"
_TO_YEAR = rf"\.?(?: ?,{WIDE_GAP}?|{WIDE_GAP})"
_THEN_YEAR = rf"(?:{_TO_YEAR}(?:{_YEAR}|['\u2018\u2019][0-9]{{2}}))"
# "21 Oct 09" has a year, but not "on 21 Oct 12 people came" or "21 Oct 10 am".
_THEN_SHORT_YEAR = (
    r"\.? (?:0[0-9]|[0-9]{2}(?! ?[\p{L}\d\-]| ?\.\d)|[0-9]{2}(?= (?:at|and|in|by|for)\b))"
    r"(?! ?[ap]\.?m\b)"
)
_TIME = r"(?:T[0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,9})?)?(?:Z|[+\-][0-9]{2}:?[0-9]{2})?)?"
_BY = rf"(?P<by> ?/ ?|\.|\\{{1,2}}|{DASH})"
_FORMS = [
    rf"{_YEAR}{_BY}(?P<month>[01]?[0-9])(?P=by)(?P<day>[0-3]?[0-9]){_TIME}",
    rf"(?P<either>[0-3]?[0-9]){_BY}(?P<day>[0-3]?[0-9])(?P=by){_ANY_YEAR}",
    rf"(?P<either>[0-3]?[0-9])(?P<by>\. | {DASH} )(?P<day>[0-3]?[0-9])(?P=by){_YEAR}",
    rf"(?:{_DAY}{_BY}{_MONTH}|{_MONTH}{_BY}{_DAY})(?P=by){_ANY_YEAR}",
    rf"{_YEAR}{_BY}{_MONTH}(?P=by){_DAY}",
    rf"{_DAY}(?P<name>(?i:{_MONTH_NAMES})){_ANY_YEAR}",
    rf"(?:[0-3]?[0-9]{DASH})?{_DAY}\.?(?:{WIDE_GAP}(?i:day{WIDE_GAP})?(?i:of))?{WIDE_GAP}{_MONTH}"
    rf"(?:{_THEN_YEAR}|{_THEN_SHORT_YEAR})?",
    rf"{_MONTH}\.?{WIDE_GAP}(?:the{WIDE_GAP})?{_DAY}(?:{DASH}[0-3]?[0-9])?{_THEN_YEAR}?",
    rf"{_MONTH}{_THEN_YEAR}",
]
_DATE = shape(
    rf"(?<!{WORD})(?=[0-9]|(?i:[jfmasond][aepuco]))(?<!\d[./:])(?:{'|'.join(_FORMS)})"
    rf"(?!{WORD}|%|[./:][0-9]|(?<=\s\d\d?),\d{{3}}\b)"
)


def find_dates(text: str) -> Iterator[Span]:
    return (match.span() for match in _DATE.finditer(text) if _is_date(match))


def date_end(text: str, start: int) -> int:
    """The end of what has a date's form here, whether or not the day exists; or 0."""
    match = _DATE.match(text, start)
    return match.end() if match else 0


def _is_date(match: regex.Match[str]) -> bool:
    name, day, year = match["name"], int(match["day"] or 1), int(match["year"] or 2000)
    if name:
        verb = name in ("may", "march", "mar")  # "2 may be enough"
        if verb and not (match["day"] and (match["year"] or match["th"])):
            return False
        return _exists(year, _NUMBERS.get(name[:3].lower(), 0), day)
    if match["month"]:
        return _exists(year, int(match["month"]), day)
    if match["short"] and " " in match[0] and len(match[0]) < 12:  # "1 / 2 / 10" is a list
        return False
    if match["short"] and match["by"] not in "/\\" and len(match[0]) < 8:  # a version or a score
        return False
    return _exists(year, int(match["either"]), day) or _exists(year, day, int(match["either"]))


def _exists(year: int, month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
