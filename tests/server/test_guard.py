import json
import queue
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

import pytest

from tests.server.servers import Knowing, serving

LONG = {"text": "held " * 2000}


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 9999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nFFFFFF\r\n" + b"x" * 100_001,
    ],
    ids=["stated", "chunked"],
)
def test_an_oversized_body_is_413_before_it_has_all_come(client, rest):
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30) as connection:
        connection.sendall(
            b"POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nX-API-Key: sesame\r\n" + rest
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("path", ["/v1/tag", "/render", "/setup", "/predict"])
def test_the_key_is_needed(client, path):
    body = {"text": "a", "tasks": []}
    for wrong in ("", "Bearer other", "Basic x"):
        assert client.post(path, json=body, headers={"Authorization": wrong}).status_code == 401
    assert client.post(path, json=body, auth=("anyone", "sesame")).status_code == 200


class Held(Knowing):
    """Works on a text that begins with "held", batch by batch, until it is let go."""

    def __init__(self):
        self.events, self.released = queue.Queue(), threading.Event()

    def tag_many(self, documents, progress):
        if documents[0].text.startswith("held"):
            self.events.put("started")
            try:
                while not self.released.wait(0.02):
                    progress(1)
            finally:
                self.events.put("finished" if self.released.is_set() else "dropped")
        return super().tag_many(documents)

    def next_event(self):
        return self.events.get(timeout=60)


@contextmanager
def holding(**limits):
    tagger = Held()
    with serving(tagger, **limits) as client, ThreadPoolExecutor() as pool:
        try:
            yield tagger, client, pool
        finally:
            tagger.released.set()


def sent(client, value):
    """A connection that has sent a request, and can be closed before the answer."""
    body = json.dumps(value)
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    head = "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nX-API-Key: sesame\r\n"
    head += f"Content-Length: {len(body)}"
    connection.sendall(f"{head}\r\n\r\n{body}".encode())
    return connection


def test_a_queue_full_of_long_requests_is_503_and_short_ones_pass_it():
    with holding(n_waiting=1) as (tagger, client, pool):
        posts = [pool.submit(client.post, "/v1/tag", json=LONG) for _ in range(3)]
        refused = next(as_completed(posts)).result()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert tagger.next_event() == "started"
        assert client.get("/health").status_code == 200
        assert client.post("/v1/tag", json={"text": "Paris"}).json()["entities"]
        assert tagger.events.empty()
        tagger.released.set()
        assert sorted(post.result().status_code for post in posts) == [200, 200, 503]
        assert client.post("/v1/tag", json=LONG).status_code == 200


def test_work_is_dropped_between_batches_when_its_client_goes():
    with holding() as (tagger, client, _):
        with sent(client, LONG):
            assert tagger.next_event() == "started"
        assert tagger.next_event() == "dropped"
        assert client.post("/v1/tag", json={"text": "free " * 2000}).status_code == 200


def test_a_waiting_request_gives_up_its_place_when_its_client_goes():
    with holding(n_waiting=1) as (tagger, client, pool):
        first = pool.submit(client.post, "/v1/tag", json=LONG)
        assert tagger.next_event() == "started"
        with sent(client, LONG):
            client.get("/health")
            assert client.post("/v1/tag", json=LONG).status_code == 503
        for _ in range(3):  # a round trip each, for the server to notice
            client.get("/health")
        with sent(client, {"text": "free " * 2000}) as third:
            client.get("/health")
            tagger.released.set()
            assert third.recv(12) == b"HTTP/1.1 200"
        assert first.result().status_code == 200
        assert list(tagger.events.queue) == ["finished"]
