"""Verify: a masked file is read again, and searched for what it should no longer hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import zip_longest
from typing import IO

from widener.case.copies.decoding import texts_in
from widener.case.store import Case
from widener.documents.passages import storable
from widener.documents.vocabulary import is_font, is_own
from widener.errors import InputError, quote
from widener.names.phrases import Phrases, squeeze

_BLOCK = re.compile(r".{1,100000}.*?(?:\n\n|\Z)", re.S)  # whole paragraphs, which no name runs over
_KEYWORD = re.compile(r"[a-z][A-Za-z-]*")  # such as darkRed, which is not Mr Dark Red
_BY_CHANCE = 9  # digits, up to which a number may be a measure or an id in the markup
Spelling = tuple[str, bool]  # a phrase, and whether it is in lower case


def verify(
    case: Case,
    file: int | None,
    name: str,
    stand_ins: re.Pattern[str],
    meant: Callable[[], Iterable[str]],
    texts: Iterable[str],
    markup: IO[bytes] | None = None,
) -> None:
    """Refuse a copy whose `texts` hold a masked name more often than those that were `meant`.

    It is of one file, or of all. Its `markup` is decoded and searched for what no file holds by
    chance: full names, addresses of mail, and long numbers.
    """

    def masked(where: str = "TRUE") -> Iterator[str]:
        own = "role IN ('body', 'cell', 'heading')" + (
            "" if file is None else f" AND file = {file}"
        )
        query = f"SELECT id FROM run WHERE {own}"
        query = f"SELECT DISTINCT text FROM marks WHERE passage IN ({query}) AND status = 'masked'"
        texts = (text for (text,) in case.run(f"{query} AND {where}"))
        # A model may take "Bcc" or a font for a name, and the writers supply those themselves.
        return (
            text
            for text in texts
            if not (markup and any(map(str.isalpha, text)) and (is_own(text) or is_font(text)))
        )

    def spellings(phrases: Phrases, text: str, *, keywords: bool = True) -> Iterator[Spelling]:
        for block in (stand_ins.sub("[]", found[0]) for found in _BLOCK.finditer(text)):
            for hit in phrases.find(block):
                said = block[hit.start : hit.end]
                if hit.whole and (keywords or not _KEYWORD.fullmatch(said)):
                    yield hit.phrase, said.islower()

    all_phrases = cache(lambda: Phrases.of(masked()))
    extra: Counter[Spelling] = Counter()
    for expected, found in zip_longest(meant(), texts, fillvalue=""):
        if expected != storable(found):  # most are equal, and then so are their counts
            extra.update(spellings(all_phrases(), found))
            extra.subtract(spellings(all_phrases(), expected))
    left = [text for text in masked() if extra[squeeze(text), text.islower()] > 0] if +extra else []

    people, values = (
        masked(f"{one} AND doubt IS NULL") if markup else () for one in ("person", "NOT person")
    )
    full_names = [*filter(_is_full, people), *filter(_is_unique, values)]
    if markup and full_names:
        phrases = Phrases.of(full_names)
        held = {
            one for text in texts_in(markup) for one, _ in spellings(phrases, text, keywords=False)
        }
        for text in meant() if held else ():
            held.difference_update(phrase for phrase, _ in spellings(phrases, text))
        left += [text for text in full_names if squeeze(text) in held]
    if left:
        raise InputError(
            f"{name}: {quote(left[0])} is still in the masked copy, so that is not written. "
            "Mask its text instead, with -o NAME.txt."
        )


def _is_full(name: str) -> bool:
    return sum(len(word) > 2 for word in name.split()) > 1


def _is_unique(value: str) -> bool:
    return "@" in value[1:] or (sum(map(str.isdigit, value)) > _BY_CHANCE and len(set(value)) > 4)
