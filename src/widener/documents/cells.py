"""The texts in a CSV or JSON file, found where they lie, so that all else stays byte for byte."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from widener.document import Document
from widener.documents.edits import Edit, Edits, apply
from widener.documents.passages import Column, Passage, Role
from widener.documents.text import encoded
from widener.files.source import Source

TITLE_ROWS = 20  # how far down a header may be

_QUOTED = r'"(?:[^"]++|"")*+"'
_JSON = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<key>(?=\s*+:))?|[-\d][-+.\deE]*+|[\[\]{}]')


class Cell(NamedTuple):
    start: int
    end: int
    text: str
    row: int  # the number of its row or record
    role: Role
    column: Column | None
    spell: Callable[[str], str]  # writes another text as this one was written
    parent: int | None = None  # where its JSON object starts


class Header(NamedTuple):
    table: str
    row: int
    headings: Sequence[str]

    def over(self, row: int, number: int) -> tuple[Role, Column | None]:
        """A cell's role and column. A title above the header is in no column."""
        heading = self.headings[number - 1].strip() if number <= len(self.headings) else ""
        column = Column(self.table, number, heading) if row >= self.row else None
        return "heading" if row == self.row else "cell", column


def header_index(rows: Iterable[Sequence[str]]) -> int:
    """The first row that is about as full as most are, and so lies below any title."""
    filled = [sum(map(bool, row)) for row in islice(rows, TITLE_ROWS)]
    counts = Counter(filter(None, filled))
    usual = max(counts, key=lambda n: (counts[n], n), default=0)
    return next((i for i, n in enumerate(filled) if 3 * n >= 2 * usual), 0)


def passages(source: Source, cells: Iterable[Cell]) -> Iterator[Passage]:
    """One for each cell, and one for each different key."""
    keys = set()
    for cell in cells:
        if _is_key(cell):
            if cell.text in keys:
                continue
            keys.add(cell.text)
        source.check_size(len(cell.text), None)
        document = Document(cell.text, f"{source.name}#{cell.row}", source=source.name)
        yield Passage(document, cell.role, cell.column, cell.row)


def rewritten(source: Source, text: str, cells: Iterable[Cell], edits: Edits) -> bytes:
    take = edits.taker(source)
    keys: dict[str, Sequence[Edit]] = {}
    n_used: Counter[tuple[int | None, str]] = Counter()

    def changes() -> Iterator[Edit]:
        for cell in cells:
            if _is_key(cell) and cell.text not in keys:
                keys[cell.text] = take(cell.text)
            if own := keys[cell.text] if _is_key(cell) else take(cell.text):
                new = apply(cell.text, own)
                if _is_key(cell):  # a parser keeps only one of equal keys
                    n_used[cell.parent, new] += 1
                    new += f" {n_used[cell.parent, new]}" * (n_used[cell.parent, new] > 1)
                yield cell.start, cell.end, cell.spell(new)

    return encoded(apply(text, changes()), source)


def _is_key(cell: Cell) -> bool:
    return cell.role == "heading" and cell.parent is not None


def csv_cells(text: str, table: str, delimiter: str, quoted: bool) -> Iterator[Cell]:
    def in_quotes(value: str) -> str:
        return '"' + value.replace('"', '""') + '"'

    def bare(value: str) -> str:
        return in_quotes(value) if delimiter in value or value.startswith('"') else value

    def rows() -> Iterator[list[tuple[int, re.Match[str]]]]:
        numbered = _with_rows(re.finditer(pattern, text))
        return (list(row) for _, row in groupby(numbered, lambda pair: pair[0]))

    def value(found: re.Match[str]) -> str:
        return found["bare"] or (found["quoted"] or "")[1:-1].replace('""', '"')

    end = rf"(?P<end>{re.escape(delimiter)}|\r\n|[\r\n]|\Z)"
    pattern = (
        rf"(?:(?P<quoted>{_QUOTED if quoted else '(?!)'})|(?P<bare>[^{delimiter}\r\n]*+)){end}"
    )
    first = [[value(found) for _, found in row] for row in islice(rows(), TITLE_ROWS)]
    header = Header(table, (at := header_index(first)) + 1, first[at])
    for row in rows():
        for column, (number, found) in enumerate(row, 1):
            if (said := value(found)).strip():
                group, spell = ("quoted", in_quotes) if found["quoted"] else ("bare", bare)
                yield Cell(*found.span(group), said, number, *header.over(number, column), spell)


def _with_rows(cells: Iterator[re.Match[str]]) -> Iterator[tuple[int, re.Match[str]]]:
    row = 1
    for found in cells:
        yield row, found
        row += found["end"][-1:] in ("\r", "\n")


def json_cells(text: str, table: str) -> Iterator[Cell]:
    """The strings and numbers of valid JSON or JSON Lines."""
    record = 0
    opened: list[int] = []
    keys = [""]  # the last at each depth
    columns: dict[tuple[str, ...], Column] = {}
    for found in _JSON.finditer(text):
        token = found[0]
        if token in ("]", "}"):
            opened.pop()
            keys.pop()
            continue
        in_list = len(opened) == 1 and text[opened[0]] == "["
        record += in_list or (not opened and token != "[")
        if token in ("[", "{"):
            opened.append(found.start())
            keys.append("")
        else:
            value = json.loads(token) if found["string"] else token
            role: Role = "cell"
            if found["key"] is not None:
                role, keys[-1], column = "heading", value, None
            elif not (column := columns.get(path := tuple(filter(None, keys)))):
                column = columns[path] = Column(table, len(columns) + 1, path[-1] if path else "")
            if value.strip():
                spell = _escaped if "\\u" in token else _unescaped
                parent = opened[-1] if opened else 0
                yield Cell(*found.span(), value, record, role, column, spell, parent)


def _escaped(value: str) -> str:
    return json.dumps(value)


def _unescaped(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
