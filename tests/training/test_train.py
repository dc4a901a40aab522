import json
import os
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
import transformers
from safetensors.torch import load_file

from tests.helpers import WIDENER, jsonl
from tests.tiny import TAGS
from tests.training.corpus import riddles
from widener import (
    Document,
    Monitor,
    Tagger,
    TrainOptions,
    WidenerError,
    WidenerWarning,
    read,
    score,
    train,
    write,
)
from widener.training.tag.objective import Tagging

QUICK = TrainOptions(
    epochs=2, batch_size=16, learning_rate=2e-3, mixed_precision="no", device="cpu"
)
QUICK_FLAGS = [
    "--batch-size",
    "16",
    "--learning-rate",
    "2e-3",
    "--mixed-precision",
    "no",
    "--device",
    "cpu",
]


def weights(folder):
    return torch.cat(
        [tensor.flatten() for _, tensor in sorted(load_file(folder / "model.safetensors").items())]
    )


@pytest.mark.parametrize(
    ("recipe", "least", "most"), [("packed", 0.95, 1), ("paper", 0.95, 1), ("single", 0.3, 0.7)]
)
def test_only_context_can_solve_the_riddles(base, tmp_path, recipe, least, most):
    options = replace(QUICK, epochs=4, window=64)
    train(
        riddles(300), base=base, output=tmp_path, dev=riddles(20, 1), recipe=recipe, options=options
    )
    test = riddles(100, 2)
    assert least <= score(test, Tagger(tmp_path).tag_many(test)).f1 <= most


def test_the_command_and_its_folder(base, cli, tmp_path):
    write(riddles(30), tmp_path / "a.conll")
    command = [
        "train",
        tmp_path / "a.conll",
        tmp_path / "a.conll",
        "--base",
        base,
        "-o",
        tmp_path / "m",
    ]
    result = cli(*command, "--dev", tmp_path / "a.conll", "--epochs", 2)
    assert (result.status, result.out) == (0, "")
    assert result.err.startswith("Training for 2 epochs: ")
    assert "Epoch 2 of 2: loss" in result.err
    settings = json.loads((tmp_path / "m/widener.json").read_text())
    assert (settings["format"], settings["context"], settings["reading"]["method"]) == (
        1,
        True,
        "packed",
    )
    assert settings["training"]["documents"] == 60
    assert (tmp_path / "m/training.png").read_bytes().startswith(b"\x89PNG")
    assert len({path.stat().st_mode for path in (tmp_path / "m").iterdir()}) == 1
    assert "| recipe | packed |" in (tmp_path / "m/README.md").read_text()
    assert not (tmp_path / "m/unfinished").exists()
    pipeline = transformers.pipeline("token-classification", str(tmp_path / "m"), ignore_labels=[])
    assert [piece["word"] for piece in pipeline("we saw Odo")] == ["we", "saw", "Odo"]

    before = weights(tmp_path / "m")
    assert "already holds a model" in cli(*command).err
    assert cli(*command, "--overwrite", "--epochs", 1).status == 0
    assert not torch.equal(weights(tmp_path / "m"), before)


@pytest.mark.parametrize("family", ["distilbert", "roberta", "xlm-roberta", "electra"])
def test_other_families_learn(tiny, tmp_path, family):
    base = tiny(family, "ForMaskedLM", spread=0.1)
    record = train(
        riddles(300), base=base, output=tmp_path, dev=riddles(50, 1), recipe="paper", options=QUICK
    )
    assert record["dev"]["f1"] > 0.9


def test_a_tagger_keeps_its_head_and_gains_rows(tiny, tmp_path):
    corpus = [Document.from_words([["Tern", "a"]], [["B-SHIP", "O"]])]
    train(corpus, base=tiny("bert"), output=tmp_path, options=replace(QUICK, learning_rate=1e-9))
    old, new = (
        load_file(folder / "model.safetensors")["classifier.weight"]
        for folder in (tiny("bert"), tmp_path)
    )
    assert list(json.loads((tmp_path / "config.json").read_text())["id2label"].values()) == [
        *TAGS,
        "B-SHIP",
        "I-SHIP",
    ]
    assert torch.allclose(new[:5], old, atol=1e-6)


@pytest.mark.parametrize(("recipe", "kept"), [("packed", 2), ("paper", 3), ("single", 3)])
def test_which_epoch_is_kept(base, tmp_path, monkeypatch, recipe, kept):
    heads = []

    def evaluate(self, model):
        heads.append(model.classifier.weight.detach().clone())
        return {"f1": [0.1, 0.9, 0.5][len(heads) - 1]}

    monkeypatch.setattr(Tagging, "evaluate", evaluate)
    train(
        riddles(20),
        base=base,
        output=tmp_path,
        dev=riddles(5),
        recipe=recipe,
        options=replace(QUICK, epochs=3),
    )
    saved = load_file(tmp_path / "model.safetensors")["classifier.weight"]
    assert [torch.equal(saved, head) for head in heads] == [epoch == kept for epoch in (1, 2, 3)]


def test_fp32_is_recorded_where_int8_does_harm(base, tmp_path, monkeypatch):
    # Every weight rounds to zero.
    monkeypatch.setattr("widener.models.running.nodes._LARGEST_WEIGHT", 0.1)
    train(
        riddles(300), base=base, output=tmp_path, dev=riddles(50, 1), recipe="paper", options=QUICK
    )
    assert json.loads((tmp_path / "widener.json").read_text())["precision"] == "fp32"


