"""The rows of a spreadsheet's CSV or TSV file."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from widener.document import MAX_CHARACTERS
from widener.errors import InputError, quote
from widener.files.source import Source
from widener.formats.format import Note
from widener.formats.records.text_table import body, column_names, find_header

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))


@dataclass
class Table:
    source: Source
    delimiter: str
    quoted: bool
    sample: list[list[str]]  # the first rows, the header among them

    @classmethod
    def of(cls, source: Source) -> "Table":
        """Split by whichever delimiter gives the most rows of one width."""
        tables = [cls._split(source, delimiter) for delimiter in "\t;,"]
        return max(tables, key=lambda table: table._regularity())

    @classmethod
    def _split(cls, source: Source, delimiter: str) -> "Table":
        quoted = True
        if delimiter == "\t":  # a spreadsheet quotes, but in a corpus a quotation mark is text
            rows = [line.rstrip("\r\n").split("\t") for line in source.head if line.strip()]
            cells = [cell for row in rows for cell in row if '"' in cell]
            stray = [cell for cell in cells if not _QUOTED.fullmatch(cell)]
            quoted = bool(cells) and (not stray or len(set(map(len, rows))) > 1)
        reader = csv.reader(
            source.head,
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        )
        return cls(source, delimiter, quoted, list(reader))

    def _regularity(self) -> tuple[int, int]:
        rows = [row for row in self.sample if row]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, n_rows = widths.most_common(1)[0] if widths else (0, 0)
        if not any(len(row) == width for row in rows[:1]) and 2 * n_rows <= len(rows):
            return 0, self.delimiter == ","
        return n_rows, width or self.delimiter == ","

    def find_header(self, is_header: Callable[[list[str]], bool]) -> int | None:
        return find_header(self.sample, is_header)

    def header(self, index: int) -> list[str]:
        return column_names(self.sample, index)

    def rows(
        self, header_at: int | None, width: int
    ) -> Iterator[tuple[int, list[str] | InputError | Note]]:
        """The rows below the header, with their lines. An empty row has no cells."""
        hint = f"Quote a cell that holds {quote(self.delimiter)}."
        return body(self.source, self.all_rows(), header_at, width, hint)

    def all_rows(self) -> Iterator[tuple[int, list[str]]]:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        reader = csv.reader(
            (line for _, line in self.source.lines()),
            delimiter=self.delimiter,
            quoting=quoting,
            strict=True,
        )
        number = 1
        try:
            for row in reader:
                yield number, row
                number = reader.line_num + 1
        except csv.Error as error:
            raise self.source.error(
                number, f'not valid CSV ({error}). Write a quotation mark as "" inside quotes.'
            ) from None
