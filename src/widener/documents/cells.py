"""The texts in a CSV or JSON file, found where they lie, so that all else stays byte for byte."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

_QUOTED = r'"(?:[^"]++|"")*+"'
_JSON = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<key>(?=\s*+:))?|[-\d][-+.\deE]*+|[\[\]{}]')
_LONG_NUMBER = re.compile(r"\d{7,}")  # a phone, a card or an id, typed as a number
_TITLE_ROWS = 20  # how far down a header may be


@dataclass(frozen=True, slots=True)
class Cell:
    start: int
    end: int
    text: str
    row: int  # the number of its row or record
    field: str | None  # None for a heading: a column's name, or a key
    spell: Callable[[str], str]  # writes another text as this one was written
    parent: int = 0  # where its JSON object starts


def csv_cells(text: str, delimiter: str, quoted: bool) -> Iterator[Cell]:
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
    first = [[value(found) for _, found in row] for row in islice(rows(), _TITLE_ROWS)]
    n_filled = Counter(sum(map(bool, row)) for row in first if any(row))
    usual = max(n_filled, key=lambda n: (n_filled[n], n), default=0)
    header_at = next((i for i, row in enumerate(first) if sum(map(bool, row)) >= usual), 0)
    header = dict(enumerate(first[header_at]))
    for row in rows():
        for column, (number, found) in enumerate(row):
            if value(found).strip():
                group = "quoted" if found["quoted"] else "bare"
                field = header.get(column, "") if number > header_at else ""
                yield Cell(
                    *found.span(group),
                    value(found),
                    number + 1,
                    None if number == header_at else field.strip(),
                    in_quotes if found["quoted"] else bare,
                )


def _with_rows(cells: Iterator[re.Match[str]]) -> Iterator[tuple[int, re.Match[str]]]:
    row = 0
    for found in cells:
        yield row, found
        row += found["end"][-1:] in ("\r", "\n")


def json_cells(text: str) -> Iterator[Cell]:
    """The strings and long numbers of valid JSON or JSON Lines."""
    record = 0
    opened: list[int] = []
    fields = [""]  # the last key at each depth
    for found in _JSON.finditer(text):
        token = found[0]
        if token in ("]", "}"):
            opened.pop()
            fields.pop()
            continue
        in_list = len(opened) == 1 and text[opened[0]] == "["
        record += in_list or (not opened and token != "[")
        if token in ("[", "{"):
            opened.append(found.start())
            fields.append(fields[-1])
        elif found["string"] or _LONG_NUMBER.fullmatch(token):
            value, is_key = str(json.loads(token)), found["key"] is not None
            if is_key:
                fields[-1] = value
            if value.strip():
                field = None if is_key else fields[-1]
                spell = _escaped if "\\u" in token else _unescaped
                yield Cell(*found.span(), value, record, field, spell, opened[-1] if opened else 0)


def _escaped(value: str) -> str:
    return json.dumps(value)


def _unescaped(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
