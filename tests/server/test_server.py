"""A real server on loopback."""

import os
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from tests.helpers import WIDENER, found, jsonl, parsed
from widener import Document, read
from widener.files.json_values import to_json
from widener.server.app import create_app, listen
from widener.server.guard import Guard

TEXT = "😀 Angela Merkel flew to Paris."
KEY = {"Authorization": "Bearer sesame"}
CONFIG = """<View><Labels name="ner" toName="story"><Label value="Person" predicted_values="PER"/>
<Label value="loc"/></Labels><Text name="story" value="$body"/></View>"""


@contextmanager
def command(*options):
    env = os.environ | {"WIDENER_API_KEY": "sesame"}
    arguments = [*WIDENER, "serve", "--port", "0", *options]
    with subprocess.Popen(
        arguments, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, headers=KEY, timeout=120, trust_env=False) as client:
                yield process, client
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with command("--max-bytes", "100000") as (_, client):
        yield client


def test_the_answer_is_the_record_that_tag_writes(client, cli, file):
    record = {"id": "a", "text": TEXT, "day": 2}
    (expected,) = parsed(cli("tag", file("a.jsonl", jsonl(record))).out)
    assert client.post("/v1/tag", json=record).json() == expected
    assert client.post("/v1/tag", json=[record, record]).json() == [expected] * 2
    for body in ({"text": [TEXT, ""]}, [TEXT, ""]):
        assert [one["entities"] for one in client.post("/v1/tag", json=body).json()] == [
            expected["entities"],
            [],
        ]


@pytest.mark.parametrize(
    "body",
    [b"{", b"\xff", b"", b'"a"', b'{"text": 1}', b'[{"body": "a"}]', b"[" * 50_000],
    ids=lambda b: b[:9],
)
def test_a_bad_body_is_422(client, body):
    assert client.post("/v1/tag", content=body).status_code == 422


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
        connection.sendall(b"POST /v1/tag HTTP/1.1\r\nHost: a\r\nX-API-Key: sesame\r\n" + rest)
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("path", ["/v1/tag", "/render", "/setup", "/predict"])
def test_the_key_is_needed(client, path):
    body = {"text": "a", "tasks": []}
    for wrong in ("", "Bearer other", "Basic x"):
        assert client.post(path, json=body, headers={"Authorization": wrong}).status_code == 401
    assert client.post(path, json=body, auth=("anyone", "sesame")).status_code == 200


def test_openapi(client):
    route = client.get("/openapi.json").json()["paths"]["/v1/tag"]["post"]
    assert route["requestBody"]["content"]["application/json"]["schema"]["anyOf"][0][
        "required"
    ] == ["text"]
    assert route["responses"].keys() >= {"200", "413", "422", "503"}


def test_label_studio_from_setup_to_export(client, file):
    assert client.get("/health").json() == {"status": "UP"}
    version = client.post("/setup", json={"project": "1.17", "schema": CONFIG}).json()[
        "model_version"
    ]
    task = {"id": 5, "data": {"body": TEXT}}
    (result,) = client.post(
        "/predict", json={"tasks": [task], "label_config": CONFIG, "params": {}}
    ).json()["results"]
    assert result["model_version"] == version
    assert {(one["from_name"], one["to_name"], one["type"]) for one in result["result"]} == {
        ("ner", "story", "labels")
    }
    export = file("export.json", to_json([task | {"annotations": [result]}]))
    assert found(*read(export)) == [("Angela Merkel", "Person"), ("Paris", "loc")]
    assert "predicted_values" in client.post("/setup", json={"schema": "<View/>"}).json()["detail"]


def test_the_page(client, page):
    page.goto(str(client.base_url))
    text = TEXT + " <img src=x onerror=alert(1)>"
    page.get_by_label("Text").fill(text)
    page.get_by_role("button").click()
    page.get_by_label("API key").fill("sesame")
    page.get_by_role("button").click()
    assert page.locator("article .text").text_content() == text
    assert page.locator("mark").all_text_contents()[:2] == ["Angela Merkel", "Paris"]
    page.get_by_label("PER 1").uncheck()
    assert page.locator("mark.off").all_text_contents() == ["Angela Merkel"]

    drop = (
        "bytes => { const t = new DataTransfer(); "
        "t.items.add(new File([new Uint8Array(bytes)], 'a.txt')); return t }"
    )
    for content, shown in (
        (b"She lives in Oslo.", "mark:text-is('Oslo')"),
        (b"M\xfcller", "text=not UTF-8"),
    ):
        page.dispatch_event(
            "#text", "drop", {"dataTransfer": page.evaluate_handle(drop, list(content))}
        )
        page.wait_for_selector(shown)
    assert all(url.startswith(str(client.base_url)) for url in page.requests)


def test_sigterm_finishes_the_request_in_flight_and_no_text_is_logged():
    body = jsonl({"text": "Secret talks began in Paris. " * 200}).encode()
    with command() as (process, client):
        assert client.post("/v1/tag?Secret", content=b"Secret").status_code == 422
        with socket.create_connection(
            ("127.0.0.1", client.base_url.port), timeout=120
        ) as connection:
            head = (
                "POST /v1/tag HTTP/1.1\r\nHost: a\r\nX-API-Key: sesame\r\nExpect: 100-continue\r\n"
                f"Content-Length: {len(body)}"
            )
            connection.sendall(head.encode() + b"\r\n\r\n")
            assert connection.recv(100).startswith(b"HTTP/1.1 100")  # the server has taken it up
            process.terminate()
            connection.sendall(body)
            with connection.makefile("rb") as answer:
                assert answer.read().count(b'"LOC"') == 200
        assert "Secret" not in process.communicate(timeout=60)[0]
        assert process.returncode == 0


class Held:
    """A tagger that works until it is let go."""

    def __init__(self):
        self.started, self.released = threading.Event(), threading.Event()

    def tag_many(self, documents):
        self.started.set()
        assert self.released.wait(60)
        return [Document("", entities=())]


def test_overload_is_503_and_health_still_answers():
    tagger, listener = Held(), listen("127.0.0.1", 0)
    server = uvicorn.Server(
        uvicorn.Config(create_app(tagger, "held", Guard(None, 100, 1, 1)), log_level="error")
    )
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with (
        ThreadPoolExecutor() as pool,
        httpx.Client(base_url=url, timeout=60, trust_env=False) as client,
    ):
        pool.submit(server.run, [listener])
        try:
            posts = [pool.submit(client.post, "/v1/tag", json={"text": "a"}) for _ in range(3)]
            while not any(post.done() for post in posts):
                time.sleep(0.01)
            assert tagger.started.wait(60)
            assert client.get("/health").status_code == 200
            tagger.released.set()
            answers = sorted(
                (post.result().status_code, post.result().headers.get("Retry-After"))
                for post in posts
            )
            assert answers == [(200, None), (200, None), (503, "1")]
            assert client.post("/v1/tag", json={"text": "a"}).status_code == 200
        finally:
            tagger.released.set()
            server.should_exit = True


def test_documents_may_not_see_each_other(cli):
    assert cli("serve", "--wrap", "corpus").status == 2
