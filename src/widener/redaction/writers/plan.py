"""What a writer is told, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from widener.document import Document
from widener.files.source import Source

Edit = tuple[int, int, str]  # a start, an end and the stand-in; a text's are sorted and disjoint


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

    def mask(self, text: str) -> str:
        return apply(text, self.find(text)) if text.strip() else text


def apply(text: str, edits: Iterable[Edit]) -> str:
    parts, at = [], 0
    for start, end, stand_in in edits:
        parts += [text[at:start], stand_in]
        at = end
    return "".join([*parts, text[at:]])