class CtrlC(Monitor):
    def step(self, done, total, loss):
        if done == total - 2:
            signal.raise_signal(signal.SIGINT)


def test_the_seed_decides_the_model_even_across_ctrl_c(base, tmp_path):
    def run(name, monitor=None, **changes):
        options = replace(QUICK, **changes)
        train(
            riddles(60),
            base=base,
            output=tmp_path / name,
            dev=riddles(9, 1),
            options=options,
            monitor=monitor,
        )
        return weights(tmp_path / name)

    unbroken = run("unbroken")
    assert not torch.equal(run("other", seed=1), unbroken)
    with pytest.raises(KeyboardInterrupt):
        run("broken", CtrlC())
    with pytest.raises(WidenerError, match="resume=True"):
        run("broken")
    with pytest.raises(WidenerError, match=r"other settings \(seed\)"):
        run("broken", resume=True, seed=1)
    assert torch.equal(run("broken", resume=True), unbroken)


def test_resuming_after_kill_9(base, cli, tmp_path):
    write(riddles(200), tmp_path / "a.conll")
    command = ["train", tmp_path / "a.conll", "--base", base, *QUICK_FLAGS, "--epochs", "4", "-o"]
    with subprocess.Popen(
        [*WIDENER, *command, tmp_path / "broken", "--checkpoint-minutes", "0"]
    ) as process:
        while (
            process.poll() is None and not (tmp_path / "broken/unfinished/checkpoint.pt").exists()
        ):
            time.sleep(0.01)
        process.kill()
    assert "Resuming after step" in cli(*command, tmp_path / "broken", "--resume").err
    assert cli(*command, tmp_path / "unbroken").status == 0
    assert torch.equal(weights(tmp_path / "broken"), weights(tmp_path / "unbroken"))


def test_two_processes_or_two_batches_make_the_update_of_one_doubled_batch(tiny, tmp_path):
    base = tiny(
        "bert",
        "ForMaskedLM",
        spread=0.02,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    lone = Document.from_words([["Odo", "is", "here"] * 9], [["B-PER", "O", "O"] * 9])
    write(
        [*riddles(32), lone], tmp_path / "a.conll"
    )  # 65 sentences: the last step has work for one only
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    command = [
        "-m",
        "widener",
        "train",
        tmp_path / "a.conll",
        "--base",
        base,
        "--recipe",
        "single",
        "--epochs",
        "2",
    ]
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    subprocess.run(
        [*launch, *command, *QUICK_FLAGS, "-o", tmp_path / "two"],
        check=True,
        env=loopback,
        timeout=300,
    )
    for name, changes in {
        "doubled": {"batch_size": 32},
        "accumulated": {"accumulate": 2},
        "plain": {},
    }.items():
        train(
            read(tmp_path / "a.conll"),
            base=base,
            output=tmp_path / name,
            recipe="single",
            options=replace(QUICK, **changes),
        )
    gaps = {
        name: (weights(tmp_path / name) - weights(tmp_path / "doubled")).abs().max()
        for name in ("two", "accumulated", "plain")
    }
    assert max(gaps["two"], gaps["accumulated"]) < 1e-4 < 1e-3 < gaps["plain"]


def test_bf16_learns_too(base, tmp_path):
    options = replace(QUICK, mixed_precision="bf16")
    record = train(
        riddles(300),
        base=base,
        output=tmp_path,
        dev=riddles(50, 1),
        recipe="paper",
        options=options,
    )
    assert (record["mixed_precision"], record["dev"]["f1"] > 0.9) == ("bf16", True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb B-PER\nc d O\n", "a, line 3"),
        ('{"text": "a"}', "a, line 1: no annotations"),
        ("a O\nb O\n", "no entities"),
    ],
)
def test_bad_data_stops_the_run_before_the_model_is_looked_for(
    cli, file, tmp_path, content, message
):
    result = cli("train", file("a", content), "--base", "./missing", "-o", tmp_path / "m")
    assert result.status == 1
    assert message in result.err
    assert not (tmp_path / "m").exists()


def test_spans_inside_words_and_unseen_dev_labels_are_shown(base, file, tmp_path):
    corpus = file("a.jsonl", jsonl({"text": "an ex_Quorix man", "label": [[6, 12, "ORG"]]}))
    with pytest.warns(WidenerWarning) as caught:
        record = train(
            read(corpus),
            base=base,
            output=tmp_path / "m",
            dev=read(file("b", "Odo B-PER\na O\n")),
            options=QUICK,
        )
    messages = "\n".join(str(warning.message) for warning in caught)
    assert "1, such as 'an ex_[Quorix] man'" in messages
    assert "dev labels PER are not in the training data" in messages
    assert record["dev"]["f1"] == 0


def test_a_label_typed_in_two_ways_is_pointed_out(cli, file, tmp_path):
    corpus = file(
        "a.jsonl", jsonl({"text": "Odo saw Ilsa", "label": [[0, 3, "PER"], [8, 12, "Per"]]})
    )
    result = cli("train", corpus, "--base", "./missing", "-o", tmp_path / "m")
    assert "'PER' and 'Per' are trained as two labels" in result.err
