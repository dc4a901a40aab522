"""What the patterns share.

Each pattern's repeats are bounded, or possessive and tried only where a run starts, so that its
time is linear in the text.
"""

import unicodedata
from collections.abc import Callable, Iterator

import regex

from widener.document import Span

SPACE = r"[ \u00a0\u2009\u202f]"
WRAP = rf"(?:{SPACE}{{0,20}}+\r?\n{SPACE}{{0,20}}+)"
GAP = rf"(?:{WRAP}|{SPACE}{{1,2}})"  # where a line may have wrapped
WIDE_GAP = rf"(?:{WRAP}|{SPACE}{{1,40}}+)"  # as in a filled-in form, or justified text
DASH = r"[\-\u2010-\u2013]"
# A word of a script that leaves no spaces may touch a value.
WORD = r"[\w--\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]"
START = rf"(?<!{WORD}|\d[./\-])"
END = rf"(?!{WORD}|[.\-]\d)"
NOT_IN_IBAN = r"(?<!\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){0,7} )"

Finder = Callable[[str], Iterator[Span]]


def shape(expression: str) -> regex.Pattern[str]:
    return regex.compile(expression, regex.VERSION1)


def any_of(words: str) -> str:
    """An expression for any of these words. An underscore stands for a space."""
    longest_first = sorted(words.split(), key=len, reverse=True)
    return f"(?:{'|'.join(longest_first).replace('_', ' ')})"


def before(pattern: regex.Pattern[str], text: str, at: int) -> regex.Match[str] | None:
    """The match of a reversed pattern, `(?r)`, that ends here. Its repeats must be bounded."""
    return pattern.match(text, 0, at)


def digits(text: str) -> str:
    return "".join(str(unicodedata.decimal(one)) for one in text if one.isdecimal())
