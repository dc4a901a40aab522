"""Real servers on loopback."""

import os
import re
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import replace

import httpx
import uvicorn

from tests.helpers import WIDENER
from widener import Entity
from widener.case import store
from widener.case.review.asked import Asked
from widener.rules import Rules
from widener.server.app import create_app, listen, review_app
from widener.server.guard import Guard
from widener.server.review.desk import Desk
from widener.server.review.desks import StoredDesk, TemporaryDesks
from widener.tagger import as_document

KEY = {"Authorization": "Bearer sesame"}


class Knowing:
    """A tagger that knows a few names, so that tests do not depend on a model's opinions."""

    labels = ("PER", "ORG", "LOC")
    rules = Rules()
    names = (
        ("Ilsa Brenmark", "PER", 0.9968),
        ("Odo Varnick", "PER", 0.99),
        ("Corwin Ashgrove", "PER", 0.98),
        ("Hope Winter", "PER", 0.97),
        ("Quorix", "ORG", 0.45),
        ("Petra Halvorix", "PER", 0.3),
        ("Ofgem", "AUTHORITY", 0.95),
        ("Paris", "LOC", 0.95),
    )

    def tag_many(self, documents, progress=None, threshold=None):
        for document in map(as_document, documents):
            entities = [
                Entity(*match.span(), label, name, score)
                for name, label, score in self.names
                for match in re.finditer(name, document.text)
            ]
            yield replace(document, entities=tuple(sorted(entities, key=lambda e: e.start)))


def _client(url):
    return httpx.Client(base_url=url, headers=KEY, timeout=120, trust_env=False)


def serving(tagger=None, key="sesame", max_bytes=100_000, n_workers=1, n_waiting=8, **more):
    """`serve`, in a thread."""
    tagger, port = tagger or Knowing(), more.pop("port", 0)
    guard, desks = (
        Guard(key, max_bytes, n_workers, n_waiting),
        TemporaryDesks(Asked(), lambda _: tagger),
    )
    return _running(create_app(tagger, "stub", guard, desks, **more), port)


@contextmanager
def reviewing(case, *inputs, port=0, **asked):
    """`review`, in a thread. Its token is sesame."""
    with store.opened(case) as stored:
        desk = Desk(stored, Asked(list(map(str, inputs)), **asked), lambda _: Knowing())
        with _running(review_app(StoredDesk(desk), Guard("sesame", 10**6, 2, 8)), port) as client:
            yield client


@contextmanager
def _running(app, port):
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with listen("127.0.0.1", port) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with _client(url) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(60)


@contextmanager
def command(*options):
    """`widener serve`, as a process."""
    env = os.environ | {"WIDENER_API_KEY": "sesame"}
    arguments = [*WIDENER, "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(
        arguments, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            with _client(url) as client:
                yield process, client
        finally:
            process.kill()
