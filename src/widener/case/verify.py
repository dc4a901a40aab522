"""Verify: a masked file is read again, and searched for what it should no longer hold."""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import zip_longest
from typing import IO

from widener.case.store import Case
from widener.documents.passages import storable
from widener.errors import InputError, quote
from widener.names.phrases import Phrases, squeeze

_BLOCK = 1 << 20  # bytes of markup that are searched at once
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

    It is of one file, or of all. Its markup is searched for full names, which none holds by chance.
    """

    def masked(where: str = "TRUE") -> Iterator[str]:
        own = "role IN ('body', 'cell', 'heading')" + (
            "" if file is None else f" AND file = {file}"
        )
        query = f"SELECT id FROM run WHERE {own}"
        query = f"SELECT DISTINCT text FROM marks WHERE passage IN ({query}) AND status = 'masked'"
        return (text for (text,) in case.run(f"{query} AND {where}"))

    def spellings(phrases: Phrases, text: str) -> Iterator[Spelling]:
        text = stand_ins.sub("[]", text)
        hits = (hit for hit in phrases.find(text) if hit.whole)
        return ((hit.phrase, text[hit.start : hit.end].islower()) for hit in hits)

    all_phrases = cache(lambda: Phrases.of(masked()))
    extra: Counter[Spelling] = Counter()
    for expected, found in zip_longest(meant(), texts, fillvalue=""):
        if expected != storable(found):  # most are equal, and then so are their counts
            extra.update(spellings(all_phrases(), found))
            extra.subtract(spellings(all_phrases(), expected))
    left = [text for text in masked() if extra[squeeze(text), text.islower()] > 0] if +extra else []

    people = masked("person AND doubt IS NULL") if markup else ()
    full_names = [text for text in people if sum(len(word) > 2 for word in text.split()) > 1]
    if markup and full_names:
        phrases = Phrases.of(full_names)
        held = {phrase for text in _texts_of(markup) for phrase, _ in spellings(phrases, text)}
        for text in meant() if held else ():
            held.difference_update(phrase for phrase, _ in spellings(phrases, text))
        left += [text for text in full_names if squeeze(text) in held]
    if left:
        raise InputError(
            f"{name}: {quote(left[0])} is still in the masked copy, so that is not written. "
            "Mask its text instead, with -o NAME.txt."
        )


def _texts_of(markup: IO[bytes]) -> Iterator[str]:
    markup.seek(0)
    start = markup.read(4)
    markup.seek(0)
    if start == b"PK\3\4":
        with zipfile.ZipFile(markup) as package:
            for part in package.namelist():
                yield part
                if part.endswith((".xml", ".rels", ".vml")):
                    yield package.read(part).decode(errors="replace")
    elif start != b"%PDF":  # whose pages are pictures, and whose text has been read
        last = b""  # a name may run from one block into the next
        while lines := markup.readlines(_BLOCK):
            yield b"".join([last, *lines]).decode(errors="replace")
            last = lines[-1]
