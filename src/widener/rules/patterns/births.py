"""Dates and years of birth. After a word that says so, looser forms are dates too."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.patterns.dates import date_end
from widener.rules.shapes import DASH, END, WIDE_GAP, WORD, any_of, shape

_OF = r"[\s_\-]{0,22}"
_CUE = shape(
    rf"(?=[bBdDyY])(?<!\p{{L}})(?:(?i:born|d\.? ?o\.? ?b|d/o/b|yob|birth{_OF}(?:date|day|year)s?"
    rf"|(?:date|year)s?{_OF}of{_OF}birth)(?![\p{{L}}\d])"
    r"|(?<=\(|, |\p{Lu}\p{L}{1,30} )b\.(?= ?\d))"  # at a line's start, "b." numbers an item
)
_LINKS = any_of(
    "on in is was as the about around circa c ca either early late respectively given recorded "
    "listed shown stated reads should be actually prematurely here there at home of "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_MARKS = r"(?:(?<=\b(?i:\w|ca|dob))\.)?[\s,:=|*_\"'(\[\-\u2013\u2014]{0,44}+"
_NAME = r"\p{Lu}[\p{L}.'\u2019\-]{0,24}+"
_LEAD = shape(  # each place where the date may start is a `stop`
    rf"(?: ?\([DdMmYy/.\- ]{{6,14}}\))?{_MARKS}(?P<stop>)"
    rf"(?:(?:(?i:{_LINKS})\b|(?<=\b(?:in|at|of|to|for)\s{{1,22}})(?:{_NAME},?\s{{1,22}}+){{1,5}}"
    rf"(?=(?:on|in|is)\b)|(?:to|for)\b(?=\s\p{{Lu}})){_MARKS}(?P<stop>)){{0,5}}"
)
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_TWO = r"(?:0[1-9]|[12]\d|3[01])"
_YEAR = r"(?:1[5-9]|20)\d\d"
_BY = rf"(?: ?(?:[./\\]|{DASH}) ?|{WIDE_GAP})"
_LOOSE = shape(
    rf"(?:{_DAY}{_BY}{_DAY}{_BY}(?:{_YEAR}|\d\d)|{_YEAR}{_BY}{_DAY}{_BY}{_DAY}"
    rf"|{_TWO}{_TWO}(?:{_YEAR}|\d\d)|(?:{_YEAR}|\d\d){_TWO}{_TWO}|{_DAY}[/\-]{_YEAR}"
    rf"|{_YEAR}(?:(?:/|{DASH})\d\d)?|['\u2018\u2019]\d\d){END}(?!/\d| ?(?:g|grams)\b)"
)
_SHORT_YEAR = shape(
    rf"(?<!\d{{4}}|\D\d\d?\D{{1,12}}\d\d),?{WIDE_GAP}\d\d(?!{WORD}|[.:,]\d| ?[ap]m)"
)
_AND = shape(r"(?:,?\s{1,22}+(?:and|or)|,)\s{1,22}+(?:(?:in|on)\s{1,22}+)?")
# "born in 1961 and 1964", but not "born in 1961 and in 1980 moved away"
_LIST_GOES_ON = shape(r"\s{0,22}+(?:[.,;)]|$|(?:and|or|respectively)\b)")


def find_births(text: str) -> Iterator[Span]:
    for cue in _CUE.finditer(text):
        lead = _LEAD.match(text, cue.end())
        for start in lead.starts("stop") if lead else ():
            if text[start - 1] == "'" and _LOOSE.match(text, start - 1):  # born in '84
                start -= 1
            if end := _end(text, start):
                yield start, end
                yield from _others(text, end)
                break


def _end(text: str, start: int) -> int:
    loose = _LOOSE.match(text, start)
    end = date_end(text, start)
    if end and (year := _SHORT_YEAR.match(text, end)):
        end = year.end()
    return max(end, loose.end() if loose else 0)


def _others(text: str, end: int) -> Iterator[Span]:
    while (link := _AND.match(text, end)) and (end := _end(text, link.end())):
        if not _LIST_GOES_ON.match(text, end):
            return
        yield link.end(), end
