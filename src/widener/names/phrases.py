"""Finds given phrases however they are typed: in any case, unaccented, wrapped or run together."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from urllib.parse import unquote

import regex

from widener.document import Span
from widener.names.words import fold as fold_case

# Letters and digits are words apart, a capital opens one (OdoVarnick), and each ideograph is one.
_WORD = regex.compile(
    r"%[0-7][0-9A-Fa-f](*SKIP)(*FAIL)"  # the %20 of a URL parts words, and its %C3%A9 is a letter
    r"|[\p{Han}\p{Hiragana}\p{Katakana}]|\d++"
    r"|(?:\p{Lu}\p{M}*+)++(?:[\p{Ll}\p{M}]|%[89A-Fa-f][0-9A-Fa-f]|\p{Cf}++(?=\p{Ll}))*+"
    r"|(?:[\p{L}--\p{Lu}\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*+|%[89A-Fa-f][0-9A-Fa-f]"
    r"|(?<=\p{L})\p{Cf}++(?=\p{Ll}))++",
    regex.VERSION1,
)
_WRAPPED = regex.compile(r"\p{Cf}*+|[-\u00ad\u2010][^\S\n]*+\r?\n[^\S\n]*+")
_APART = regex.compile(r"\n[^\S\n]*+\n|[\t\f\[\]!?;]")
_LONGEST_GAP = 80  # an indented line


@lru_cache(maxsize=65536)
def fold(word: str) -> str:
    if word.isascii() and "%" not in word:
        return word.lower()
    return "".join(filter(str.isalnum, fold_case(unquote(word))))


def words_of(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(fold, _WORD.findall(text))))


def squeeze(text: str) -> str:
    """What all ways of typing a phrase have in common."""
    return "".join(words_of(text))


@dataclass(frozen=True, slots=True)
class Hit:
    start: int
    end: int
    phrase: str  # squeezed
    whole: bool  # False for part of a longer word, whose span this then is


class Spellings:
    def __init__(self, phrases: Iterable[tuple[str, ...]]) -> None:
        """Each phrase is given as `words_of` gives it."""
        from ahocorasick_rs import AhoCorasick

        self._breaks: dict[str, set[int]] = {}  # where a phrase may have a space
        for words in filter(None, phrases):
            self._breaks.setdefault("".join(words), set()).update(accumulate(map(len, words)))
        self._phrases = list(self._breaks)
        self._automaton = AhoCorasick(self._phrases)

    def find(self, text: str) -> Iterator[Hit]:
        """Every occurrence, overlapping or not."""
        if not self._phrases:
            return
        spans = [match.span() for match in _WORD.finditer(text) if fold(match[0])]
        words = [fold(text[start:end]) for start, end in spans]
        edges = [0, *accumulate(map(len, words))]
        found = self._automaton.find_matches_as_indexes("".join(words), overlapping=True)
        for index, start, end in found:
            first, last = bisect_right(edges, start) - 1, bisect_right(edges, end - 1) - 1
            phrase, whole = self._phrases[index], (edges[first], edges[last + 1]) == (start, end)
            if first == last or (
                whole
                and all(
                    self._joins(text, spans[i], spans[i + 1], phrase, edges[i + 1] - start)
                    for i in range(first, last)
                )
            ):
                yield Hit(spans[first][0], spans[last][1], phrase, whole)

    def _joins(self, text: str, left: Span, right: Span, phrase: str, offset: int) -> bool:
        """Whether a phrase may run over this gap, so that "I ran" is not Iran."""
        gap = text[left[1] : right[0]]
        if _WRAPPED.fullmatch(gap):
            return True
        if len(gap) > _LONGEST_GAP or len(gap.split()) > 2 or len(gap.strip()) > 3:
            return False
        if _APART.search(gap) or (gap[0] == "." and gap[-1].isspace() and left[1] - left[0] > 4):
            return False
        return offset in self._breaks[phrase] or phrase[offset - 1 : offset + 1].isdigit()
