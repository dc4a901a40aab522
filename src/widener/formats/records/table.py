"""The rows of a spreadsheet's CSV or TSV file."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from widener.document import MAX_CHARACTERS
from widener.errors import InputError, quote
from widener.files.findings import Note
from widener.files.source import PIECE, Source
from widener.formats.records.text_table import body, column_names, find_header

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

# csv has one limit for the whole process. Rows are measured here as they are read.
csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))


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

    def is_regular(self, header_at: int) -> bool:
        """Whether most rows below a header have its width."""
        widths = [len(row) for row in self.sample[header_at + 1 :] if row]
        return 2 * widths.count(len(self.sample[header_at])) >= len(widths)

    def find_header(self, is_header: Callable[[list[str]], bool]) -> int | None:
        return find_header(self.sample, is_header)

    def header(self, index: int) -> list[str]:
        if index == len(self.sample) - 1 and len(self.source.head[-1]) >= PIECE - 1:
            raise self.source.error(
                None, f"the header is longer than the limit of {PIECE:,} characters. Drop columns."
            )
        return column_names(self.sample, index)

    def rows(
        self, header_at: int | None, width: int
    ) -> Iterator[tuple[int, list[str] | InputError | Note]]:
        """The rows below the header, with their lines. An empty row has no cells."""
        hint = f"Quote a cell that holds {quote(self.delimiter)}."
        return body(self.source, self.all_rows(), header_at, width, hint)

    def all_rows(self) -> Iterator[tuple[int, list[str]]]:
        number, size = 1, 0

        def lines() -> Iterator[str]:
            nonlocal size
            for _, line in self.source.lines():
                size += len(line)
                self.source.check_size(size, number)
                yield line

        reader = csv.reader(
            lines(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            strict=True,
        )
        try:
            for row in reader:
                yield number, row
                number, size = reader.line_num + 1, 0
        except csv.Error as error:
            raise self.source.error(
                number, f'not valid CSV ({error}). Write a quotation mark as "" inside quotes.'
            ) from None
