"""A name's words, without what differs between spellings of it."""

import unicodedata
from functools import lru_cache

import regex

from widener.segment import plain

_POSSESSIVE = regex.compile(r"(?i)\s?['\u2019]s$|(?<=s)['\u2019]$")
_HYPHENATION = regex.compile(r"(?<=\p{Ll})[-\u00ad] ?[\r\n]++\s*+(?=\p{Ll})")
_WRAPPED_AT_HYPHEN = regex.compile(r"(?<=\w-)[\r\n]\s*+")
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}++")  # in other scripts, marks are letters
_STROKED = str.maketrans("øłđ\u0131", "oldi")


@lru_cache(maxsize=1 << 14)
def spelling(text: str) -> str:
    """A mention on one line, as it is shown."""
    return " ".join(plain(_WRAPPED_AT_HYPHEN.sub("", _HYPHENATION.sub("", text))).split())


def without_possessive(text: str) -> str:
    return _POSSESSIVE.sub("", text) or text


def fold(word: str) -> str:
    """The word without case or accents."""
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word)).casefold().translate(_STROKED)
