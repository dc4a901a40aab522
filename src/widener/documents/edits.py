"""What a writer is told, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from widener.document import Document
from widener.documents.traced import Place, Traced
from widener.files.source import Source

Edit = tuple[int, int, str]  # a start, an end and the stand-in; a text's are sorted and disjoint
Attached = Callable[[Source], Iterator[Document]]  # gives the texts of a file of any kind


@dataclass(frozen=True)
class Written:
    data: bytes
    unread: list[str] = field(default_factory=list)  # a line for each, naming its file


class Plan:
    """The edits to one file and its attachments."""

    def __init__(
        self,
        edited: Iterable[tuple[Document, Sequence[Edit]]],
        find: Callable[[str], Sequence[Edit]],
        write: Callable[[Source, "Plan"], Written],
    ) -> None:
        """`find` gives the edits to a loose string, such as a link's target.

        `write` masks an attachment of any kind, or raises InputError.
        """
        self.find, self.write = find, write
        self._edited = defaultdict(list)
        for document, edits in edited:
            self._edited[document.source].append((document, edits))

    def of(self, source: Source) -> list[tuple[Document, Sequence[Edit]]]:
        """A file's own documents in the order that they were read, each with its edits."""
        return self._edited[source.name]

    def edits(self, source: Source, text: str, index: int = 0) -> Sequence[Edit]:
        """Those of one of a file's documents, which must have the text that was read just now."""
        own = self.of(source)
        if index >= len(own) or own[index][0].text != text:
            raise source.error(None, "its text is not the one that was tagged. Run this again.")
        return own[index][1]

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
