"""The review page, and what it asks of the server."""

from base64 import b64encode
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from widener.case.finding import Finder
from widener.errors import InputError, collecting_warnings
from widener.formats.records.jsonl import to_record
from widener.redaction.key import Key
from widener.redaction.plan import Plan, Policy
from widener.redaction.spans import is_person
from widener.reports.highlight import Palette
from widener.reports.page import FILTERS, asset
from widener.rules import PATTERN_LABELS, Rules
from widener.server.guard import Guard
from widener.server.review import downloads
from widener.server.review.outcome import Verdict, outcome, reviewed
from widener.server.review.state import Review, Upload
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


def routes(tagger: Tagger, guard: Guard) -> APIRouter:
    router = work_router(guard, guard.max_bytes * _ROOM_FOR_FILES)
    finder = Finder(tagger)
    loose_rules = Rules(True, tagger.rules.terms, tagger.rules.expressions)  # for links and titles
    labels = sorted([*tagger.labels, *PATTERN_LABELS], key=lambda label: not is_person(label))

    @router.post("/review/read")
    def read(file: Upload, checkpoint: Checkpoint) -> Response:
        with collecting_warnings() as notes:
            original = file.original()
            loose = [] if file.pasted else [*original.names(), *original.fields()]
            hints = list({(one.text, one.meta["field"]): one for one in loose}.values())
            documents = [*hints, *original.documents]
            if sum(len(document.text) for document in documents) > guard.max_bytes:
                raise InputError(
                    f"{file.name}: over {guard.max_bytes:,} characters is too much to review here. "
                    "Use `widener redact`, or raise --max-bytes."
                )
            records = [to_record(one) for one in finder.find(documents, progress=checkpoint)]
        for record in records[: len(hints)]:
            record["hint"] = True
        return reply({"records": records, "notes": notes})

    @router.post("/review/outcome")
    def show_outcome(review: Review) -> Response:
        verdicts, palette = outcome(review), Palette()
        documents = {one.key: reviewed(one.document(), verdicts[one.key]) for one in review.texts}
        plan = Plan(documents.values(), Policy(numbered=True, key=Key()))
        spans = {}
        for key, document in documents.items():
            stand_ins = {mask.start: mask.stand_in for mask in plan.masks(document)}
            spans[key] = [
                _span(one, stand_ins.get(one.start), document.page(one.start))
                for one in verdicts[key]
            ]
        used = sorted({one.label for own in verdicts.values() for one in own})
        colours = {label: f"c{palette[label]}" for label in (*labels, *used)}
        return reply({"spans": spans, "colours": colours})

    @router.post("/review/masked")
    def masked(review: Review, checkpoint: Checkpoint) -> Response:
        with collecting_warnings():  # they were shown when the files were first read
            return _sent(downloads.masked_files(review, loose_rules, checkpoint))

    @router.post("/review/corrections")
    def corrections(review: Review) -> Response:
        return _sent(downloads.corrections(review))

    return router


def _span(verdict: Verdict, stand_in: str | None, page: int | None) -> dict[str, Any]:
    shown = ("start", "end", "label", "text", "score", "found_by", "doubt", "status")
    return {name: getattr(verdict, name) for name in shown} | {
        "name": stand_in or f"{verdict.status} {verdict.identity}",
        "stand_in": stand_in,
        "page": page,
    }


def _sent(download: downloads.Download) -> Response:
    data = b64encode(download.data).decode()
    return reply({"name": download.name, "data": data, "notes": download.notes})
