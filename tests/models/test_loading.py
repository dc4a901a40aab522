import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from tests.helpers import WIDENER, found, parsed
from tests.tiny import save_model
from widener import ModelError, Tagger
from widener.models.settings import Settings
from widener.options import Reading

TEXT = "Ilsa Brenmark is here, and we saw Odo Varnick today."


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny("bert"), tmp_path / "model")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_bin_weights_run_through_pytorch(folder):
    expected = found(Tagger(folder, precision="fp32").tag(TEXT))
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    assert found(Tagger(folder).tag(TEXT)) == expected != []


def test_another_architecture_runs_through_pytorch(tiny):
    assert found(Tagger(tiny("electra")).tag(TEXT * 20))


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_older_tokenizer_files_read_the_same(tiny, tmp_path, family):
    folder = shutil.copytree(tiny(family), tmp_path / "old")
    Tokenizer.from_file(str(folder / "tokenizer.json")).model.save(str(folder))
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    assert Tagger(folder).tag(TEXT) == Tagger(tiny(family)).tag(TEXT)


def test_new_weights_in_a_folder_replace_its_graph(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("WIDENER_CACHE", str(tmp_path / "cache"))
    before = Tagger(folder).tag(TEXT)
    (graph,) = tmp_path.glob("cache/**/model.onnx")
    built = graph.stat().st_mtime_ns
    Tagger(folder)
    assert graph.stat().st_mtime_ns == built
    weights = load_file(folder / "model.safetensors")
    save_file(
        weights | {"classifier.weight": -weights["classifier.weight"]}, folder / "model.safetensors"
    )
    assert Tagger(folder).tag(TEXT) != before
    assert len(list(tmp_path.glob("cache/**/model.onnx"))) == 1


def test_several_processes_may_build_at_once(folder, file, tmp_path):
    command = [*WIDENER, "tag", file("a.txt", TEXT), "-m", folder]
    env = os.environ | {"WIDENER_CACHE": str(tmp_path / "cache")}
    processes = [
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for _ in range(3)
    ]
    outputs = {process.communicate()[0] for process in processes}
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert len(outputs) == 1
    assert parsed(outputs.pop())[0]["entities"]


def test_a_cached_model_needs_neither_the_network_nor_pytorch(tagger):
    script = """
import socket, sys
sys.modules["torch"] = sys.modules["transformers"] = None
socket.socket.connect = socket.getaddrinfo = lambda *_, **__: sys.exit("called out")
import widener
print(widener.Tagger().tag("She lives in Paris.").entities[0].text)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "Paris\n"


def test_a_models_own_code_is_never_run(folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    edit(folder / "config.json", model_type="own", auto_map={"AutoConfig": "own.Config"})
    with pytest.raises(ModelError, match="code of its own"):
        Tagger(folder)
    assert not (tmp_path / "ran").exists()


def test_a_model_with_no_tagging_head(tmp_path):
    folder = save_model(tmp_path, head="ForMaskedLM")
    with pytest.raises(ModelError, match="no tagging head"):
        Tagger(folder)
    edit(folder / "config.json", architectures=None)
    with pytest.raises(ModelError, match="no tagging head"):
        Tagger(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_damaged_or_missing_file_is_a_model_error(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=r"damaged|cannot load"):
        Tagger(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"no {name}"):
        Tagger(folder)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_device_that_is_not_there(folder):
    with pytest.raises(ModelError, match="no cuda device"):
        Tagger(folder, device="cuda")


def test_settings_of_format_1(folder):
    reading = {"method": "packed", "window": 32, "votes": 2, "position": 1, "wrap": "document"}
    reading |= {"vote_weights": "uniform", "decode": "viterbi", "mention_vote": 0.3}
    stored = {"format": 1, "reading": reading, "precision": "fp32", "context": True, "training": {}}
    (folder / "widener.json").write_text(json.dumps(stored))
    assert Settings.load(folder) == Settings(
        Reading("packed", 32, 2, mention_vote=0.3), "fp32", True
    )
    assert {
        entity.votes for entity in Tagger(folder).tag("Ilsa is here. Odo is here.").entities
    } == {2}
    edit(folder / "widener.json", format=2)
    with pytest.raises(ModelError, match="Upgrade"):
        Tagger(folder)
