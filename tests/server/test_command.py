"""`widener serve`, with the default model."""

import socket

from tests.helpers import jsonl, parsed
from tests.server.servers import command


def test_the_answer_is_the_record_that_tag_writes(cli, file):
    record = {"id": "a", "text": "😀 Angela Merkel flew to Paris. Ask a@b.org of zeta.", "day": 2}
    rules = "--patterns", "--terms", f"PLAN={file('plans.txt', 'Zeta')}"
    (expected,) = parsed(cli("tag", file("a.jsonl", jsonl(record)), *rules).out)
    assert {entity["found_by"] for entity in expected["entities"]} == {"model", "pattern", "term"}
    with command(*rules) as (_, client):
        assert client.post("/v1/tag", json=record).json() == expected
        assert client.post("/v1/tag", json=[record, record]).json() == [expected] * 2


def test_sigterm_finishes_the_request_in_flight_and_no_text_is_logged():
    body = jsonl({"text": "Secret talks began in Paris. " * 200}).encode()
    with command() as (process, client):
        assert client.post("/v1/tag?Secret", content=b"Secret").status_code == 422
        with socket.create_connection(
            ("127.0.0.1", client.base_url.port), timeout=120
        ) as connection:
            head = (
                "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nX-API-Key: sesame\r\n"
                f"Expect: 100-continue\r\nContent-Length: {len(body)}"
            )
            connection.sendall(head.encode() + b"\r\n\r\n")
            assert connection.recv(100).startswith(b"HTTP/1.1 100")  # the server has taken it up
            process.terminate()
            connection.sendall(body)
            with connection.makefile("rb") as answer:
                assert answer.read().count(b'"LOC"') == 200
        assert "Secret" not in process.communicate(timeout=60)[0]
        assert process.returncode == 0


def test_documents_may_not_see_each_other(cli):
    assert cli("serve", "--wrap", "corpus").status == 2
