"""The application, and the server that runs it."""

import math
import socket
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI

from widener.errors import WidenerError
from widener.server import label_studio, tagging
from widener.server.guard import Guard
from widener.server.origins import OwnOrigin
from widener.server.review import routes as review
from widener.server.review.desks import Desks
from widener.tagger import Tagger


def review_app(desks: Desks, guard: Guard, hosts: Collection[str] | None = ()) -> FastAPI:
    """The page alone. `hosts` are the names that it has beside loopback's, or None for any."""
    app = FastAPI(
        title="widener",
        version=version("widener"),
        lifespan=_lifespan,
        docs_url=None,  # the interactive docs would load their scripts from elsewhere
        redoc_url=None,
        telemetry={"auto_configure": False},  # whatever the environment says
    )
    app.add_middleware(OwnOrigin, hosts=hosts)
    # These serve the page alone, and change with it.
    app.include_router(review.page_routes(guard, desks), include_in_schema=False)
    app.include_router(review.routes(guard, desks), include_in_schema=False)
    return app


def create_app(
    tagger: Tagger, model_name: str, guard: Guard, desks: Desks, hosts: Collection[str] | None = ()
) -> FastAPI:
    app = review_app(desks, guard, hosts)
    app.include_router(tagging.routes(tagger, guard))
    app.include_router(label_studio.routes(tagger, model_name, guard), tags=["Label Studio"])

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "UP"}

    @app.post("/webhook", tags=["Label Studio"], status_code=204)
    async def webhook() -> None:
        """Label Studio reports every change here. Training is done on its export instead."""

    return app


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    # The guard gives out turns. A second limit would put short requests behind long ones again.
    current_default_thread_limiter().total_tokens = math.inf
    yield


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
