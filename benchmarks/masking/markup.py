"""Documents whose spans are written into their text."""

import re
from collections.abc import Iterator
from pathlib import Path

from widener import Document, Entity

_SPAN = re.compile(r"(?s)(?:\[\[(?!\[)|⟦)((?:(?!\[\[|⟦).)+?)\|([A-Z]+)(?:\]\]|⟧)")


def marked(text: str, name: str) -> Document:
    """From a text with spans as `[[Leeds|LOC]]` or `⟦Leeds|PLACE⟧`."""
    plain, entities, at = "", [], 0
    for span in _SPAN.finditer(text):
        plain += text[at : span.start()]
        entities.append(Entity(len(plain), len(plain) + len(span[1]), span[2], span[1]))
        plain, at = plain + span[1], span.end()
    return Document(plain + text[at:], name, tuple(entities))


def written(path: Path) -> Iterator[Document]:
    """The documents of a file in the format of recipes/written."""
    texts = re.split(r"(?m)^=== \w.*\n", path.read_text("utf-8"))[1:]
    return (marked(text.strip(), f"{path.stem}#{n}") for n, text in enumerate(texts, 1))
