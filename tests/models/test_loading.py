import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from tests.helpers import WIDENER, found, parsed
from tests.tiny import TAGS, save_model
from widener import Document, ModelError, Tagger
from widener.models.model import Model
from widener.models.weights.checkpoint import Checkpoint
from widener.models.weights.settings import Settings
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
    folder, words = tiny("electra"), ["Ilsa", "Brenmark", "is", "here", "and", "Odo", "Varnick"]
    encoded = transformers.AutoTokenizer.from_pretrained(folder)(
        words, is_split_into_words=True, return_tensors="pt"
    )
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    best = model(**encoded).logits[0].argmax(-1)
    tags = [TAGS[best[encoded.word_to_tokens(i).start]] for i in range(len(words))]
    ours = Tagger(folder, decode="argmax", mention_vote=0).tag(Document.from_words([words]))
    assert list(ours.sentences[0].tags) == tags
    assert found(ours) == found(Document.from_words([words], [tags])) != []


@pytest.mark.parametrize(
    "family", ["data2vec-text", "xlm-roberta-xl", "roberta-prelayernorm", "luke", "xmod", "ibert"]
)
def test_positions_that_start_after_the_padding_shorten_the_window(family, tmp_path):
    config = transformers.AutoConfig.for_model(family, max_position_embeddings=66).to_dict()
    assert Checkpoint(family, tmp_path, config).longest_input == 64


def test_quantised_weights_are_refused(folder):
    weights = load_file(folder / "model.safetensors")
    name = "bert.encoder.layer.0.output.dense.weight"
    save_file(weights | {name: (100 * weights[name]).to(torch.int8)}, folder / "model.safetensors")
    with pytest.raises(ModelError, match="quantised"):
        Tagger(folder)
    save_file(weights, folder / "model.safetensors")
    edit(folder / "config.json", quantization_config={"quant_method": "fp8"})
    with pytest.raises(ModelError, match="quantised"):
        Tagger(folder)


def test_a_stale_index_does_not_hide_the_weights(folder, tiny):
    (folder / "model.safetensors.index.json").write_text(
        '{"weight_map": {"a": "gone.safetensors"}}'
    )
    assert Tagger(folder).tag(TEXT) == Tagger(tiny("bert")).tag(TEXT)


@pytest.mark.parametrize("setting", [{"strip_accents": True}, {"tokenize_chinese_chars": False}])
def test_the_tokenizers_settings_are_applied(folder, setting):
    def pieces():
        return Model.find(folder, "tag").vocabulary.tokenizer.encode("Odó 北京").ids

    before = pieces()
    edit(
        folder / "tokenizer_config.json",
        tokenizer_class="BertTokenizer",
        do_lower_case=False,
        **setting,
    )
    assert (
        before
        != pieces()
        == transformers.AutoTokenizer.from_pretrained(folder)("Odó 北京").input_ids
    )


def test_a_graph_is_found_again_after_its_weights_were_copied(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("WIDENER_CACHE", str(tmp_path / "cache"))
    before = Tagger(folder).tag(TEXT)
    weights = folder / "model.safetensors"
    seconds = int(weights.stat().st_mtime)
    shutil.copy(weights, tmp_path / "copy").replace(weights)  # as into a container's image
    os.utime(weights, (seconds, seconds))
    monkeypatch.setattr("widener.models.running.graph.write_graph", None)
    assert Tagger(folder).tag(TEXT) == before


def test_a_hub_model_is_pinned_to_a_revision(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    home = tmp_path / "models--some--tagger"
    (home / "refs").mkdir(parents=True)
    for reference, commit, family in (("main", "a" * 40, "bert"), ("refs-v1", "b" * 40, "roberta")):
        shutil.copytree(tiny(family), home / "snapshots" / commit)
        (home / "refs" / reference).write_text(commit)
    kinds = [
        Model.find(f"some/tagger{pin}", "tag").checkpoint.config["model_type"]
        for pin in ("", "@refs-v1", "@" + "b" * 40)
    ]
    assert kinds == ["bert", "roberta", "roberta"]


def test_a_window_is_inherited_only_within_a_task(folder):
    Settings(training={"task": "pretrain", "window": 16}).save(folder)
    model = Model.find(folder, None)
    assert [model.trained_window(None, 48, task) for task in ("pretrain", "qa")] == [16, 48]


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
