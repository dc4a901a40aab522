"""Folders that PEFT wrote, against PEFT; and folders that `export` wrote."""

import json
import shutil
import subprocess
import sys

import numpy as np
import peft
import pytest
import torch
import transformers

import widener
from tests.models.test_loading import TEXT, edit
from tests.models.test_parity import reference, run, windows
from widener import ModelError, Tagger
from widener.models.model import Model
from widener.models.running.torch_encoder import TorchEncoder
from widener.models.weights.checkpoint import CHECKSUMS


def adapt(base, folder, **options):
    torch.manual_seed(1)
    model = transformers.AutoModelForTokenClassification.from_pretrained(base, num_labels=5)
    options = {
        "r": 4,
        "lora_alpha": 12,
        "target_modules": r".*\.(query|value|dense|q_lin|lin2)",
    } | options
    adapted = peft.get_peft_model(model, peft.LoraConfig(task_type="TOKEN_CLS", **options))
    with torch.no_grad():
        for weight in (weight for weight in adapted.parameters() if weight.requires_grad):
            weight += 0.1 * torch.randn_like(weight)
    adapted.save_pretrained(folder)
    return adapted.eval()


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("bert", {}),
        ("roberta", {"use_rslora": True, "bias": "all"}),
        ("distilbert", {"use_dora": True}),
        ("bert", {"rank_pattern": {"query": 2}, "alpha_pattern": {r"1\.attention.self.value": 3}}),
        ("bert", {"target_modules": ["word_embeddings", "key"]}),
        ("electra", {}),
    ],
)
def test_an_adapter_gives_what_peft_gives(tiny, tmp_path, family, options):
    theirs = adapt(tiny(family), tmp_path, **options)
    model = Model.find(tmp_path, "tag")
    inputs = windows(model)
    with torch.no_grad():
        expected = torch.cat([theirs(torch.tensor(w.ids)[None]).logits[0] for w in inputs]).numpy()
    for encoder in (
        model.encoder("tag", "fp32"),
        TorchEncoder.load(model.checkpoint, "tag", "cpu", None),
    ):
        assert np.abs(run(encoder, inputs) - expected).max() < 1e-3


def test_an_adapter_needs_no_pytorch(tiny, tmp_path):
    adapt(tiny("bert"), tmp_path)
    script = f"""
import sys
sys.modules["torch"] = sys.modules["transformers"] = sys.modules["peft"] = None
import widener
print(widener.Tagger({str(tmp_path)!r}).tag({TEXT!r}).entities)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == f"{Tagger(tmp_path).tag(TEXT).entities}\n"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"peft_type": "IA3"}, "peft_type IA3"),
        ({"init_lora_weights": "pissa"}, "pissa"),
        ({"base_model_name_or_path": "/no/such/base"}, "needs its base"),
    ],
)
def test_an_adapter_that_cannot_be_read_is_refused_by_name(tiny, tmp_path, change, message):
    adapt(tiny("bert"), tmp_path)
    edit(tmp_path / "adapter_config.json", **change)
    with pytest.raises(ModelError, match=message):
        Tagger(tmp_path)


def test_an_adapter_on_the_wrong_base(tiny, tmp_path):
    adapt(tiny("bert"), tmp_path)
    edit(tmp_path / "adapter_config.json", base_model_name_or_path=str(tiny("distilbert")))
    with pytest.raises(ModelError, match="which its base lacks"):
        Tagger(tmp_path)


def test_a_base_whose_checksum_differs(tiny, tmp_path):
    base = shutil.copytree(tiny("bert"), tmp_path / "base")
    adapt(base, tmp_path / "adapter")
    sums = Model.find(base, None).checkpoint.checksums()
    (tmp_path / "adapter/config.json").write_text(json.dumps({CHECKSUMS: sums}))
    Tagger(tmp_path / "adapter")
    shutil.copy(tiny("bert", spread=0.3) / "model.safetensors", base)
    with pytest.raises(ModelError, match=r"checksum of .*model\.safetensors differs"):
        Tagger(tmp_path / "adapter")


@pytest.mark.parametrize("family", ["bert", "xlm-roberta", "distilbert"])
def test_an_export_needs_no_base_and_no_cache(tiny, tmp_path, monkeypatch, cli, family):
    base = shutil.copytree(tiny(family), tmp_path / "base")
    adapt(base, tmp_path / "adapter")
    expected = Tagger(tmp_path / "adapter").tag(TEXT)
    assert cli("export", tmp_path / "adapter", "-o", tmp_path / "out").status == 0
    moved = shutil.copytree(tmp_path / "out", tmp_path / "moved", copy_function=shutil.copy)
    shutil.rmtree(base)
    monkeypatch.setenv("WIDENER_CACHE", str(tmp_path / "cache"))
    assert Tagger(moved).tag(TEXT) == expected
    assert not (tmp_path / "cache").exists()

    model = Model.find(moved, "tag")
    inputs = windows(model)
    ours = run(model.encoder("tag", "fp32"), inputs)
    assert np.abs(ours - reference(model, "tag", inputs)).max() < 1e-3
    with pytest.raises(widener.WidenerError, match="in use"):
        widener.export(moved, tmp_path / "out")


def test_an_export_that_does_not_fit_gives_a_message(tiny, tmp_path, cli):
    resource = pytest.importorskip("resource")
    model, usual = tiny("bert"), resource.getrlimit(resource.RLIMIT_FSIZE)
    room = (model / "model.safetensors").stat().st_size // 2
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        result = cli("export", model, "-o", tmp_path / "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert result.status == 1 and "cannot be written (Error while serializing" in result.err
    assert not any(tmp_path.iterdir())
