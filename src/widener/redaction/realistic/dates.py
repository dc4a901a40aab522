"""Dates all move back by the same number of weeks, so intervals and days of the week hold."""

import calendar
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

import regex

from widener.redaction.realistic.drawing import Draws, Name, cased

_MONTHS = "january february march april may june july august september october november december"
_NAMES = _MONTHS.split()
_NUMBERS = {form: n for n, name in enumerate(_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
_DAY, _MONTH, _YEAR = (
    r"(?P<d>\d\d?)(?P<th>st|nd|rd|th)?",
    r"(?P<name>\L<months>)\.?",
    r"(?P<y>\d{4})",
)
_TIME = r"(?:T|,? |,? at )\d\d?:\d\d(?::[\d.]+)?(?: ?[ap]m)?(?: ?(?:Z|[-+]\d\d:?\d\d))?"
_FORMS = [
    regex.compile(
        r"(?i)(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?(?:the )?"
        rf"(?:{form})(?:{_TIME})?",
        ignore_unused=True,
        months=_NUMBERS,
    )
    for form in (
        rf"{_YEAR}[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        r"(?P<a>\d\d?)[-/. ](?P<b>\d\d?)[-/. ](?P<y>\d{4}|\d\d)",
        rf"{_DAY}(?: day)?(?: of)?[- /]?{_MONTH}(?:,?[- /]?(?P<y>\d{{4}}|\d\d(?!:)))?",
        rf"{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?",
        rf"{_MONTH},?(?: of)? {_YEAR}",
        r"(?P<y>(?:1[6-9]|20)\d\d)",
    )
]
# One to three years, and never nearly a whole number of them, so that a birthday moves too.
_WEEKS = [n for n in range(53, 157) if 8 <= n % 52 <= 44]


class Date:
    def __init__(self, draws: Draws, texts: Iterable[str]) -> None:
        """`texts` are the case's dates, which say how to read 3/5/2024, and a day with no year."""
        self._shift = timedelta(weeks=-draws.chance("dates").choice(_WEEKS))
        parts = [found.groupdict() for found in map(_parsed, texts) if found]
        n_day_first, n_month_first = (sum(int(p.get(at) or 0) > 12 for p in parts) for at in "ab")
        years = Counter(p["y"] for p in parts if len(p["y"] or "") == 4)
        chosen = draws.inventions.chosen  # a later run must read them as this one did
        order = "month" if n_month_first > n_day_first else "day"
        is_told = n_month_first or n_day_first
        self._order = (
            chosen.setdefault("date order", order) if is_told else chosen.get("date order", order)
        )
        self._year = int(max(years, key=years.__getitem__, default=2000))

    def stand_in(self, text: str, name: Name) -> str | None:
        if not (found := _parsed(text)):
            return None
        said = {part: value for part, value in found.groupdict().items() if value}
        groups = {part: part for part in said}
        if "a" in said:
            is_day_first = int(said["a"]) > 12 or (self._order == "day" and int(said["b"]) <= 12)
            groups |= dict(zip("ab", "dm" if is_day_first else "md", strict=True))
        own = {groups[part]: value for part, value in said.items()}
        with suppress(ValueError, OverflowError):  # there is no such day
            new = _spelt(self._meant(own) + self._shift, own)
            for part in sorted(said, key=found.start, reverse=True):
                text = text[: found.start(part)] + new[groups[part]] + text[found.end(part) :]
            return text
        return None

    def _meant(self, said: dict[str, str]) -> date:
        """The middle of a month or year that is given alone."""
        year = int(said.get("y", self._year))
        month = _NUMBERS[said["name"].lower()] if "name" in said else int(said.get("m", 7))
        if len(said.get("y", "")) == 2:
            year += 2000
        while "y" not in said and (month, said["d"]) == (2, "29") and not calendar.isleap(year):
            year -= 1
        return date(year, month, int(said.get("d", 15)))


def _parsed(text: str) -> regex.Match[str] | None:
    return next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)


def _spelt(day: date, like: dict[str, str]) -> dict[str, str]:
    figures = [like[part] for part in "dm" if part in like]
    is_padded = any(one[0] == "0" for one in figures) or (
        "m" in like and min(map(len, figures)) == 2
    )
    month, said = _NAMES[day.month - 1], like.get("name", "")
    ending = "th" if 11 <= day.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    return {
        "y": f"{day.year:04}"[-len(like.get("y", "")) :],
        "m": str(day.month).zfill(1 + is_padded),
        "d": str(day.day).zfill(1 + is_padded),
        "th": cased(ending, like.get("th", "")),
        "name": cased((month if said.lower() in _NAMES else month[:3]).title(), said),
    }
