"""The review page, and what it asks of the server."""

from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, StringConstraints

from widener.reports.page import asset
from widener.server.guard import Guard
from widener.server.review import corrections, downloads, examples, pages, views
from widener.server.review.desk import Desk
from widener.server.review.desks import Desks, at
from widener.server.review.steps import AnyStep, Spot, Upload
from widener.server.review.teaching import Teaching
from widener.server.review.views import Id
from widener.server.work import Checkpoint, reply, work_router

_ROOM_FOR_FILES = 10  # times --max-bytes: a file is mostly fonts and pictures
_SHARED = ("page.css", "notes.js")  # with the reports
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}


class Request(BaseModel):
    desk: str = ""


class Change(Request):
    """The page sends one again if no answer came, so it has an `id` to be known by."""

    id: Annotated[str, StringConstraints(min_length=1, max_length=100)]


class Taking(Change):
    step: AnyStep


class Uploading(Change, Upload):
    pass


class Looking(Request):
    file: Id | None = None
    part: Id = 0
    place: Spot | None = None
    sought: Annotated[str, StringConstraints(max_length=1000)] = ""


class Paging(Request):
    file: Id
    page: str = ""


class Downloading(Request):
    what: Literal["masked", "corrections", "log"]
    file: Id | None = None


def page_routes(guard: Guard, desks: Desks) -> APIRouter:
    router = APIRouter()
    own = files("widener.server").joinpath("page").iterdir()
    assets = {file.name: file.read_text("utf-8") for file in own}
    assets |= {name: asset(name) for name in _SHARED}
    home = assets.pop("index.html").format(
        max_bytes=guard.max_bytes * _ROOM_FOR_FILES, kind="stored" if desks.name else "temporary"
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


def routes(guard: Guard, desks: Desks) -> APIRouter:
    router, teaching = work_router(guard, guard.max_bytes * _ROOM_FOR_FILES), Teaching()

    def once(change: Change, work: Callable[[Desk], Any]) -> Response:
        with at(desks, change.desk) as desk:
            id, answer = desk.case.get("last request", ("", None))
            if id != change.id:
                answer = work(desk)
                desk.case.set("last request", (change.id, answer))
                desk.unsettle()
            return reply(answer)

    @router.post("/review/open")
    def open(_: Request) -> Response:
        return reply({"desk": desks.open(), "name": desks.name})

    @router.post("/review/close")
    def close(request: Request) -> Response:
        desks.close(request.desk)
        return reply({})

    @router.post("/review/upload")
    def upload(file: Uploading, checkpoint: Checkpoint) -> Response:
        return once(file, lambda desk: file.stored(desk, guard.max_bytes, lambda *_: checkpoint(0)))

    @router.post("/review/step")
    def step(taking: Taking) -> Response:
        return once(taking, taking.step.take)

    @router.post("/review/view")
    def view(look: Looking) -> Response:
        with at(desks, look.desk) as desk:
            sheet = views.sheet(desk, look.file, look.part, look.place and look.place[0])
            names, hits = views.names(desk, look.sought), views.hits(desk.case, look.sought)
            more = {"sheet": sheet, "names": names, "hits": hits, "examples": examples.tally(desk)}
            return reply(views.overview(desk) | more)

    @router.post("/review/names")
    def names(look: Looking) -> Response:
        with at(desks, look.desk) as desk:
            return reply(views.names(desk, look.sought))

    @router.post("/review/doubt")
    def doubt(look: Looking) -> Response:
        with at(desks, look.desk) as desk:
            return reply(views.next_doubt(desk.case, look.file, look.place))

    @router.post("/review/uncertain")
    def uncertain(request: Request) -> Response:
        with at(desks, request.desk) as desk:
            return reply(examples.least_certain(desk))

    @router.post("/review/train")
    def train(request: Request) -> Response:
        with at(desks, request.desk) as desk:
            teaching.start(desk)
            return reply(teaching.state(desk))

    @router.post("/review/training")
    def training(request: Request) -> Response:
        with at(desks, request.desk) as desk:
            return reply(teaching.state(desk))

    @router.post("/review/reach")
    def reach(look: Looking) -> Response:
        with at(desks, look.desk) as desk:
            own = views.reach_of(desk.case, look.place or (0, 0, 0))
            return reply(own._asdict() | {"places": len(own.places)})

    @router.post("/review/pages")
    def list_pages(wanted: Paging) -> Response:
        with at(desks, wanted.desk) as desk:
            return reply(pages.listed(desk, wanted.file))

    @router.post("/review/painted")
    def paint(wanted: Paging) -> Response:
        with at(desks, wanted.desk) as desk:
            return reply(pages.painted(desk, wanted.file, wanted.page))

    @router.post("/review/download")
    def download(wanted: Downloading, checkpoint: Checkpoint) -> Response:
        def tick() -> None:
            checkpoint(0)

        with at(desks, wanted.desk) as desk:
            if wanted.what == "corrections":
                made = downloads.Download(
                    "corrections.jsonl", corrections.as_records(desk.case, desk.policy), []
                )
            elif wanted.what == "log":
                made = downloads.log(desk, tick)
            elif wanted.file is None:
                made = downloads.masked_files(desk, tick)
            else:
                made = downloads.masked_file(desk, wanted.file, tick)
        return reply(made._asdict() | {"data": b64encode(made.data).decode()})

    return router
