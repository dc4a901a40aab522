"""The review page, and what it asks of the server."""

from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from widener.case import store
from widener.case.find import Finder, find
from widener.case.read import read_file
from widener.errors import InputError, collecting_warnings
from widener.names.phrases import squeeze
from widener.redaction.masks import Mask, is_person
from widener.reports.highlight import Palette
from widener.reports.page import FILTERS, asset
from widener.rules import PATTERN_LABELS, Rules
from widener.server.guard import Guard
from widener.server.review import downloads
from widener.server.review.state import Review, Text, Upload
from widener.server.work import Checkpoint, reply, work_router
from widener.tagger import Tagger

_ROOM_FOR_FILES = 10  # times --max-bytes: a file is mostly fonts and pictures
_SHARED = ("page.css", "notes.js", "filters.js")  # with the reports
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; form-action 'none'; base-uri 'none'",
    "Cache-Control": "no-cache",
}


def page_routes(guard: Guard) -> APIRouter:
    router = APIRouter()
    own = files("widener.server").joinpath("page").iterdir()
    assets = {file.name: file.read_text("utf-8") for file in own}
    assets |= {name: asset(name) for name in _SHARED}
    home = assets.pop("index.html").format(
        filters=FILTERS, max_bytes=guard.max_bytes * _ROOM_FOR_FILES
    )

    @router.get("/")
    async def show_page() -> Response:
        return Response(home, headers=_HEADERS, media_type="text/html")

    @router.get("/page/{name}")
    async def show_asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        media_type = _MEDIA_TYPES[PurePath(name).suffix]
        return Response(assets[name], headers=_HEADERS, media_type=media_type)

    return router


def routes(masking: Callable[[], Tagger], guard: Guard) -> APIRouter:
    router = work_router(guard, guard.max_bytes * _ROOM_FOR_FILES)

    def loose_rules() -> Rules:  # for links and titles
        return Rules(True, masking().rules.terms, masking().rules.expressions)

    @router.post("/review/read")
    def read(file: Upload, checkpoint: Checkpoint) -> Response:
        with collecting_warnings() as notes, store.opened() as case:
            read_file(case, file.entered(case))
            if file.pasted:  # its name is the page's own
                case.run("DELETE FROM passages WHERE role = 'name'")
            if case.one("SELECT total(length(text)) FROM passages") > guard.max_bytes:
                raise InputError(
                    f"{file.name}: over {guard.max_bytes:,} characters is too much to review here. "
                    "Use `widener redact`, or raise --max-bytes."
                )
            find(case, Finder(masking()), lambda *_: checkpoint(0))
            records = [Text.of(passage, case.finds(passage.id)) for passage in case.passages()]
        return reply({"records": records, "notes": list(map(str, notes))})

    @router.post("/review/outcome")
    def show_outcome(review: Review) -> Response:
        spans, palette = {}, Palette()
        with review.case() as case:
            for text in review.texts:
                page = text.document().page
                spans[text.key] = [_span(one, page(one.start)) for one in case.marks(text.key)]
        labels = sorted([*masking().labels, *PATTERN_LABELS], key=lambda one: not is_person(one))
        used = sorted({one["label"] for own in spans.values() for one in own})
        colours = {label: f"c{palette[label]}" for label in (*labels, *used)}
        return reply({"spans": spans, "colours": colours})

    @router.post("/review/masked")
    def masked(review: Review, checkpoint: Checkpoint) -> Response:
        with collecting_warnings():  # they were shown when the files were first read
            return _sent(downloads.masked_files(review, loose_rules(), checkpoint))

    @router.post("/review/corrections")
    def corrections(review: Review) -> Response:
        return _sent(downloads.corrections(review))

    return router


def _span(mark: Mask, page: int | None) -> dict[str, Any]:
    shown = ("start", "end", "label", "text", "score", "found_by", "doubt", "status")
    identity = mark.name if mark.name >= 0 else squeeze(mark.text)
    return {name: getattr(mark, name) for name in shown} | {
        "name": mark.stand_in or f"{mark.status} {identity}",
        "stand_in": mark.stand_in or None,
        "page": page,
    }


def _sent(download: downloads.Download) -> Response:
    data = b64encode(download.data).decode()
    return reply({"name": download.name, "data": data, "notes": download.notes})
