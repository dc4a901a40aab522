"""A table with a text in each row, from CSV or a sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from widener.documents.cells import TITLE_ROWS, header_index
from widener.errors import InputError, quote
from widener.files.findings import Item, Note
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.records.dialects import read_records

Cells = list[str]
Rows = Iterable[tuple[int, Cells]]  # each with its line

_SAMPLE_ROWS = 1000


def find_header(sample: Sequence[Cells], is_header: Callable[[Cells], bool]) -> int | None:
    """The index of the header among the first rows, below any title."""
    rows = enumerate(sample[:TITLE_ROWS])
    return next((i for i, row in rows if is_header([cell.strip() for cell in row])), None)


def text_header(sample: Sequence[Cells], options: ReadOptions) -> int | None:
    wanted = (options.text_field or "text").lower()
    return find_header(sample, lambda row: wanted in map(str.lower, row))


def column_names(sample: Sequence[Cells], header_at: int) -> Cells:
    """A name of its own for each column, up to the last that is in use."""
    header = [cell.strip() for cell in sample[header_at]]
    width = max(map(_used, sample))
    names: dict[str, None] = {}
    for i, name in enumerate(header[:width], 1):
        names[name if name and name not in names else f"column {i}"] = None
    return list(names)


def _used(row: Cells) -> int:
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def body(
    source: Source, rows: Rows, header_at: int | None, width: int, hint: str
) -> Iterator[tuple[int, Cells | InputError | Note]]:
    """The rows below the header. An empty row has no cells."""
    for i, (number, row) in enumerate(rows):
        used = _used(row)
        if header_at is not None and i <= header_at:
            if used and i < header_at and not row[0].startswith("sep="):
                yield number, Note("rows above the header passed over", source.place(number))
        elif used and (len(row) < width or used > width):
            problem = f"{len(row)} cells where there should be {width}. {hint}"
            yield number, source.error(number, problem).about(row)
        else:
            yield number, row[:width] if used else []


def named(
    rows: Iterable[tuple[int, Cells | InputError | Note]], names: Cells
) -> Iterator[tuple[int, Any]]:
    for number, row in rows:
        if row:
            yield number, dict(zip(names, row, strict=True)) if isinstance(row, list) else row


def no_text_column(source: Source, sample: Sequence[Cells]) -> InputError:
    return source.error(
        None,
        f"no column {quote(source.options.text_field or 'text')} among "
        f"{quote(column_names(sample, header_index(sample)), 200)}. "
        "Name the texts' with --text-field, or the words' with --word-column.",
    )


def read_table(source: Source, rows: Rows, name: str | None = None) -> Iterator[Item]:
    """A sheet's texts. `name` stands for the file's in ids and messages."""
    sheet = Source(source.path, source.options, name=name or source.name)
    rows = ((number, row) for number, row in rows if _used(row))
    first = list(islice(rows, _SAMPLE_ROWS))
    if not first:
        return
    width = max(len(row) for _, row in first)  # a sheet leaves out a row's last cells if empty
    sample = [row + [""] * (width - len(row)) for _, row in first]
    if (at := text_header(sample, source.options)) is None:
        raise no_text_column(sheet, sample)
    names = column_names(sample, at)
    padded = ((number, row + [""] * (width - len(row))) for number, row in chain(first, rows))
    below = body(sheet, padded, at, len(names), "Give each column a header.")
    yield from read_records(sheet, named(below, names))
