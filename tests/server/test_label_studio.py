import base64

import pytest

from tests.helpers import found
from widener import read
from widener.files.json_values import to_json

TEXT = "😀 Ilsa Brenmark flew to Paris."
CONFIG = """<View><Labels name="ner" toName="story"><Label value="Person" predicted_values="PER"/>
<Label value="loc"/></Labels><Text name="story" value="$body"/></View>"""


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
    assert found(*read(export)) == [("Ilsa Brenmark", "Person"), ("Paris", "loc")]
    assert "predicted_values" in client.post("/setup", json={"schema": "<View/>"}).json()["detail"]


def test_a_label_is_matched_and_stored_by_its_alias(client):
    config = CONFIG.replace('predicted_values="PER"', 'alias="per"').replace(
        'value="loc"', 'value="loc" alias="L"'
    )
    body = {"tasks": [{"data": {"body": TEXT}}], "label_config": config}
    (result,) = client.post("/predict", json=body).json()["results"]
    assert [one["value"]["labels"] for one in result["result"]] == [["per"], ["L"]]


@pytest.mark.parametrize(
    "body",
    [
        [],
        {"tasks": [{}]},
        {"tasks": [{"data": {"text": 1}}]},
        {"tasks": [], "label_config": "<View"},
        {"tasks": [], "label_config": CONFIG.replace("ner", "n" * 50_000)},
    ],
)
def test_a_bad_request_is_422(client, body):
    assert client.post("/predict", json=body).status_code == 422


def predict(client, attributes, *data):
    config = CONFIG.replace('value="$body"', attributes)
    tasks = [{"data": one} for one in data]
    return client.post("/predict", json={"tasks": tasks, "label_config": config})


@pytest.mark.parametrize(
    ("value", "data", "shown"),
    [
        ("$doc.body", {"doc": {"body": TEXT}}, TEXT),
        ("$doc.body", {"doc.body": TEXT, "doc": {"body": "other"}}, TEXT),
        ("$docs[1].parts.0", {"docs": [{}, {"parts": [TEXT]}]}, TEXT),
        ("Title: $text", {"text": TEXT}, f"Title: {TEXT}"),
        ("Title: $text", {"$undefined$": TEXT}, f"Title: {TEXT}"),
        ("$n, $ok: $text", {"n": 2.0, "ok": True, "text": TEXT}, f"2, true: {TEXT}"),
        (
            "$a $b $c: $text",
            {"b": None, "c": [1, "x"], "text": TEXT},
            f"undefined null 1,x: {TEXT}",
        ),
    ],
)
def test_offsets_count_the_text_that_the_annotator_sees(client, file, value, data, shown):
    (result,) = predict(client, f'value="{value}"', data).json()["results"]
    spans = [(one["value"]["start"], one["value"]["end"]) for one in result["result"]]
    assert [shown[start:end] for start, end in spans] == ["Ilsa Brenmark", "Paris"]
    export = file("export.json", to_json([{"data": data, "annotations": [result]}]))
    (document,) = read(export, text_field=value)
    assert (document.text, document.meta) == (shown, {})
    assert found(document) == [("Ilsa Brenmark", "Person"), ("Paris", "loc")]


def test_a_text_in_base64_is_decoded(client):
    encoded = base64.b64encode(TEXT.encode()).decode()
    attributes = 'value="$body" encoding="base64unicode"'
    plain = predict(client, 'value="$body"', {"body": TEXT})
    assert predict(client, attributes, {"body": encoded}).json() == plain.json()
    assert predict(client, attributes, {"body": TEXT}).status_code == 422


@pytest.mark.parametrize(
    ("attributes", "named"),
    [
        ('value="$body" valueType="url"', 'valueType="url"'),
        ('value="$body" valuetype="url"', 'valueType="url"'),
        ('value="$body" resolver="csv|column=1"', "resolver"),
        ('value="$body[{{idx}}]"', "<Repeater>"),
    ],
)
def test_a_text_that_is_not_in_the_task_is_refused_by_name(client, attributes, named):
    setup = client.post("/setup", json={"schema": CONFIG.replace('value="$body"', attributes)})
    for response in (setup, predict(client, attributes, {"body": "/data/upload/1/a.txt"})):
        assert response.status_code == 422 and named in response.json()["detail"]


def test_a_value_that_finds_no_text_is_refused(client):
    response = predict(client, 'value="Title: $doc.body"', {"doc": {"text": TEXT}})
    assert response.status_code == 422 and "$doc.body" in response.json()["detail"]


def test_a_template_cannot_multiply_a_request(client):
    response = predict(client, f'value="{"$a " * 5000}"', {"a": "x" * 5000})
    assert response.status_code == 422 and "Send fewer" in response.json()["detail"]
