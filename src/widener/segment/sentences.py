"""Where sentences end."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal, get_args

import regex
import sentencex

from widener.document import Document, Sentence, Span
from widener.errors import UsageError, check_choice, quote
from widener.segment.lexicon import LINKS, OPENERS
from widener.segment.lines import blocks
from widener.segment.words import plain, word_pattern

Lines = Literal["prose", "sentence", "document"]

_STRETCH = 5000  # words that are split at once, and so the most in a sentence
_ITEM_NUMBER = regex.compile(r"\s*+(\d{1,3}\.)\s")
_MAY_END = regex.compile(r"""[^\w\s,'"()-]""")  # a sentence, in some language


@dataclass(frozen=True)
class Segmenter:
    """Splits text. In prose a sentence goes on over a line end only where the line was wrapped."""

    language: str = "en"
    lines: Lines = "prose"

    def __post_init__(self) -> None:
        check_choice("--lines", self.lines, get_args(Lines))
        match = regex.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", self.language.lower())
        if not match:
            raise UsageError(f"--language is {quote(self.language)}; give a code such as en or fi.")
        object.__setattr__(self, "language", match[1])

    def sentences(self, document: Document) -> tuple[Sentence, ...]:
        """The sentences that the document came with, or else those found in its text."""
        return self.split(document.text) if document.sentences is None else document.sentences

    def each(self, document: Document) -> Iterator[Sentence]:
        """The same, one at a time."""
        return (
            self._found(document.text) if document.sentences is None else iter(document.sentences)
        )

    def split(self, text: str) -> tuple[Sentence, ...]:
        return tuple(self._found(text))

    def _found(self, text: str) -> Iterator[Sentence]:
        pattern, prose = word_pattern(self.language), self.lines == "prose"
        for start, end in blocks(text, prose):
            words: tuple[Span, ...] = ()
            if number := _ITEM_NUMBER.match(text, start, end):
                words, start = (number.span(1),), number.end()
            spans = map(regex.Match.span, pattern.finditer(text, start, end))
            while words := words + tuple(islice(spans, _STRETCH - len(words))):
                cuts = self._cuts(text, words) if prose else [0]
                if len(words) < _STRETCH:
                    cuts.append(len(words))
                elif cuts[-1] < _STRETCH // 2:
                    cuts.append(_least_harmful_cut(text, words))
                yield from (Sentence(words[a:b]) for a, b in pairwise(cuts))
                words = words[cuts[-1] :]

    def _cuts(self, text: str, words: Sequence[Span]) -> list[int]:
        """The words that begin a sentence."""
        if not _MAY_END.search(text, words[0][0], words[-1][0]):
            return [0]
        shown, starts = _shown(text, words)
        found = sentencex.get_sentence_boundaries(self.language, shown)
        cuts = {bisect_left(starts, one["start_index"]) for one in found} - {0, len(words)}
        return [
            0,
            *sorted(i for i in cuts if _may_end(*(text[a:b] for a, b in words[i - 1 : i + 1]))),
        ]


def _shown(text: str, words: Sequence[Span]) -> tuple[str, list[int]]:
    """The words for the splitter, and their starts. With single spaces, wrapping moves no cut."""
    first = end = words[0][0]
    given = text[first : words[-1][1]]
    if given.isascii() and given.isprintable() and "  " not in given:
        return given, [start - first for start, _ in words]
    shown, starts, length = [], [], 0
    for start, stop in words:
        word = " " * (start > end) + plain(text[start:stop])
        shown.append(word)
        starts.append(length + (start > end))
        length, end = length + len(word), stop
    return "".join(shown), starts


def _may_end(word: str, following: str) -> bool:
    """An initial, an abbreviation or an item's number ends a sentence only before "The" or so."""
    is_abbreviation = word.endswith(".") and word[0].isalnum()
    return not is_abbreviation or (following.istitle() and following.lower() in OPENERS)


def _least_harmful_cut(text: str, words: Sequence[Span]) -> int:
    """Where a sentence that never ends is least likely to be in the middle of a name."""

    def plainness(i: int) -> int:
        word = text[slice(*words[i])]
        return (word in LINKS or not word[0].isalnum()) + (not word[0].isupper())

    return max(
        range(len(words) - 1, len(words) // 2, -1), key=lambda i: plainness(i - 1) + plainness(i)
    )
