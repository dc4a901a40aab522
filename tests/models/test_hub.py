import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import transformers

from widener import ModelError, Tagger

COMMIT = "c" * 40
TEXT = "We saw Odo Varnick here today."


@pytest.fixture
def mirror(tiny, tmp_path, monkeypatch):
    """A hub with one model, some/tagger, which serves its facts and its files and nothing else."""
    folder, sent = shutil.copytree(tiny("bert"), tmp_path / "served"), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            file = folder / self.path.removeprefix("/some/tagger/resolve/main/")
            if self.path == "/api/models/some/tagger":
                files = [{"rfilename": one.name} for one in folder.iterdir()]
                body = json.dumps({"id": "some/tagger", "siblings": files}).encode()
            elif file.parent == folder and file.is_file():
                body = file.read_bytes()
                sent.append(file.name)
            else:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", len(body))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        def do_HEAD(self):
            self.do_GET()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
        files = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        yield SimpleNamespace(folder=folder, sent=sent)
        server.shutdown()


def test_a_model_is_downloaded_once_and_only_what_is_needed(mirror, tiny):
    (mirror.folder / "pytorch_model.bin").write_text("the same weights again")
    assert Tagger("some/tagger").tag(TEXT) == Tagger(tiny("bert")).tag(TEXT)
    assert "model.safetensors" in mirror.sent
    assert "pytorch_model.bin" not in mirror.sent
    mirror.sent.clear()
    Tagger("some/tagger")
    assert mirror.sent == []


def test_weights_in_shards_are_all_downloaded(mirror, tiny):
    (mirror.folder / "model.safetensors").unlink()
    model = transformers.AutoModelForTokenClassification.from_pretrained(tiny("bert"))
    model.save_pretrained(mirror.folder, max_shard_size="20KB")
    assert len(list(mirror.folder.glob("*.safetensors"))) > 1
    assert Tagger("some/tagger").tag(TEXT) == Tagger(tiny("bert")).tag(TEXT)


def test_a_model_of_another_task_is_refused_before_its_weights_come(mirror):
    config = json.loads((mirror.folder / "config.json").read_text())
    (mirror.folder / "config.json").write_text(json.dumps(config | {"architectures": ["Bert"]}))
    with pytest.raises(ModelError, match="has no tagging head"):
        Tagger("some/tagger")
    assert "model.safetensors" not in mirror.sent


@pytest.mark.parametrize(
    ("name", "removed", "message"),
    [
        ("some/other", "*.none", "could not be downloaded"),
        ("some/tagger", "*.safetensors", "has no model.safetensors"),
        ("some/tagger", "config.json", "has no config.json"),
        ("some/tagger", "*", "has no config.json"),
    ],
)
def test_what_the_hub_lacks_is_named(mirror, name, removed, message):
    for file in mirror.folder.glob(removed):
        file.unlink()
    with pytest.raises(ModelError, match=message):
        Tagger(name)
