"""What a request must pass before any work is done for it: the key, its size, a free place."""

import asyncio
import base64
import binascii
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

Result = TypeVar("Result")

_BODY_SECONDS = 60  # so that a stalled upload cannot keep its place


class Guard:
    def __init__(self, api_key: str | None, max_bytes: int, n_workers: int, n_waiting: int) -> None:
        self._api_key, self._max_bytes = api_key, max_bytes
        self._free_places = n_workers + n_waiting
        self._turns = asyncio.Semaphore(n_workers)
        self._workers = ThreadPoolExecutor(n_workers)

    async def run(self, request: Request, work: Callable[[bytes], Result]) -> Result:
        """Do the work on the request's body in another thread, so that the server stays awake."""
        self._check_key(request)
        self._check_size(int(request.headers.get("content-length", 0)))
        if not self._free_places:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"})
        self._free_places -= 1
        try:
            body = await self._body(request)
            async with self._turns:
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await asyncio.get_running_loop().run_in_executor(self._workers, work, body)
        except ClientDisconnect:
            raise HTTPException(400, "The client went away.") from None
        finally:
            self._free_places += 1

    async def _body(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    self._check_size(len(body))
        except TimeoutError:
            raise HTTPException(
                408, f"The body took over {_BODY_SECONDS} seconds to arrive."
            ) from None
        return bytes(body)

    def _check_size(self, n_bytes: int) -> None:
        if n_bytes > self._max_bytes:
            raise HTTPException(
                413, f"The body is over {self._max_bytes:,} bytes. Send less, or raise --max-bytes."
            )

    def _check_key(self, request: Request) -> None:
        if not self._api_key:
            return
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        given = request.headers.get("x-api-key", credentials).encode("latin-1")
        if scheme.lower() == "basic":  # the only way that Label Studio can send one
            try:
                given = base64.b64decode(credentials.encode("latin-1")).partition(b":")[2]
            except binascii.Error:
                given = b""
        if not secrets.compare_digest(given, self._api_key.encode()):
            raise HTTPException(
                401,
                "Send the API key as `Authorization: Bearer KEY`.",
                {"WWW-Authenticate": "Bearer"},
            )
