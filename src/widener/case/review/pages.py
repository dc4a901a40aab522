"""A file's pages and pictures, as they will be released, for a person to check."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from widener.case.copies.strings import Strings
from widener.case.store import Case, File
from widener.case.write import Copy, edits_for
from widener.documents.edits import Drawing, Page, Painted
from widener.errors import InputError, collecting_warnings
from widener.formats.kinds import KINDS

_UNTOUCHED = Drawing()


class PageName(NamedTuple):
    id: str  # free of the file's own name, so that it holds when the file is moved
    title: str
    source: str  # that of its passages
    number: int | None  # from 1; None for a picture inside a document


class _Found(Exception):
    """Stops a writer at the page that was asked for."""


def pages_of(case: Case, file: File, strings: Strings) -> list[PageName]:
    """Those of its attachments too."""
    names: list[PageName] = []
    n_pictures = 0

    def note(page: Page) -> None:
        nonlocal n_pictures
        n_pictures += page.number is None
        title = f"page {page.number}" if page.number else f"picture {n_pictures}"
        if inside := page.source.removeprefix(file.name).lstrip("/"):
            title = f"{inside}, {title}"
        names.append(PageName(page.id.removeprefix(file.name), title, page.source, page.number))

    _view(case, file, strings, note)
    return names


def painted(
    case: Case, file: File, strings: Strings, id: str, drawing: Drawing = _UNTOUCHED
) -> Painted:
    def paint(page: Page) -> None:
        if page.id == file.name + id:
            raise _Found(page.paint(drawing))

    try:
        _view(case, file, strings, paint)
    except _Found as found:
        result: Painted = found.args[0]
        return result
    raise InputError(f"{file.name} has no page or picture {id}. List its pages again.")


def _view(case: Case, file: File, strings: Strings, viewer: Callable[[Page], None]) -> None:
    if (kind := KINDS[file.kind]).markup:
        edits = replace(edits_for(case, file, strings, Copy()), viewer=viewer)
        with collecting_warnings(), file.open() as source:
            for _ in kind.rewrite(source, edits):
                pass
