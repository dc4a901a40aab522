"""What the terminal and the page share: a text cut at its entities, and a colour for each label."""

from collections.abc import Iterator
from operator import itemgetter

from widener.align import without_overlaps
from widener.document import Document, Entity

Part = str | Entity | int  # plain text, an entity, or the number of a page that begins

N_COLOURS = 10


def parts(document: Document) -> Iterator[Part]:
    """The text in order. A page that begins inside an entity is announced after it."""
    places: list[tuple[int, int, Entity | int]] = [
        (start, start, number) for number, (start, _) in enumerate(document.pages or (), 1)
    ]
    places += [(e.start, e.end, e) for e in without_overlaps(document.entities or ())]
    at = 0
    for start, end, part in sorted(places, key=itemgetter(0)):
        yield document.text[at:start]
        yield part
        at = max(at, end)
    yield document.text[at:]


class Palette:
    """The usual labels always get the same colours, and others the next free one."""

    def __init__(self) -> None:
        self._colours = {"PER": 0, "ORG": 1, "LOC": 2, "MISC": 3}

    def __getitem__(self, label: str) -> int:
        return self._colours.setdefault(label, len(self._colours) % N_COLOURS)
