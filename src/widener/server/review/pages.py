"""A file's pages and pictures for the browser, painted by the code that writes its copy."""

import io
from base64 import b64encode

from widener.case.review import pages
from widener.case.review.drawings import drawings_of
from widener.case.store import Case, File
from widener.documents.edits import Drawing
from widener.errors import UsageError
from widener.server.review.desk import Desk
from widener.server.review.views import View

_LARGEST = (1700, 3400)  # pixels: a page at 200 to the inch


def listed(desk: Desk, id: int) -> list[View]:
    file = file_of(desk.case, id)
    own = pages.pages_of(desk.case, file, desk.strings)
    return [one._asdict() | {"is_own": one.source == file.name} for one in own]


def painted(desk: Desk, id: int, page: str) -> View:
    case, file = desk.case, file_of(desk.case, id)
    drawing = drawings_of(case, file).get(page, Drawing())
    image, masks, removed = pages.painted(case, file, desk.strings, page, drawing)
    image = image.convert("RGB")
    image.thumbnail(_LARGEST)
    image.save(data := io.BytesIO(), "JPEG", quality=90)
    body = "SELECT id FROM passages WHERE file = ? AND source = ? AND role = 'body'"
    passage = case.one(body, id, file.name + page.rpartition("#")[0])
    return drawing._asdict() | {
        "image": f"data:image/jpeg;base64,{b64encode(data.getvalue()).decode()}",
        "masks": [(area, passage, start) for area, start in masks if start is not None],
        "removed": [area for area in removed if area not in drawing.given_back],
    }


def file_of(case: Case, id: int) -> File:
    for file in case.files(id):
        return file
    raise UsageError("That file is no longer in the case. Reload the page.")
