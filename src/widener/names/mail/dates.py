"""The day and time of a message, as mail programs write them."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

import regex

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d\d(?!:))\b"
_DAY = regex.compile(
    r"(?i)\b(?:(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)(?!\d)"
    rf"|(?P<day>\d\d?)(?:st|nd|rd|th)?[ -]+{_MONTH},?[ -]+{_YEAR}"
    rf"|{_MONTH} +(?P<day>\d\d?)(?:st|nd|rd|th)?,? +{_YEAR}"
    rf"|(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}"
    rf"|(?P<first>\d\d?)/(?P<second>\d\d?)/{_YEAR})"
)
_TIME = regex.compile(r"(?i)(?<![\d:])\d\d?:(?P<minute>\d\d)(?::\d\d)?(?P<half>\s?[ap]m\b)?")
_LONGEST = 200


class When(NamedTuple):
    day: date | None = None  # where it was written, so in that time zone
    minute: int | None = None  # of the hour, which a reader in another time zone sees too


def when(text: str) -> When:
    """5/1/2024 is May if its clock has AM and PM, as America's has, and else it has no day."""
    text = " ".join(text[:_LONGEST].split())
    found, time = _DAY.search(text), _TIME.search(text)
    minute = int(time["minute"]) if time else None
    if not found:
        return When(None, minute)
    if found["first"]:
        month, day = int(found["first"]), int(found["second"])
        if month > len(_MONTHS):
            month, day = day, month
        elif day <= len(_MONTHS) and day != month and not (time and time["half"]):
            return When(None, minute)
    else:
        month = _MONTHS.index(found["name"].lower()) + 1 if found["name"] else int(found["month"])
        day = int(found["day"])
    year = int(found["year"])
    if len(found["year"]) == 2:
        year += 2000 if year < 70 else 1900
    with suppress(ValueError):
        return When(date(year, month, day), minute)
    return When(None, minute)
