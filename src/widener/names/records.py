"""What an index holds."""

import datetime
from collections import Counter
from dataclasses import asdict, dataclass, field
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
        date: Its document's date, if that has one.
    """

    id: str | int | None
    start: int
    end: int
    text: str
    page: int | None
    document: int
    defined: bool = False
    date: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class Name:
    """One person, organisation or other thing, with all its mentions.

    Args:
        name: Its fullest spelling.
        label: What it is, such as `PER`.
        mentions: Every place where it is used.
        ambiguous: Whether it may be any of several names, and nothing decides between them.
        candidates: The places in `Index.names` of those that it may be.
        addresses, phones: A person's e-mail addresses and phone numbers.
        owner: For one of those, the person's place in `Index.names`.
    """

    name: str
    label: str
    mentions: tuple[Mention, ...] = field(repr=False)
    ambiguous: bool = False
    candidates: tuple[int, ...] = ()
    addresses: tuple[str, ...] = ()
    phones: tuple[str, ...] = ()
    owner: int | None = None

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
            | ({"date": one.date.isoformat()} if one.date else {})
            | {"document": one.document}
            for one in self.mentions
        ]
        own = {"name": self.name, "label": self.label, "variants": list(self.variants)}
        lists = {"candidates": self.candidates, "addresses": self.addresses, "phones": self.phones}
        return (
            own
            | ({"ambiguous": True} if self.ambiguous else {})
            | {key: list(values) for key, values in lists.items() if values}
            | ({} if self.owner is None else {"owner": self.owner})
            | {"mentions": mentions}
        )


@dataclass(frozen=True, slots=True)
class Message:
    """One message, which is a document or is quoted in one.

    Args:
        document: That document's place in `Index.documents`.
        start, end: Its offsets there, from its header to the next one.
        date: The day that it was sent, if its header says.
        subject: Its subject.
        sender, recipients: Their places in `Index.names`. Copies count as recipients.
    """

    document: int
    start: int
    end: int
    date: datetime.date | None
    subject: str
    sender: int
    recipients: tuple[int, ...]


@dataclass(frozen=True)
class Listing:
    """The names, the most mentioned first, and the documents that the mentions point into."""

    names: tuple[Name, ...]
    documents: tuple[Document, ...] = field(repr=False)
    segmenter: Segmenter = field(repr=False)  # finds the sentences that the page shows
    messages: tuple[Message, ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The names and any messages, ready for JSON."""
        messages = [
            {"id": self.documents[one.document].id}
            | asdict(one)
            | {"date": one.date and one.date.isoformat(), "recipients": list(one.recipients)}
            for one in self.messages
        ]
        own = {"format": FORMAT, "names": [name.to_dict() for name in self.names]}
        return own | ({"messages": messages} if messages else {})
