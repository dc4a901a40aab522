"""The names of a list, found in a text whatever their case or wrapping."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping

import regex

from widener.segment import plain
from widener.segment.phrases import Matcher, Words

_LETTER = r"[\p{L}\p{N}--\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LINE_END = r"(?>\r\n|[\n\r\v\x85\u2028])"
_HYPHENATION = rf"[\-\u2010\u00ad] ?{_LINE_END}[ \t>]*+|\u200b"
_MARK = r"[^\s\p{Cf}>]\p{M}*+|[\f\u2029]"  # without >, which quotes a wrapped line of e-mail
_BLANK_LINE = rf"{_LINE_END}[ \t>]*+(?={_LINE_END})"


def _token_pattern(joiner: str) -> regex.Pattern[str]:
    word = rf"{_LETTER}(?:{_LETTER}++|\p{{M}}++|(?:{joiner})(?={_LETTER}))*+"
    return regex.compile(f"({word}|{_MARK}|{_BLANK_LINE})", regex.VERSION1)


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


def _forms(term: str) -> list[tuple[str, ...]]:
    if term.isascii() and term.replace(" ", "").isalnum():  # most are, and a list can be long
        tokens = tuple(term.lower().split())
    else:
        tokens = tuple(map(_fold, _MENDED_TOKEN.findall(term)))
    shorter = tokens[:-1] if tokens[-1:] == (".",) else ()  # Quorix Ltd. is also Quorix Ltd
    return [form for form in (tokens, shorter) if any(form)]


class TermFinder:
    def __init__(self, terms: Mapping[str, Iterable[str]]) -> None:
        self._labels: dict[str, tuple[str, ...]] = {}  # by the tokens, with spaces between
        for label, own in terms.items():
            for form in {" ".join(form): None for term in own for form in _forms(term)}:
                self._labels[form] = (*self._labels.get(form, ()), label)
        self._matcher = Matcher({form.replace(" ", ""): None for form in self._labels})

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        yield from self._find(text, _TOKEN)
        if _BROKEN.search(text):  # a hyphen at a line's end may or may not belong to the name
            yield from self._find(text, _MENDED_TOKEN)

    def _find(self, text: str, token: regex.Pattern[str]) -> Iterator[tuple[int, int, str]]:
        words = Words(token.split(text), _fold)
        longest = {
            (first, label): last
            for _, first, last, whole in self._matcher.find(words)
            if whole
            for label in self._labels.get(" ".join(words.folded[first : last + 1]), ())
        }
        for (first, label), last in longest.items():
            yield *words.span(first, last), label
