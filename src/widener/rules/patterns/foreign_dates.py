"""Dates that are written out in another language than English, with dateparser's words for it."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import regex

from widener.document import Span
from widener.rules.shapes import DASH, WIDE_GAP, WORD, before, shape

_MONTHS = "january february march april may june july august september october november december"
_LISTED_AS = {"no": "nb"}
_LONG = 7  # letters, for a month with an ending to be no other word

# Chinese, Japanese and Korean count their months.
_COUNT = r"(?:\d{1,2}|[一二三四五六七八九十廿卅]{1,3})"
_COUNTED_YEAR = r"(?:\d{2,4}|[〇○零一二三四五六七八九]{4}) ?[年년] ?"  # noqa: RUF001
_COUNTED = (
    rf"(?:{_COUNTED_YEAR})?{_COUNT} ?[月월] ?{_COUNT} ?[日号號일]|{_COUNTED_YEAR}{_COUNT} ?[月월]"
)
_DAY = r"(?:0?[1-9]|[12]\d|3[01])(?!\d)"
_ORDINAL = r"(?:\.?[º°ª]|\.|[:\-]?\p{Ll}{1,4}\b)?"  # 1.º, 3., 1er, 3:e
_YEAR = r"(?:1[5-9]|2[015])\d\d(?!\d)"  # Thailand's are past 2500
_BORN = (
    r"\b(?:nacid[oa]|nacimiento|nació|nascid[oa]|nascimento|nasceu|nat[oa]|nascita|née?|naissance"
    r"|geboren|geb\.|geburts(?:datum|tag)|geboortedatum|född|født|f[öø]dsel\w{1,8}|synty\w{1,8}"
    r"|urodz\w{1,6}|ur\.|родил\w{2,3}|рождения)(?!\w)|出生|生于|生於|生日|生年月日"
)
_BORN_BEFORE = shape(rf"(?ri)(?:{_BORN})[^\d.;。，]{{0,30}}")  # noqa: RUF001
_BORN_AFTER = shape(r"(?i) ?(?:出生|生まれ|생|geboren\b|рождения\b)")


def has_dates(language: str) -> bool:
    from dateparser.data import language_order

    return _LISTED_AS.get(language, language) in language_order


def find_dates(text: str, language: str) -> Iterator[Span]:
    return (match.span() for match in _dates(language).finditer(text))


def find_births(text: str, language: str) -> Iterator[Span]:
    """Also those in figures, since only the word beside them is foreign."""
    from widener.rules.patterns import dates

    for start, end in (*find_dates(text, language), *dates.find_dates(text)):
        if before(_BORN_BEFORE, text, start) or _BORN_AFTER.match(text, end):
            yield start, end


@cache
def _dates(language: str) -> regex.Pattern[str]:
    from dateparser.languages.loader import default_loader

    forms = [_COUNTED]
    if has_dates(language):
        forms += _forms(default_loader.get_locale(_LISTED_AS.get(language, language)).info)
    return shape(rf"(?i)(?<!{WORD}|\d[.,/:])(?:{'|'.join(forms)})(?!{WORD}|%|[.,/:]\d)")


def _forms(words: dict[str, Any]) -> list[str]:
    """Without a year, a short form such as "mar" or "set" is likelier to be another word."""
    months = [[one.lower() for one in words[month]] for month in _MONTHS.split()]
    names = {name for own in months for name in own}
    full = {name for own in months for name in own if name[3:] or name == max(own, key=len)}
    whole = rf"(?:{_inflected(one for one in full if len(one) >= _LONG)}|{_any(full)})(?!{WORD})"
    month = rf"(?:{_inflected(one for one in full if one[3:])}|{_any(names)})(?!{WORD})"

    links = [one for one in words["skip"] if one.isalpha()]
    unit = rf"(?:{_any(words['year'] + words['day'])}|{_inflected(words['day'][1:2])})"
    gap = rf"(?:{WIDE_GAP}|{DASH}|/)"
    to = rf"\.?,?{gap}(?:(?:{_any(links)}|{unit})\.?{WIDE_GAP}){{0,2}}"
    day = rf"(?:{_DAY}\.?(?:{DASH}| \p{{L}}{{1,3}} ))?{_DAY}{_ORDINAL}"  # del 3 al 5 de julio
    of = rf"{WIDE_GAP}\p{{L}}{{1,3}}['\u2019]?{WIDE_GAP}"  # a link that dateparser may lack
    forms = [
        rf"{day}(?:{to}(?:d['\u2019])?|(?<=\.))(?:{month}{to}{_YEAR}|{whole})",
        rf"{day}{of}{whole}(?:{to}|{of}){_YEAR}",
        rf"{month}(?:{WIDE_GAP}{day})?{to}{_YEAR}",
        rf"{whole}{WIDE_GAP}{_DAY}\.{WIDE_GAP}{unit}",  # maaliskuun 3. päivänä
        rf"(?>{_YEAR}{to}(?:{month}\.?{WIDE_GAP}{day}|{whole}))(?!{to}{_YEAR})",
    ]
    return [*forms, rf"{whole}{WIDE_GAP}{day}"] if words.get("date_order") == "YMD" else forms


def _inflected(names: Iterable[str]) -> str:
    """Finnish and Russian have more endings than any list, and one may replace the last letter."""
    return rf"{_any(name[:-1] for name in names)}\p{{L}}{{1,4}}"


def _any(words: Iterable[str]) -> str:
    longest_first = sorted(set(words) - {""}, key=lambda one: (-len(one), one))
    return f"(?:{'|'.join(map(regex.escape, longest_first)) or '(?!)'})"
