"""Where words begin and end, and how they are shown to a model."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import regex

from widener.segment.lexicon import (
    ADJECTIVAL,
    NUMBERED,
    OPENERS,
    PARTICLES,
    RANKS,
    SUFFIXES,
    TITLES,
)

LINE_END = r"(?>\r\n|[\n\r\v\x85\u2028])"
_HYPHEN = r"[\-\u2010\u2011]"
_WRAP = rf" {{0,3}}+{LINE_END} *+"
_LETTER = r"[\p{L}\p{Nd}\p{Nl}--\p{Han}\p{Hiragana}\p{Katakana}]"


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(regex.escape, sorted(words)))})"


# Ligatures, and full-width and mathematical letters. All of NFKC would turn ™ into TM.
_STYLED = [
    (0xFB00, 0xFB07),
    (0xFF10, 0xFF1A),
    (0xFF21, 0xFF3B),
    (0xFF41, 0xFF5B),
    (0x1D400, 0x1D800),
]
# How a word is typed must not change how it is read.
_PLAIN = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "‑": "-"}  # noqa: RUF001
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")
    | {chr(i): unicodedata.normalize("NFKC", chr(i)) for ends in _STYLED for i in range(*ends)}
)
# A hyphen at a line's end is the typesetter's (Older-shaw), or else the word's own (Jean-Luc).
_HYPHENATION = regex.compile(
    rf"\u00ad{_WRAP}|{_HYPHEN}(?<=\p{{L}}.){_WRAP}(?!{_any(ADJECTIVAL)}\b)"
    rf"(?:(?=\p{{Ll}})|(?=\p{{Lu}}{{2}}))|(?P<own>{_HYPHEN})(?<=\w.){_WRAP}"
)
# Normalising a run of marks takes quadratic time. Unicode holds that no text needs more than 30.
_EXCESS_MARKS = regex.compile(r"(\p{M}{30})\p{M}++")


def plain(word: str) -> str:
    """The word as models and the sentence splitter see it."""
    if not word.isprintable():
        word = _HYPHENATION.sub(r"\g<own>", word)
    if word.isascii():
        return word
    word = word.translate(_PLAIN)
    return unicodedata.normalize("NFC", _EXCESS_MARKS.sub(r"\1", word) if word[30:] else word)


def _abbreviation() -> str:
    opener = rf"{_any(map(str.title, OPENERS))}\s"
    kinds = [
        rf"(?:\p{{L}}\.){{2,8}}(?:(?:-{_LETTER}++)++|(?!{_LETTER}))",  # U.S., U.S.-led
        r"\p{Lu}\p{M}*+\.(?=\p{Lu}|,|\s++\p{L})|[b-hj-z]\.(?=\s++\p{L})",  # an initial
        rf"(?:(?i:{_any(TITLES | SUFFIXES)})|Co|(?<=& )CO)\.(?![\p{{Ll}}\p{{M}}])",
        rf"(?i:{_any(RANKS)})\.(?=\s++(?!{opener})\p{{Lu}})",
        rf"(?i:{_any(NUMBERED)})\.(?=\s++\d)",
    ]
    return rf"(?=[\p{{L}}\p{{M}}]{{1,6}}+\.)(?:{'|'.join(kinds)})"


def _dash() -> str:
    """Seen from just after a hyphen: that it parts a name from a word which is none of it."""
    in_a_chain = rf"\p{{Lu}}\p{{Ll}}{{1,30}}{_HYPHEN}"  # Stoke-on-Trent
    common_word = rf"(?<!{in_a_chain})\b(?!{_any(PARTICLES)}{_HYPHEN})\p{{Ll}}{{2,30}}"
    before_name = rf"(?<=(?:{common_word}|\b(?i:ex|pro|anti|then)).)(?:{_WRAP})?\p{{Lu}}"
    # A short one may be a syllable of the name: Ban Ki-moon, Moon Jae-in.
    other = rf"{_any(one for one in OPENERS if one[2:])}|and|\p{{Ll}}{{5,}}+(?<!ed|ing)"
    after_name = rf"(?<=\b\p{{Lu}}\p{{L}}{{1,30}}.)(?!{_any(ADJECTIVAL)}\b)(?:{other})\b"
    after_name += rf"(?!{_HYPHEN}\p{{Lu}})"
    return rf"{before_name}|{after_name}|(?<=\bex.)"


@cache
def word_pattern(language: str) -> regex.Pattern[str]:
    # A zero-width space before a small letter only marks where a line may break.
    unseen = (
        rf"[\p{{Cf}}--\u200b]++(?={_LETTER})|\p{{Cf}}++(?=\p{{Ll}}|(?<=\p{{Lu}}.)\p{{Lu}}{{2}})"
    )
    run = rf"{_LETTER}(?:{_LETTER}++|\p{{M}}++|(?=\p{{Cf}})(?:{unseen}))*+"
    apostrophe = r"['\u2019]"
    clitic = rf"{apostrophe}(?i:s|d|m|ll|re|ve)(?!{_LETTER}|\p{{M}})"
    joiners = [
        rf"{_HYPHEN}(?!{_dash()})(?:(?<=\p{{L}}\p{{M}}?.){_WRAP}(?=\p{{L}}))?",
        rf"\u00ad{_WRAP}",
        r"[&_@]|\.(?=[\p{Ll}\d])|[,:/](?<=\d.)(?=\d)",
    ]
    if language not in ("fr", "it", "ca"):  # there an apostrophe ends an article: l'Italie
        joiners.append(rf"(?!{clitic})(?:(?<=\p{{Lu}}){apostrophe}|{apostrophe}(?=\p{{Ll}}))")
    if language in ("fi", "sv"):  # case endings: EU:n
        joiners.append(r":(?=\p{Ll})")
    alternatives = [
        r"[A-Za-z]++(?= )",  # most words, and quickly
        r"https?://[!#-&*-;=?-Z_a-z~]*[/\w]\p{M}*+",
        _abbreviation(),
        rf"(?<=[\p{{L}}\p{{N}}\p{{M}}.]){clitic}",
        rf"{run}(?:(?:{'|'.join(joiners)}){run})*+",
        r"\.{2,}+|-{2,}+",
        # Any other visible character, with its accents, or a whole emoji.
        r"\p{RI}{2}|[^\s\p{Cc}\p{Cf}\p{M}]"
        r"(?:[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f]|\u200d\p{Extended_Pictographic})*+",
    ]
    return regex.compile(rf"(?=\S)(?:{'|'.join(alternatives)})", regex.VERSION1)
