"""The boxes that a person drew on a file's pages, and the pictures that they gave back."""

from widener.case.read import digest_of
from widener.case.review.history import Change, choices
from widener.case.store import Case, File
from widener.documents.edits import Area, Drawing


def drawings_of(case: Case, file: File) -> dict[str, Drawing]:
    """By the ids of its pages. A file that has changed keeps its boxes, and gets nothing back."""
    stored = ((at.partition(" "), one) for at, one in choices(case).drawings.items())
    own = {page: one for (id, _, page), one in stored if id == str(file.id)}
    digest = own and digest_of(file)
    return {
        page: Drawing(
            [Area(*area) for area in one["boxes"]],
            [Area(*area) for area in one["given_back"] if one["digest"] == digest],
        )
        for page, one in own.items()
    }


def redrawn(file: File, page: str, drawing: Drawing) -> Change:
    return {"drawings": {f"{file.id} {page}": drawing._asdict() | {"digest": digest_of(file)}}}
