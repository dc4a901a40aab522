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
