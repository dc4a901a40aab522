"""What a writer is told, and what it tells back."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote

from widener.document import Document
from widener.documents.passages import storable
from widener.documents.traced import BLANK_LINE, Place, Traced
from widener.documents.vocabulary import is_own
from widener.errors import InputError
from widener.files.source import Source

if TYPE_CHECKING:
    from PIL.Image import Image

_PARAGRAPH = re.compile(r"\S(?:[^\n]++|\n(?!\n|\Z))*+")

Edit = tuple[int, int, str]  # a start, an end and the stand-in; a text's are sorted and disjoint
Edited = tuple[Document, Sequence[Edit]]


class Omission(NamedTuple):
    """Something that could not be read, and was left out or kept as it was."""

    place: str
    what: str  # in words of our own, so that the log may hold it
    cause: str = ""  # an error's message, which may quote the file
    lost: bool = False  # whether it is a whole input: a file, a message, an attachment or a page
    routine: bool = False  # whether most files lose it, so that only the log lists it

    @classmethod
    def of(cls, noun: str, place: str, error: InputError) -> "Omission":
        cause = f"{str(error).removesuffix('.')}. The {noun} is left out."
        return cls(place, f"the {noun} cannot be masked, so it is left out", cause, True)

    def __str__(self) -> str:
        return self.cause or f"{self.place}: {self.what}"


class Area(NamedTuple):
    """In fractions of a page or picture, from its upper left corner."""

    left: float
    top: float
    right: float
    bottom: float


class Drawing(NamedTuple):
    """What a person did on one page or picture."""

    boxes: Sequence[Area] = ()
    given_back: Sequence[Area] = ()  # of those that would be removed


class Painted(NamedTuple):
    """A page or picture as it will be released."""

    image: "Image"
    masks: list[tuple[Area, int | None]]  # on a page, each with its start in the file's text
    removed: list[Area]


class Page(NamedTuple):
    id: str  # which starts with its source's name
    source: str
    number: int | None  # None for a picture inside a document
    paint: Callable[[Drawing], Painted]  # may be called once, while its writer waits


class Attachment(NamedTuple):
    """A masked one."""

    data: bytes
    extension: str | None = None  # if it has become another kind


@dataclass
class Edits:
    """The edits to one file and its attachments."""

    of: Callable[[str], Iterator[Edited]]  # those of a source's own content, as it was read
    find: Callable[[str], Sequence[Edit]]  # the known names in a string, such as a link's target
    rewrite: Callable[[Source, "Edits"], Attachment]  # masks an attachment of any kind
    omissions: list[Omission] = field(default_factory=list)
    drawing: Callable[[str], Drawing] = lambda id: Drawing()
    viewer: Callable[[Page], None] | None = None  # is shown each page, and no copy is made
    note: Callable[[str], None] = lambda string: None  # hears of each string to be tagged
    tagged: dict[str, list[Edit]] = field(default_factory=dict)  # see `with_strings`

    def taker(self, source: Source, *, strings: bool = False) -> Callable[[str], Sequence[Edit]]:
        """Gives the edits to each passage in turn, once it sees that the text is the same.

        With `strings`, a passage may go on as `with_strings` made it.
        """
        own = self.of(source.name)

        def take(text: str) -> Sequence[Edit]:
            document, edits = next(own, (None, ()))
            rest = document.text[len(text) :] if document and strings else ""
            is_apart = not rest or not text or rest.startswith(BLANK_LINE)
            if document is None or document.text != storable(text) + rest or not is_apart:
                raise source.error(None, "its text is not the one that was tagged. Run this again.")
            if not rest:
                return edits
            self.tagged = {
                found[0]: _clipped(edits, *found.span())
                for found in _PARAGRAPH.finditer(document.text, len(text))
            }
            return _clipped(edits, 0, len(text))

        return take

    def omit(self, place: str, what: str, *, lost: bool = False, routine: bool = False) -> None:
        self.omissions.append(Omission(place, what, lost=lost, routine=routine))

    def paint(self, page: Page) -> Painted | None:
        if self.viewer:
            self.viewer(page)
            return None
        return page.paint(self.drawing(page.id))

    def to(self, text: str) -> list[Edit]:
        """Those to a string that a copy keeps outside its text. Asking is what has it tagged."""
        edits: list[Edit] = []
        for found in _PARAGRAPH.finditer(text):
            piece, shift, at = found[0], found.start(), 0
            self.note(piece)
            for start, end, stand_in in (*self.tagged.get(_worded(piece), ()), (len(piece), 0, "")):
                known = self.find(piece[at:start]) if piece[at:start].strip() else ()
                edits += [(shift + at + a, shift + at + b, new) for a, b, new in known]
                edits += [(shift + start, shift + end, stand_in)] if end else []
                at = end
        return edits

    def mask(self, text: str) -> str:
        return apply(text, self.to(text))

    def mask_name(self, name: str) -> str:
        """One such as "Data" is too short for the model to judge, so only known names count."""
        return apply(name, self.find(name)) if is_own(name) else self.mask(name)

    def mask_link(self, link: str) -> str:
        """Escapes such as %20 hide no name, and the result is still a valid link."""
        masked = self.mask(plain := unquote(link))
        return link if masked == plain else quote(masked, safe="/:?#@&=+,;")


def with_strings(source: Source, text: str, rehearse: Callable[[Edits], object]) -> str:
    """A document's text, and then each other string that its copy will keep, as a paragraph.

    They are found by running the writer with no edits, so it cannot keep one that was not tagged.
    """
    strings: dict[str, None] = {}

    def note(string: str) -> None:
        if any(map(str.isalnum, string)):
            strings[_worded(string)] = None

    def view(page: Page) -> None:
        if source.options.pictures == "read":  # which asks for the edits to its words
            page.paint(Drawing())

    rehearse(
        Edits(lambda _: iter(()), lambda _: (), lambda *_: Attachment(b""), viewer=view, note=note)
    )
    return BLANK_LINE.join(filter(None, [text, *strings]))


def _worded(string: str) -> str:
    """Of the same length. The model knows Odo_Varnick better with a space."""
    return storable(
        string if re.search(r"[\s@/]", string) else string[0] + string[1:].replace("_", " ")
    )


def within(edits: Sequence[Edit], start: int, end: int) -> list[Edit]:
    """Those that touch a span."""
    first = bisect_right(edits, start, key=itemgetter(1))
    return list(edits[first : bisect_left(edits, end, key=itemgetter(0))])


def _clipped(edits: Sequence[Edit], start: int, end: int) -> list[Edit]:
    own = within(edits, start, end)
    return [(max(a, start) - start, min(b, end) - start, stand_in) for a, b, stand_in in own]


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
