"""The names of a list, found in a text whatever their case or wrapping."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

import regex

from widener.segment import plain

_LETTER = r"[\p{L}\p{N}--\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LINE_END = r"(?>\r\n|[\n\r\v\x85\u2028])"
_HYPHENATION = rf"[\-\u2010\u00ad] ?{_LINE_END}[ \t>]*+|\u200b"
_MARK = r"[^\s\p{Cf}>]\p{M}*+|[\f\u2029]"  # without >, which quotes a wrapped line of e-mail
_BLANK_LINE = rf"{_LINE_END}[ \t>]*+(?={_LINE_END})"


def _token_pattern(joiner: str) -> regex.Pattern[str]:
    word = rf"{_LETTER}(?:{_LETTER}++|\p{{M}}++|(?:{joiner})(?={_LETTER}))*+"
    return regex.compile(f"{word}|{_MARK}|{_BLANK_LINE}", regex.VERSION1)


_INVISIBLE = r"[\p{Cf}--\u200b]++"
_TOKEN = _token_pattern(_INVISIBLE)
_MENDED_TOKEN = _token_pattern(f"{_HYPHENATION}|{_INVISIBLE}")
_BROKEN = regex.compile(_HYPHENATION)
_IN_A_WORD = regex.compile(rf"{_HYPHENATION}|\p{{Cf}}")


def _fold(token: str) -> str:
    if token.isascii() and token.isalnum():
        return token.lower()
    whole = unicodedata.normalize("NFKC", plain(_IN_A_WORD.sub("", token)))
    # Turkish capitals lose the difference between dotted and dotless i.
    return whole.casefold().replace("i\u0307", "i").replace("\u0131", "i").replace(" ", "")


def _spelt(tokens: Iterable[str]) -> str:
    """A space on each side of each token, so that a match begins and ends at a word's edge."""
    return f" {' '.join(tokens)} "


def _forms(term: str) -> list[str]:
    if term.isascii() and term.replace(" ", "").isalnum():  # most are, and a list can be long
        return [_spelt(term.lower().split())]
    tokens = [_fold(token) for token in _MENDED_TOKEN.findall(term)]
    shorter = tokens[:-1] if tokens[-1:] == ["."] else []  # Quorix Ltd. is also Quorix Ltd
    return [_spelt(form) for form in (tokens, shorter) if form]


class TermFinder:
    def __init__(self, terms: Mapping[str, Iterable[str]]) -> None:
        from ahocorasick_rs import AhoCorasick, Implementation

        labelled = {
            (form, label): None
            for label, own in terms.items()
            for term in own
            for form in _forms(term)
        }
        self._labels = [label for _, label in labelled]
        self._automaton = AhoCorasick(  # a DFA takes several times the memory, and longer to build
            [term for term, _ in labelled], implementation=Implementation.ContiguousNFA
        )

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        yield from self._find(text, _TOKEN)
        if _BROKEN.search(text):  # a hyphen at a line's end may or may not belong to the name
            yield from self._find(text, _MENDED_TOKEN)

    def _find(self, text: str, token: regex.Pattern[str]) -> Iterator[tuple[int, int, str]]:
        folded = [_fold(one) for one in token.findall(text)]
        found = self._automaton.find_matches_as_indexes(_spelt(folded), overlapping=True)
        if not found:
            return
        edges = {edge for _, start, end in found for edge in (start, end - 1)}
        spaces = accumulate((len(one) + 1 for one in folded), initial=0)
        starts, ends, before = {}, {}, next(spaces)
        for match, after in zip(token.finditer(text), spaces, strict=True):
            if before in edges or after in edges:
                starts[before], ends[after] = match.span()
            before = after
        by_end = sorted(found, key=lambda one: (one[2], one[0]))
        longest = {(start, self._labels[i]): end for i, start, end in by_end}
        for (start, label), end in longest.items():
            yield starts[start], ends[end - 1], label
