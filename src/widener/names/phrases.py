"""Finds given phrases however they are typed: in any case, unaccented, wrapped or run together."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

import regex

from widener.names.words import fold as fold_case
from widener.segment.phrases import Matcher, Words

# Letters and digits are words apart, a capital opens one (OdoVarnick), and each ideograph is one.
_WORD = regex.compile(
    r"%[0-7][0-9A-Fa-f](*SKIP)(*FAIL)"  # the %20 of a URL parts words, and its %C3%A9 is a letter
    r"|([\p{Han}\p{Hiragana}\p{Katakana}]|\d++"
    r"|(?:\p{Lu}\p{M}*+)++(?:[\p{Ll}\p{M}]|%[89A-Fa-f][0-9A-Fa-f]|\p{Cf}++(?=\p{Ll}))*+"
    r"|(?:[\p{L}--\p{Lu}\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*+|%[89A-Fa-f][0-9A-Fa-f]"
    r"|(?<=\p{L})\p{Cf}++(?=\p{Ll}))++)",
    regex.VERSION1,
)
_PLAIN_WORD = re.compile(r"([a-z]+|[A-Z]+[a-z]*|[0-9]+)")  # the same for most texts, and faster
_WRAPPED = regex.compile(r"\p{Cf}*+|[-\u00ad\u2010][^\S\n]*+\r?\n[^\S\n]*+")
_APART = regex.compile(r"\n[^\S\n]*+\n|[\t\f\[\]!?;]")
_LONGEST_GAP = 80  # an indented line
_STRETCH = 50_000  # characters, whose words take some 3 MB


@lru_cache(maxsize=65536)
def fold(word: str) -> str:
    if word.isascii() and "%" not in word:
        return word.lower()
    return "".join(filter(str.isalnum, fold_case(unquote(word))))


def split(text: str) -> Words:
    if text.isascii() and "%" not in text:
        return Words(_PLAIN_WORD.split(text), str.lower)
    return Words(_WORD.split(text), fold)


def stretches(text: str) -> Iterator[tuple[int, Words]]:
    """A text's words, some pages at a time, each stretch with its start. No phrase spans two."""
    start = 0
    while cut := _APART.search(text, start + _STRETCH) if start + _STRETCH < len(text) else None:
        yield start, split(text[start : cut.start()])
        start = cut.start()
    yield start, split(text[start:])


def words_of(text: str) -> tuple[str, ...]:
    return tuple(filter(None, split(text).folded))


@lru_cache(maxsize=1 << 14)
def squeeze(phrase: str) -> str:
    """What all ways of typing it have in common."""
    return split(phrase).letters


class Hit(NamedTuple):
    start: int
    end: int
    phrase: str  # squeezed
    whole: bool  # False for part of a longer word, whose span this then is


def breaks_of(words: Sequence[str]) -> int:
    """A bit for each place in their letters where a space may stand."""
    return sum(1 << at for at in accumulate(map(len, words[:-1])))


class Phrases:
    def __init__(self, breaks: Mapping[str, int]) -> None:
        """Each phrase is squeezed, and has its `breaks_of`."""
        self._breaks, self._matcher = breaks, Matcher(breaks)

    @classmethod
    def of(cls, phrases: Iterable[str]) -> "Phrases":
        breaks: dict[str, int] = {}
        for words in filter(None, map(words_of, phrases)):
            phrase = "".join(words)
            breaks[phrase] = breaks.get(phrase, 0) | breaks_of(words)
        return cls(breaks)

    def find(self, text: str) -> Iterator[Hit]:
        """Every occurrence, overlapping or not."""
        for at, words in stretches(text) if self._breaks else ():
            yield from self.among(words, at)

    def among(self, words: Words, at: int) -> Iterator[Hit]:
        """Those in one stretch."""
        for phrase, first, last, whole in self._matcher.find(words) if self._breaks else ():
            if first == last or self._runs_on(phrase, words, first, last):
                start, end = words.span(first, last)
                yield Hit(at + start, at + end, phrase, whole)

    def _runs_on(self, phrase: str, words: Words, first: int, last: int) -> bool:
        """Whether it may run over the gaps between these words, so that "I ran" is not Iran."""
        at = 0
        for i in range(first, last):
            at += len(words.folded[i])
            word, gap = words.parts[2 * i + 1 : 2 * i + 3]
            may_break = self._breaks[phrase] >> at & 1 or phrase[at - 1 : at + 1].isdigit()
            if gap == " " and may_break:
                continue
            if not _WRAPPED.fullmatch(gap) and (not may_break or _parts(word, gap)):
                return False
        return True


def _parts(word: str, gap: str) -> bool:
    if len(gap) > _LONGEST_GAP or len(gap.split()) > 2 or len(gap.strip()) > 3:
        return True
    return bool(_APART.search(gap)) or (gap[0] == "." and gap[-1].isspace() and len(word) > 4)
