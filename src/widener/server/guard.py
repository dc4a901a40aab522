"""What a request must pass before any work is done for it: the key, its size, its turn."""

import asyncio
import base64
import binascii
import secrets
from bisect import bisect_left
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import HTTPException, Request

_BODY_SECONDS = 60  # so that a stalled upload cannot keep its place
_LANE_BYTES = (3_000, 30_000, 300_000, 3_000_000)  # a request waits only for those of its own size


class Guard:
    def __init__(self, api_key: str | None, max_bytes: int, n_workers: int, n_waiting: int) -> None:
        self.max_bytes = max_bytes
        self._api_key, self._n_workers, self._n_waiting = api_key, n_workers, n_waiting
        self._turns = [asyncio.Semaphore(n_workers) for _ in range(len(_LANE_BYTES) + 1)]
        self._n_admitted = [0] * len(self._turns)

    @asynccontextmanager
    async def admitted(self, request: Request, limit: int) -> AsyncIterator[bytes]:
        """The request's body, while it holds a place in the queue."""
        self._check_key(request)
        stated = int(request.headers.get("content-length", limit))
        _check_size(stated, limit)
        lane = bisect_left(_LANE_BYTES, stated)
        # A queue of large files would fill the memory.
        n_places = self._n_workers + (self._n_waiting if stated <= self.max_bytes else 0)
        if self._n_admitted[lane] >= n_places:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"})
        self._n_admitted[lane] += 1
        try:
            yield await _body(request, limit)
        finally:
            self._n_admitted[lane] -= 1

    def turns(self, n_bytes: int) -> asyncio.Semaphore:
        return self._turns[bisect_left(_LANE_BYTES, n_bytes)]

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


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body), limit)
    except TimeoutError:
        raise HTTPException(408, f"The body took over {_BODY_SECONDS} seconds to arrive.") from None
    return bytes(body)


def _check_size(n_bytes: int, limit: int) -> None:
    if n_bytes > limit:
        raise HTTPException(
            413, f"The body is over {limit:,} bytes. Send less, or raise --max-bytes."
        )
