"""Only the server's own page, and programs, may use it. A web page from elsewhere may not."""

import ipaddress
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class OwnOrigin:
    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        """`hosts` are the names that it answers to beside those of loopback, or None for any."""
        self._app = app
        self._hosts = None if hosts is None else {_name(host) for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = scope["type"] == "http" and self._refusal(scope["method"], Headers(scope=scope))
        answer = JSONResponse({"detail": refusal}, 403) if refusal else self._app
        await answer(scope, receive, send)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        host = headers.get("host", "localhost")
        # A site whose name is pointed at 127.0.0.1 counts as this origin in a browser.
        if self._hosts is not None and not (is_loopback(_name(host)) or _name(host) in self._hosts):
            return "The server does not answer to this Host. Use its own address, or --allow-host."
        if method in ("GET", "HEAD"):
            return None
        if site := headers.get("sec-fetch-site"):  # which is right behind a proxy too
            is_own = site in ("same-origin", "none")
        else:
            is_own = headers.get("origin", f"://{host}").partition("://")[2].lower() == host.lower()
        return None if is_own else "A page of another site may not post to this server."


def is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost"


def _name(host: str) -> str:
    """Without its port and brackets."""
    with suppress(ValueError):
        return (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    return ""
