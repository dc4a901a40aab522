import pytest

from tests.server.servers import Knowing, serving

TEXT = "😀 Ilsa Brenmark flew to Paris."


def test_a_list_gives_a_list(client):
    entities = client.post("/v1/tag", json={"text": TEXT}).json()["entities"]
    assert [(e["start"], e["end"]) for e in entities] == [(2, 15), (24, 29)]
    for body in ({"text": [TEXT, ""]}, [TEXT, ""], [{"text": TEXT}, ""]):
        assert [r["entities"] for r in client.post("/v1/tag", json=body).json()] == [entities, []]
    assert client.post("/v1/tag", json=[]).json() == []


def test_other_fields_come_back(client):
    records = client.post("/v1/tag", json={"text": ["a", "b"], "id": 7, "day": 2}).json()
    assert [(r["id"], r["meta"]) for r in records] == [(7, {"day": 2})] * 2
    record = client.post("/v1/tag", json={"text": "a", "id": [1], "copy": None}).json()
    assert (record["id"], record["meta"]) == ("request#1", {"id": [1], "copy": None})


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "text/plain"])
def test_a_body_is_json_whatever_it_claims(client, kind):
    body = b'\xef\xbb\xbf{"text": "half \\ud83d of Paris", "n": NaN}'
    record = client.post("/v1/tag", content=body, headers={"Content-Type": kind}).json()
    assert (record["text"], record["meta"]) == ("half \ud83d of Paris", {"n": None})


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (b"{", "not valid JSON"),
        (b"\xff", "not valid JSON"),
        (b"[" * 50_000, "not valid JSON"),
        (b"", "body: Field required"),
        (b"null", "body: "),
        (b'{"text": "a", "\\ud83d": 1}', "unicode"),
        (b'"Secret"', "body: Input should be"),
        (b'{"text": 1}', "body.text: Input should be a valid string"),
        (b'{"text": ["Secret", 1]}', "body.text[1]: Input should be a valid string"),
        (b'["a", {"body": "Secret"}]', "body[1].text: Field required"),
        (b'[{"text": ["Secret"]}]', "body[0].text: Input should be a valid string"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_body_is_422_in_one_line(client, body, detail):
    answer = client.post("/v1/tag", content=body)
    assert answer.status_code == 422
    assert detail in answer.json()["detail"]
    assert "Secret" not in answer.text


def test_a_small_request_cannot_ask_for_a_huge_reply(client):
    answer = client.post("/v1/tag", json={"text": ["a"] * 1000, "note": "x" * 50_000})
    assert answer.status_code == 413
    assert "10,000,000 bytes" in answer.json()["detail"]
    assert len(client.post("/v1/tag", json={"text": ["a"] * 1000, "note": "x" * 50}).json()) == 1000


def test_render(client):
    html = client.post("/render", json={"text": "<b>Paris"}).json()["html"]
    assert "&lt;b&gt;<mark" in html


def test_openapi_describes_the_bodies(client):
    api = client.get("/openapi.json").json()

    def required(path):
        schema = api["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]
        name = schema.get("anyOf", [schema])[0]["$ref"].split("/")[-1]
        return api["components"]["schemas"][name].get("required")

    assert [required(path) for path in ("/v1/tag", "/predict", "/setup")] == [
        ["text"],
        ["tasks"],
        None,
    ]
    responses = api["paths"]["/v1/tag"]["post"]["responses"]
    assert responses.keys() >= {"200", "401", "413", "422", "503"}
    assert responses["422"]["content"]["application/json"]["schema"]["$ref"].endswith("Refusal")


def test_a_failure_is_500_and_logs_no_text(capfd):
    class Failing(Knowing):
        def tag_many(self, documents, progress):
            raise RuntimeError(documents[0].text)

    with serving(Failing()) as client:
        answer = client.post("/v1/tag", json={"text": "Secret"})
    log = capfd.readouterr().err
    assert answer.status_code == 500
    assert "RuntimeError" in log
    assert "Secret" not in log + answer.text
