"""The parts of a text that are not English.

Only words without a capital count. Names say nothing of the language around them, and so a list of
Spanish people is not Spanish.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import Any, NamedTuple

import regex

from widener.redaction.finding.ordinary import words_in

_PIECE = regex.compile(r"(?:[^\n.!?]++|[.!?](?!\s))++[.!?]?")  # a sentence, or its share of a line
# Between spaces, and so no part of a path, a setting or an address.
_SMALL = regex.compile(
    r"""(?<![^\s("'\p{Pi}\p{Pf}¿¡„])\p{Ll}[\p{Ll}\p{M}'\u2019]{0,40}+"""
    r"""(?=[.,;:!?)"\p{Pi}\p{Pf}]{0,3}+(?!\S))"""
)
# Where there are no spaces, two characters are about a word's worth.
_CASELESS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|\p{Lo}[\p{Lo}\p{M}]*+")
_CASED = regex.compile(r"[\p{Lu}\p{Ll}]++")
# No other language uses these much. They spare most English the classifier, which is slow to load.
_ENGLISH = words_in(
    "about and been but could from it not our please should that the their there they this were "
    "what which with would you your"
)
_ENGLISH_ENOUGH = ("en", "la", "zxx")  # Latin is a lawyer's phrase or a filler, and zxx no language
_FEWEST, _MOST = 6, 60  # different words that are judged at once
_SURE = 0.99  # that they are not English; chosen on dev


class Part(NamedTuple):
    start: int
    end: int
    language: str


def can_tell(text: str) -> bool:
    """Whether it has enough words to go by."""
    words = chain.from_iterable(_words(piece[0]) for piece in _PIECE.finditer(text))
    return len(list(islice(words, _FEWEST))) == _FEWEST


def foreign_parts(text: str) -> Iterator[Part]:
    for start, end, words in _stretches(text):
        if len(words) >= _FEWEST:
            odds = dict(_classifier().rank(" ".join(words)))
            if 1 - sum(map(odds.__getitem__, _ENGLISH_ENOUGH)) >= _SURE:
                yield Part(start, end, max(odds, key=odds.__getitem__))


def _stretches(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """What lies between plainly English sentences, with its words. A long one is cut up."""
    start = 0
    words: dict[str, None] = {}
    last: dict[str, None] = {}  # so that a few words after a cut are judged with those before it
    for piece in _PIECE.finditer(text):
        own = dict.fromkeys(_words(piece[0]))
        if not _ENGLISH.isdisjoint(own):
            yield start, piece.start(), [*last, *words]
            start, words, last = piece.end(), {}, {}
        elif len(words := words | own) >= _MOST:
            yield start, piece.end(), [*words]
            start, words, last = piece.end(), {}, words
    yield start, len(text), [*last, *words]


def _words(text: str) -> list[str]:
    """In a script that has no capitals, words are a name unless they are most of the text."""
    caseless = [] if text.isascii() else _CASELESS.findall(text)
    is_most = caseless and len(caseless) > len(_CASED.findall(text))
    return caseless if is_most else _SMALL.findall(text)


@cache
def _classifier() -> Any:
    """Held to the languages whose dates are known, so that Spanish is not called Extremaduran."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    from widener.rules.patterns.foreign_dates import has_dates

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    classifier.set_languages([*_ENGLISH_ENOUGH, *filter(has_dates, classifier.labels)])
    return classifier
