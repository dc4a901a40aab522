"""Raw text to sentences and words."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal, get_args

import regex
import sentencex

from widener.document import Document, Sentence, Span
from widener.errors import UsageError, check_choice, quote

Lines = Literal["prose", "sentence", "document"]

_LINE_END = r"(?>\r\n|[\n\r\v\x85\u2028])"
LINE_BREAK = regex.compile(rf"{_LINE_END}|[\f\u2029]")
_PARAGRAPH_BREAK = regex.compile(rf"{_LINE_END}[^\S\r\n\v\x85\u2028]*+{_LINE_END}|[\f\u2029]")

# How a word is typed must not change how it is read.
_PLAIN = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "‑": "-"}  # noqa: RUF001
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")
)


def plain(word: str) -> str:
    """The word as models and the sentence splitter see it."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN))


@cache
def _word_pattern(language: str) -> regex.Pattern[str]:
    letter = r"[\p{L}\p{N}--\p{Han}\p{Hiragana}\p{Katakana}]"
    run = rf"{letter}(?:{letter}++|\p{{M}}++|\p{{Cf}}++(?={letter}))*+"
    apostrophe = r"['\u2019]"
    clitic = rf"{apostrophe}(?i:s|d|m|ll|re|ve)(?!{letter}|\p{{M}})"
    joiners = [r"[\-\u2010\u2011&_@]", r"\.(?=[\p{Ll}\d])", r"(?<=\d)[,:/](?=\d)"]
    if language not in ("fr", "it", "ca"):  # there an apostrophe ends an article: l'Italie
        joiners.append(rf"(?!{clitic})(?:(?<=\p{{Lu}}){apostrophe}|{apostrophe}(?=\p{{Ll}}))")
    if language in ("fi", "sv"):  # case endings: EU:n
        joiners.append(r":(?=\p{Ll})")
    alternatives = [
        r"https?://[!#-&*-;=?-Z_a-z~]*[/\w]\p{M}*+",
        rf"(?:\p{{L}}\.){{2,8}}(?:(?:-{run})++|(?!{letter}))",  # U.S., U.S.-led
        r"\p{Lu}\p{M}*+\.(?=\s*+\p{Lu})",  # an initial
        r"(?:Mrs?|Ms|Dr|Prof|Jr|Sr|St|Mt|Inc|Corp|Co|Ltd|Bros)\.(?![\p{Ll}\p{M}])",
        rf"(?<=[\p{{L}}\p{{N}}\p{{M}}.]){clitic}",
        rf"{run}(?:(?:{'|'.join(joiners)}){run})*+",
        r"\.{2,}+|-{2,}+",
        # Any other visible character, with its accents, or a whole emoji.
        r"\p{RI}{2}|[^\s\p{Cc}\p{Cf}\p{M}]"
        r"(?:[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f]|\u200d\p{Extended_Pictographic})*+",
    ]
    return regex.compile("|".join(alternatives), regex.VERSION1)


def between(pattern: regex.Pattern[str], text: str) -> Iterator[Span]:
    """The spans that lie between a pattern's matches."""
    start = 0
    for match in pattern.finditer(text):
        yield start, match.start()
        start = match.end()
    yield start, len(text)


@dataclass(frozen=True)
class Segmenter:
    """Splits text. In prose a line end is a space, and a blank line ends a sentence."""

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
        return iter(self.sentences(document))

    def split(self, text: str) -> tuple[Sentence, ...]:
        pattern = _word_pattern(self.language)
        prose = self.lines == "prose"
        sentences: list[Sentence] = []
        for start, end in between(_PARAGRAPH_BREAK if prose else LINE_BREAK, text):
            words = tuple(match.span() for match in pattern.finditer(text, start, end))
            if words:
                cuts = self._cuts(text, words) if prose else [0, len(words)]
                sentences.extend(Sentence(words[a:b]) for a, b in pairwise(cuts))
        return tuple(sentences)

    def _cuts(self, text: str, words: tuple[Span, ...]) -> list[int]:
        # The splitter sees single spaces, so wrapping and CRLF cannot move a boundary.
        shown, starts = [], []
        length, previous_end = 0, words[0][0]
        for start, end in words:
            word = (" " if start > previous_end else "") + plain(text[start:end])
            shown.append(word)
            starts.append(length + (start > previous_end))
            length, previous_end = length + len(word), end
        found = sentencex.get_sentence_boundaries(self.language, "".join(shown))
        return sorted({0, len(words), *(bisect_left(starts, one["start_index"]) for one in found)})
