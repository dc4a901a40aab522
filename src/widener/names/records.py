"""What an index holds."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from widener.document import Document
from widener.segment import Segmenter

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Mention:
    """One place where a name is used.

    Args:
        id: Its document's id.
        start, end: Its offsets in that document's text.
        text: Its spelling, on one line. A lone surname has the title before it.
        page: The page that it is on, if the document has pages.
        document: Its document's place in `Index.documents`, since ids may repeat.
        defined: Whether it is a term that the document defines for the name.
    """

    id: str | int | None
    start: int
    end: int
    text: str
    page: int | None
    document: int
    defined: bool = False


@dataclass(frozen=True, slots=True)
class Name:
    """One person, organisation or other thing, with all its mentions.

    Args:
        name: Its fullest spelling.
        label: What it is, such as `PER`.
        mentions: Every place where it is used.
        ambiguous: Whether it fits several other names, and nothing decides between them.
    """

    name: str
    label: str
    mentions: tuple[Mention, ...] = field(repr=False)
    ambiguous: bool = False

    @property
    def counts(self) -> dict[str, int]:
        """How often each spelling is used, the commonest first."""
        return dict(Counter(mention.text for mention in self.mentions).most_common())

    @property
    def variants(self) -> tuple[str, ...]:
        """Its spellings, the commonest first."""
        return tuple(self.counts)

    @property
    def n_documents(self) -> int:
        """How many documents mention it."""
        return len({mention.document for mention in self.mentions})

    def to_dict(self) -> dict[str, Any]:
        """The name and its mentions, ready for JSON."""
        mentions = [
            {"id": one.id, "start": one.start, "end": one.end, "text": one.text}
            | ({"page": one.page} if one.page else {})
            | ({"defined": True} if one.defined else {})
            | {"document": one.document}
            for one in self.mentions
        ]
        own = {"name": self.name, "label": self.label, "variants": list(self.variants)}
        return own | ({"ambiguous": True} if self.ambiguous else {}) | {"mentions": mentions}


@dataclass(frozen=True)
class Listing:
    """The names, the most mentioned first, and the documents that the mentions point into."""

    names: tuple[Name, ...]
    documents: tuple[Document, ...] = field(repr=False)
    segmenter: Segmenter = field(repr=False)  # finds the sentences that the page shows

    def to_dict(self) -> dict[str, Any]:
        """The names, ready for JSON."""
        return {"format": FORMAT, "names": [name.to_dict() for name in self.names]}
