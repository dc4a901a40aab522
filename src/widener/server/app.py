"""The routes, and the server that runs them."""

import logging
import socket
import traceback
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from widener.document import Document
from widener.errors import InputError, WidenerError
from widener.files.json_values import from_json, to_json
from widener.formats.records.jsonl import to_record
from widener.formats.records.record import carrying
from widener.reports import page
from widener.reports.highlight import Palette
from widener.server import label_studio, schema
from widener.server.guard import Guard
from widener.tagger import Tagger

_REFUSALS: dict[int | str, dict[str, Any]] = {
    401: {"description": "The API key is missing or wrong."},
    413: {"description": "The body is too large."},
    422: {"description": "The body is not JSON of the right shape."},
    503: {"description": "The queue is full: see Retry-After."},
}


def create_app(tagger: Tagger, model_name: str, guard: Guard) -> FastAPI:
    # The interactive docs would load their scripts from elsewhere.
    app = FastAPI(title="widener", version=version("widener"), docs_url=None, redoc_url=None)
    form = page.asset("form.html", "widener.server")
    script = page.asset("form.js", "widener.server")
    home = (
        page.opening("widener", script, connect=True)
        + form
        + page.FILTERS
        + '<div id="result"></div>'
        + page.CLOSING
    )

    async def respond(request: Request, work: Callable[[Any], object]) -> Response:
        body = await guard.run(request, lambda body: _worked(work, body))
        return Response(body, media_type="application/json")

    def tagged(body: Any) -> object:
        many = isinstance(body, list) or (
            isinstance(body, dict) and isinstance(body.get("text"), list)
        )
        records = [to_record(document) for document in tagger.tag_many(_documents(body))]
        return records if many else records[0]

    def rendered(body: Any) -> object:
        palette = Palette()
        texts = [document.text for document in _documents(body)]
        return {
            "html": "".join(page.article(document, palette) for document in tagger.tag_many(texts))
        }

    @app.post(
        "/v1/tag",
        response_model=schema.Record | list[schema.Record],
        responses=_REFUSALS,
        openapi_extra=schema.request_body(),
    )
    async def tag(request: Request) -> Response:
        """The record that `widener tag` writes, or a list of them for a list."""
        return await respond(request, tagged)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "UP"}

    @app.get("/", include_in_schema=False)
    async def show_page() -> HTMLResponse:
        return HTMLResponse(home)

    @app.post("/render", include_in_schema=False)
    async def render(request: Request) -> Response:
        return await respond(request, rendered)

    @app.post("/setup", tags=["Label Studio"], responses=_REFUSALS)
    async def setup(request: Request) -> Response:
        return await respond(request, lambda body: label_studio.setup(tagger, body, model_name))

    @app.post("/predict", tags=["Label Studio"], responses=_REFUSALS)
    async def predict(request: Request) -> Response:
        return await respond(request, lambda body: label_studio.predict(tagger, body, model_name))

    @app.post("/webhook", tags=["Label Studio"], status_code=204)
    async def webhook() -> None:
        """Label Studio reports every change here. Training is done on its export instead."""

    return app


def _worked(work: Callable[[Any], object], body: bytes) -> str:
    try:
        parsed = from_json(body.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise HTTPException(422, f"The body is not valid JSON in UTF-8 ({error}).") from None
    try:
        return to_json(work(parsed))
    except InputError as error:
        raise HTTPException(422, str(error)) from None
    except Exception as error:  # its message may quote the text, so only its place is logged
        place = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("uvicorn.error").error("%s in\n%s", type(error).__name__, place)
        raise HTTPException(500, "Tagging failed. The server's log says where.") from None


def _documents(body: Any) -> list[Document]:
    if isinstance(body, dict) and isinstance(body.get("text"), list):
        body = [body | {"text": text} for text in body["text"]]
    documents = []
    for number, item in enumerate(body if isinstance(body, list) else [body], 1):
        fields = {"text": item} if isinstance(item, str) and isinstance(body, list) else item
        if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
            raise InputError(
                f'Item {number} has no text. Send {{"text": "..."}}, or a list of those.'
            )
        documents.append(carrying(Document(fields.pop("text")), fields, f"request#{number}"))
    return documents


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise WidenerError(
            f"Cannot listen on {host}, port {port} ({error.strerror}). Check --host and --port."
        ) from None


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the requests in flight."""
    # No access log: a careless client could put text in a URL.
    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])
