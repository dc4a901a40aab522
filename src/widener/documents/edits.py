"""What a writer is told, and what it tells back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, unquote

from widener.document import Document
from widener.documents.passages import storable
from widener.documents.traced import Place, Traced
from widener.errors import InputError
from widener.files.source import Source

Edit = tuple[int, int, str]  # a start, an end and the stand-in; a text's are sorted and disjoint
Edited = tuple[Document, Sequence[Edit]]


class Omission(NamedTuple):
    """Something that could not be read, and was left out or kept as it was."""

    place: str
    what: str  # in words of our own, so that the log may hold it
    cause: str = ""  # an error's message, which may quote the file
    lost: bool = False  # whether it is a whole input: a file, a message, an attachment or a page

    @classmethod
    def of(cls, noun: str, place: str, error: InputError) -> "Omission":
        cause = f"{str(error).removesuffix('.')}. The {noun} is left out."
        return cls(place, f"the {noun} cannot be masked, so it is left out", cause, True)

    def __str__(self) -> str:
        return self.cause or f"{self.place}: {self.what}"


@dataclass
class Edits:
    """The edits to one file and its attachments."""

    of: Callable[[str], Iterator[Edited]]  # those of a source's own content, as it was read
    find: Callable[[str], Sequence[Edit]]  # those of a loose string, such as a link's target
    rewrite: Callable[[Source, "Edits"], Iterable[bytes]]  # masks an attachment of any kind
    omissions: list[Omission] = field(default_factory=list)

    def taker(self, source: Source) -> Callable[[str], Sequence[Edit]]:
        """Gives the edits to each passage in turn, once it sees that the text is the same."""
        own = self.of(source.name)

        def take(text: str) -> Sequence[Edit]:
            document, edits = next(own, (None, ()))
            if document is None or document.text != storable(text):
                raise source.error(None, "its text is not the one that was tagged. Run this again.")
            return edits

        return take

    def omit(self, place: str, what: str, *, lost: bool = False) -> None:
        self.omissions.append(Omission(place, what, lost=lost))

    def mask(self, text: str) -> str:
        return apply(text, self.find(text)) if text.strip() else text

    def mask_link(self, link: str) -> str:
        """Escapes such as %20 hide no name, and the result is still a valid link."""
        masked = self.mask(plain := unquote(link))
        return link if masked == plain else quote(masked, safe="/:?#@&=+,;")


def apply(text: str, edits: Iterable[Edit]) -> str:
    parts, at = [], 0
    for start, end, stand_in in edits:
        parts += [text[at:start], stand_in]
        at = end
    return "".join([*parts, text[at:]])


def spread(traced: Traced[Place], edits: Iterable[Edit]) -> dict[Place, list[Edit]]:
    """A text's edits, as edits to the places that it came from. The first gets the stand-in."""
    places: dict[Place, list[Edit]] = defaultdict(list)
    for start, end, stand_in in edits:
        spans: dict[Place, tuple[int, int]] = {}
        for place, first, stop in traced.origins(start, end):
            spans[place] = spans[place][0] if place in spans else first, stop
        for i, (place, span) in enumerate(spans.items()):
            places[place].append((*span, "" if i else stand_in))
    return dict(places)
