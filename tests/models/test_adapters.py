"""Folders that PEFT wrote, against PEFT; and folders that `export` wrote."""

import dataclasses
import json
import shutil
import subprocess
import sys

import numpy as np
import peft
import pytest
import torch
import transformers
from safetensors.numpy import load_file, save_file

import widener
from tests.models.test_loading import TEXT, edit
from tests.models.test_parity import reference, run, windows
from widener import ModelError, Tagger
from widener.models.model import Model
from widener.models.running.encoder import Input
from widener.models.running.torch_encoder import TorchEncoder
from widener.models.weights.adapter_options import unread_option
from widener.models.weights.changes import Changes
from widener.models.weights.checkpoint import ADAPTER_FILE, CHECKSUMS


def adapt(base, folder, n_new_tokens=0, **options):
    torch.manual_seed(1)
    model = transformers.AutoModelForTokenClassification.from_pretrained(base, num_labels=5)
    if n_new_tokens:
        model.resize_token_embeddings(model.config.vocab_size + n_new_tokens, mean_resizing=False)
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
        ("bert", {"trainable_token_indices": list(range(60, 4, -1))}),
        ("electra", {"trainable_token_indices": {"word_embeddings": list(range(5, 50))}}),
        ("roberta", {"trainable_token_indices": {"position_embeddings": [4, 2]}}),
        ("bert", {"n_new_tokens": 9, "trainable_token_indices": [170, 50]}),
        ("bert", {"modules_to_save": ["embeddings"], "ensure_weight_tying": True}),
        ("bert", {"lora_bias": True, "bias": "lora_only", "exclude_modules": r".*\.1\..*"}),
        ("bert", {"init_lora_weights": "mica", "target_modules": ["word_embeddings", "key"]}),
        ("bert", {"init_lora_weights": "nora"}),
        ("bert", {"velora_config": {"num_groups": 4}}),
    ],
)
def test_an_adapter_gives_what_peft_gives(tiny, tmp_path, family, options):
    theirs = adapt(tiny(family), tmp_path, **options)
    model = Model.find(tmp_path, "tag")
    last = theirs.config.vocab_size - 1
    inputs = [*windows(model), Input(np.arange(last - 12, last + 1))]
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
        ({"layer_replication": [[0, 1]]}, "layer_replication"),
        ({"use_next_years_trick": True}, "use_next_years_trick"),
        ({"trainable_token_indices": [5]}, "trainable_token_indices does not fit"),
        ({"base_model_name_or_path": "/no/such/base"}, "needs its base"),
    ],
)
def test_an_adapter_that_cannot_be_read_is_refused_by_name(tiny, tmp_path, change, message):
    adapt(tiny("bert"), tmp_path)
    edit(tmp_path / "adapter_config.json", **change)
    with pytest.raises(ModelError, match=message):
        Tagger(tmp_path)


def test_keys_that_are_not_set_are_passed_over():
    defaults = json.loads(json.dumps(peft.LoraConfig().to_dict()))
    assert unread_option(defaults | {"use_next_years_trick": False, "enable_lora": None}) is None


def test_only_these_fields_of_peft_are_refused():
    names = {field.name for field in dataclasses.fields(peft.LoraConfig)} - {"peft_type"}
    assert {name for name in names if unread_option({name: True})} == {
        *("layer_replication", "use_qalora", "alora_invocation_tokens", "use_bdlora"),
        *("arrow_config", "kasa_config", "monteclora_config", "target_parameters"),
        "megatron_config",
    }


@pytest.mark.parametrize("family", ["bert", "electra"])  # on ONNX Runtime, and on PyTorch
@pytest.mark.parametrize(
    "name", ["crf.transitions", "classifier.0.weight", "{}.encoder.layer.0.output.dense.lora_E"]
)
def test_a_tensor_that_would_not_be_used_is_refused(tiny, tmp_path, family, name):
    adapt(tiny(family), tmp_path)
    stray = {f"base_model.model.{name.format(family)}": np.ones((5, 5), np.float32)}
    save_file(load_file(tmp_path / ADAPTER_FILE) | stray, tmp_path / ADAPTER_FILE)
    with pytest.raises(ModelError, match=name.removeprefix("{}.")):
        Tagger(tmp_path)


@pytest.mark.parametrize("indices", [None, [5], [5, 10_000], {"embed_tokens": [5, 6]}])
def test_trained_rows_need_their_indices(tiny, tmp_path, indices):
    adapt(tiny("bert"), tmp_path, trainable_token_indices=[5, 6])
    edit(tmp_path / "adapter_config.json", trainable_token_indices=indices)
    with pytest.raises(ModelError, match="trainable_token_indices does not fit"):
        Tagger(tmp_path)


def test_training_does_not_carry_trained_rows_on_as_a_plain_adapter(tiny, tmp_path):
    adapt(tiny("bert"), tmp_path, trainable_token_indices=[5, 6])
    assert Changes(Model.find(tmp_path, "tag").checkpoint).pairs() is None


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
