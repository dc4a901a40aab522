"""Routes that do work: guarded, given JSON, stopped when the client goes, and silent about text."""

import asyncio
import logging
import threading
import traceback
from collections.abc import Awaitable, Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.exceptions import HTTPException as Refused
from starlette.requests import ClientDisconnect

from widener.errors import InputError, UsageError
from widener.files.json_values import from_json, to_json
from widener.server.guard import Guard


class Refusal(BaseModel):
    detail: str


_REFUSALS = {
    401: "The API key is missing or wrong.",
    408: "The body took too long to arrive.",
    413: "The body is too large, or the reply would be.",
    422: "The body is not JSON of the right shape.",
    503: "The queue is full: see Retry-After.",
}

_Handler = Callable[[Request], Awaitable[Response]]


def work_router(guard: Guard, limit: int) -> APIRouter:
    """Its endpoints are plain functions of a pydantic body, each run in a thread."""

    class WorkRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                try:
                    async with guard.admitted(request, limit) as body:
                        return await _in_turn(handle, request, body, guard.turns(len(body)))
                except ClientDisconnect:
                    raise HTTPException(400, "The client went away.") from None

            return guarded

    responses: dict[int | str, dict[str, Any]] = {
        status: {"description": cause, "model": Refusal} for status, cause in _REFUSALS.items()
    }
    return APIRouter(route_class=WorkRoute, responses=responses)


def reply(value: object) -> Response:
    return Response(to_json(value), media_type="application/json")


class _Work(Request):
    """A request whose body has arrived. It is JSON whatever it claims: `curl -d` claims a form."""

    def __init__(self, request: Request, body: bytes) -> None:
        super().__init__({**request.scope, "headers": [(b"content-type", b"application/json")]})
        self._arrived = body
        self.abandoned = threading.Event()

    async def body(self) -> bytes:
        return self._arrived

    async def json(self) -> Any:
        try:
            return from_json(self._arrived.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise HTTPException(422, f"The body is not valid JSON in UTF-8 ({error}).") from None

    def checkpoint(self, _n_characters: float = 0) -> None:
        if self.abandoned.is_set():
            raise ClientDisconnect


async def _checkpoint(request: Request) -> Callable[[float], None]:
    assert isinstance(request, _Work)
    return request.checkpoint


# Raises once the client has gone. As a tagger's `progress`, it is called between batches.
Checkpoint = Annotated[Callable[[float], None], Depends(_checkpoint)]


async def _in_turn(
    handle: _Handler, request: Request, body: bytes, turns: asyncio.Semaphore
) -> Response:
    work = _Work(request, body)
    gone = asyncio.ensure_future(request.receive())  # after the body, only that is left to come
    gone.add_done_callback(lambda _: work.abandoned.set())
    turn = asyncio.ensure_future(turns.acquire())
    try:
        await asyncio.wait([gone, turn], return_when=asyncio.FIRST_COMPLETED)
        work.checkpoint()
        return await _answered(handle, work)
    finally:
        gone.cancel()
        if not turn.cancel():
            turns.release()


async def _answered(handle: _Handler, request: Request) -> Response:
    try:
        return await handle(request)
    except (Refused, ClientDisconnect):
        raise
    except RequestValidationError as error:
        raise HTTPException(422, _complaint(error)) from None
    except (InputError, UsageError) as error:
        raise HTTPException(422, str(error)) from None
    except Exception as error:  # its message may quote the text, so only its place is logged
        place = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("uvicorn.error").error("%s in\n%s", type(error).__name__, place)
        raise HTTPException(500, "The work failed. The server's log says where.") from None


def _complaint(invalid: RequestValidationError) -> str:
    """One line, for the alternative that the body came nearest to. FastAPI's would echo it all."""

    def path(error: dict[str, Any]) -> list[str | int]:
        steps, value = [], invalid.body
        for step in error["loc"][1:]:  # the names of a union's members stand among the steps
            if isinstance(value, list if isinstance(step, int) else dict) and (
                isinstance(step, int) or step in value
            ):
                steps.append(step)
                value = value[step]
        return steps + [error["loc"][-1]] * (error["type"] == "missing" and len(error["loc"]) > 1)

    error = max(invalid.errors(), key=lambda error: len(path(error)))
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path(error))
    return f"body{place}: {error['msg']}. /openapi.json gives the right shape."
