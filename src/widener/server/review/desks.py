"""Which case a request is about: the one that `review` opened, or a tab's temporary one."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Protocol

from fastapi import HTTPException

from widener.case import store
from widener.case.review.asked import Asked
from widener.server.review.desk import Desk, Load

_MOST_TABS = 32


class Desks(Protocol):
    name: str | None  # of a stored case

    def open(self) -> str:
        """What the page is to send with each request."""

    def close(self, id: str) -> None:
        """The page has gone."""

    def __getitem__(self, id: str) -> Desk: ...


class StoredDesk:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.name = desk.case.path.name if desk.case.path else None

    def open(self) -> str:
        return ""

    def close(self, id: str) -> None:
        """It stays open for the next page."""

    def __getitem__(self, id: str) -> Desk:
        return self._desk


class TemporaryDesks:
    """One for each tab. If a tab finds that its own has gone, it makes it again from its steps."""

    name: str | None = None

    def __init__(self, asked: Asked, load: Load) -> None:
        self._asked, self._load, self._lock = asked, load, threading.Lock()
        self._open: dict[str, tuple[Desk, ExitStack]] = {}  # the last used comes last

    def open(self) -> str:
        id, stack = secrets.token_urlsafe(32), ExitStack()
        desk = Desk(stack.enter_context(store.opened()), self._asked, self._load)
        with self._lock:
            self._open[id] = desk, stack
            oldest = list(self._open)[:-_MOST_TABS]
        for one in oldest:
            self.close(one)
        return id

    def close(self, id: str) -> None:
        with self._lock:
            own = self._open.pop(id, None)
        if own:
            with own[0].lock:
                own[1].close()

    def __getitem__(self, id: str) -> Desk:
        with self._lock:
            if id not in self._open:
                raise HTTPException(410, "This review is not on the server.")
            self._open[id] = self._open.pop(id)
            return self._open[id][0]


@contextmanager
def at(desks: Desks, id: str) -> Iterator[Desk]:
    desk = desks[id]
    with desk.turn():
        yield desk
