"""Rows of one word each, gathered into sentences and documents."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from widener.document import Document, DocumentBuilder
from widener.errors import quote
from widener.files.findings import Item, Note
from widener.files.source import Source
from widener.formats.columns.column_roles import TAG, Roles
from widener.tags import UNTYPED, continues, split_tag

MARKER = re.compile(r"</?[A-Za-z][^<>]*>")
MAX_ROWS = 5_000_000  # words and sentence ends of a document: each takes some 200 bytes
DOCSTART = ("-DOCSTART-", "-docstart-")


@dataclass(frozen=True)
class NewDocument:
    id: str | None = None


Row = tuple[int, list[str] | NewDocument | Note]  # a line's number and cells; none end a sentence


def gather(source: Source, rows: Iterable[Row], roles: Roles) -> Iterator[Item]:
    gatherer = _Gatherer(source, roles)
    word, last = roles.word, max(roles.word, roles.tag or 0)
    above: dict[int, str] = {}  # the last word's tag in each column that is not read
    for number, cells in rows:
        if isinstance(cells, Note):
            yield cells
        elif isinstance(cells, NewDocument):
            yield from gatherer.end_document(cells.id)
        elif not cells:
            gatherer.end_sentence()
            above.clear()
        elif cells[0] in DOCSTART or (len(cells) > word and cells[word] in DOCSTART):
            yield from gatherer.end_document()
        elif len(cells) > last and cells[word]:
            gatherer.add(number, cells)
            for i in roles.other_tags:
                tag = cells[i] if len(cells) > i and cells[i] else "O"
                if split_tag(tag)[1] and not continues(above.get(i, "O"), tag):
                    yield Note(f"entities in column {i + 1} left out", source.place(number))
                above[i] = tag
        elif len(cells) == 1 and MARKER.fullmatch(cells[0]):
            yield from gatherer.marker(cells[0])
        elif len(cells) > word and not cells[word]:
            yield Note("rows with an empty word passed over", source.place(number))
            gatherer.skip(cells)
        else:
            missing = "tag" if len(cells) > word else "word"
            raise source.error(
                number, f"{quote(' '.join(cells))} has no {missing}. Add it, or remove the line."
            )
    yield from gatherer.end_document()


class _Gatherer:
    def __init__(self, source: Source, roles: Roles) -> None:
        self._source, self._roles = source, roles
        # A document is built only at its end, so that one past the limit costs little.
        self._words: list[str] = []
        self._tags: list[str] = []
        self._lines, self._ends = array("q"), array("q", [0])
        self._size = self._n_documents = 0
        self._id: str | None = None
        self._opener: str | None = None
        self._opening: str | None = None
        self._known = {str(i): name for i, name in enumerate(source.options.tag_names or ())}

    def add(self, number: int, cells: list[str]) -> None:
        roles = self._roles
        word = cells[roles.word]
        if roles.tag is not None:
            tag = self._known.get(cells[roles.tag]) or self._learn(number, cells[roles.tag])
            if self._opening and continues(self._opening, tag):
                tag = self._opening
            self._tags.append(tag)
            self._opening = None
        self._words.append(word)
        self._lines.append(number)
        self._size += len(word) + 1
        self._source.check_size(self._size, number)
        if len(self._words) + len(self._ends) > MAX_ROWS:
            raise self._source.error(
                number,
                f"a document has more than the limit of {MAX_ROWS:,} rows. "
                "Part the documents with -DOCSTART- lines, or split the file.",
            )

    def skip(self, cells: list[str]) -> None:
        """Leave out a row. If it opened an entity, the next word does."""
        tag = self._roles.tag
        if tag is not None and tag < len(cells) and split_tag(cells[tag])[0] == "B":
            self._opening = cells[tag]

    def marker(self, marker: str) -> Iterator[Document]:
        """The marker that a file opens with opens each of its documents."""
        name = marker[1:-1].split()[0].lower()
        if not (self._size or self._n_documents or self._opener) and name not in ("s", "p"):
            self._opener = name
        self.end_sentence()
        if name == self._opener:
            yield from self.end_document()

    def end_sentence(self) -> None:
        if len(self._words) > self._ends[-1]:
            self._ends.append(len(self._words))
        self._opening = None

    def end_document(self, next_id: str | None = None) -> Iterator[Document]:
        self.end_sentence()
        builder, tagged = DocumentBuilder(), self._roles.tag is not None
        for a, b in pairwise(self._ends):
            tags = tuple(self._tags[a:b]) if tagged else None
            builder.add(self._words[a:b], tags, tuple(self._lines[a:b]))
        del self._words[:], self._tags[:], self._lines[:], self._ends[1:]
        if builder.sentences:
            self._n_documents += 1
            name = self._source.name
            yield builder.build(
                id=self._id or f"{name}#{self._n_documents}", annotated=tagged, source=name
            )
        self._size, self._id = 0, next_id

    def _learn(self, number: int, tag: str) -> str:
        if tag.upper() in (("B", "I", "E", "S", "L", "U") if self._roles.untyped else ()):
            return self._known.setdefault(tag, f"{tag.upper()}-{UNTYPED}")
        if tag.isdigit() and (tag != "0" or self._roles.bare):
            raise self._source.error(
                number, f"the tag {tag} has no name. List the names in order with --tag-names."
            )
        if not (tag == "0" or TAG.fullmatch(tag) or (self._roles.bare and tag[:1].isalpha())):
            raise self._source.error(
                number,
                f"{quote(tag)} is not a tag such as O or B-PER. "
                "Correct it, or name the --tag-column.",
            )
        return self._known.setdefault(tag, tag)
