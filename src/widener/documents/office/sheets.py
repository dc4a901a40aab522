"""What a workbook holds: its sheets' rows, and its comments and drawings."""

import datetime
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.escape import unescape

from widener.documents.office.number_formats import shown
from widener.documents.office.package import Element, Package
from widener.documents.office.paragraphs import add_paragraphs
from widener.documents.traced import Traced
from widener.documents.whole import damaged
from widener.errors import InputError
from widener.files.source import Source

_NOTE_PARTS = ("comments", "threadedComment", "drawing", "diagramData")
_UNSEEN_PARTS = ("chart", "diagramDrawing", "chartUserShapes", "chartEx")  # these repeat cells


class Sheet(NamedTuple):
    title: str
    rows: list[tuple[int, list[str]]]  # those that are not empty, with their numbers


def trace_notes(package: Package, *, unseen: bool = False) -> Traced[Element]:
    traced: Traced[Element] = Traced()
    for kind, name in package.below(package.main("workbook", "an Excel workbook")):
        if kind in _NOTE_PARTS + _UNSEEN_PARTS * unseen:
            add_paragraphs(traced, package.tree(name))
    return traced


def sheets(source: Source) -> Iterator[Sheet]:
    """Those that hold something, hidden or not. A formula gives its last result."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of what it would lose on saving
            book = openpyxl.load_workbook(
                source.binary(), read_only=True, data_only=True, keep_links=False
            )
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # programs misstate them
            with warnings.catch_warnings(action="ignore"):
                rows = [
                    (number, [_shown(cell) for cell in row])
                    for number, row in enumerate(sheet.iter_rows(), 1)
                    if any(cell.value is not None for cell in row)
                ]
            if rows:
                yield Sheet(sheet.title, rows)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a bad part
        raise damaged(source, error) from None


def _shown(cell: Any) -> str:
    value = cell.value
    if type(value) is int and cell.number_format != "General":
        return shown(value, cell.number_format)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return "" if value is None else unescape(str(value))
