"""What an index holds."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from widener.document import Document
from widener.segment import Segmenter

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Mention:
    """`text` is its spelling: on one line, and a lone surname with the title before it."""

    id: str | int | None  # its document's
    start: int
    end: int
    text: str
    page: int | None
    document: int  # its document's place in `Index.documents`, as ids may repeat
    defined: bool = False  # whether it is a term that the document defines for the name


@dataclass(frozen=True, slots=True)
class Name:
    name: str
    label: str
    mentions: tuple[Mention, ...] = field(repr=False)
    ambiguous: bool = False  # whether it fits several other names, and nothing decides

    @property
    def counts(self) -> dict[str, int]:
        """How often each spelling is used, the commonest first."""
        return dict(Counter(mention.text for mention in self.mentions).most_common())

    @property
    def variants(self) -> tuple[str, ...]:
        return tuple(self.counts)

    @property
    def n_documents(self) -> int:
        return len({mention.document for mention in self.mentions})

    def to_dict(self) -> dict[str, Any]:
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
        return {"format": FORMAT, "names": [name.to_dict() for name in self.names]}
