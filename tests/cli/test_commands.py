import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.helpers import WIDENER, jsonl, parsed

TEXT = "Angela Merkel flew to Paris.\r\n"
GOLD = "Angela B-PER\nMerkel I-PER\nflew O\nto O\nParis B-LOC\n. O\n"


def test_tag_in_a_pipe():
    out = subprocess.check_output(
        [*WIDENER, "tag", "-"], input=f"😀 {TEXT}".encode(), env=os.environ | {"LC_ALL": "C"}
    )
    (record,) = parsed(out.decode())
    assert (record["format"], record["id"], record["text"]) == (1, "stdin", f"😀 {TEXT}")
    assert [(e["start"], e["end"], e["label"]) for e in record["entities"]] == [
        (2, 15, "PER"),
        (24, 29, "LOC"),
    ]


def test_tag_on_a_terminal_shows_a_bar_and_colours(file):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm-256color", "NO_COLOR": ""}
    with subprocess.Popen(
        [*WIDENER, "tag", file("a.txt", TEXT)], stdout=theirs, stderr=theirs, env=env
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux ends a terminal's output
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"Reading" in shown
    assert b"mAngela Merkel \x1b[1mPER\x1b[0m flew" in shown


def test_help_loads_no_model_library():
    script = (
        "import atexit, sys; from widener.cli import main; atexit.register(lambda: "
        "print(*sys.modules)); main(['--help'])"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "typer" in loaded
    assert loaded.isdisjoint(
        {"torch", "transformers", "onnxruntime", "onnx", "tokenizers", "huggingface_hub", "numpy"}
    )


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.json", "out.parquet"])
def test_evaluate_is_tag_and_then_score(cli, file, tmp_path, name):
    gold = file("gold.txt", GOLD.replace("B-LOC", "B-ORG"))
    assert cli("tag", gold, "-o", tmp_path / name).status == 0
    scores = cli("score", gold, tmp_path / name, "--json").out
    assert scores == cli("evaluate", gold, "--json").out
    assert json.loads(scores)["f1"] == 0.5


def test_conllevals_layout(cli, file):
    both = file("both", "a DT B-PER B-PER\nb NN I-PER O\nc NN B-LOC B-LOC\nd NN O O\n")
    assert cli("score", "--last-two", both, "--conlleval").out.splitlines() == [
        "processed 4 tokens with 2 phrases; found: 2 phrases; correct: 1.",
        "accuracy:  75.00%; precision:  50.00%; recall:  50.00%; FB1:  50.00",
        "              LOC: precision: 100.00%; recall: 100.00%; FB1: 100.00  1",
        "              PER: precision:   0.00%; recall:   0.00%; FB1:   0.00  1",
    ]


def test_score_with_a_map_and_another_system(cli, file):
    gold, ours = (
        file("gold", GOLD),
        file("ours", GOLD.replace("PER", "PERSON").replace("flew O", "flew B-MISC")),
    )
    theirs = file("theirs", GOLD.replace("B-LOC", "O"))
    scores = json.loads(
        cli(
            "score",
            gold,
            ours,
            "--map",
            "PERSON=PER",
            "--ignore",
            "MISC",
            "--against",
            theirs,
            "--json",
        ).out
    )
    assert (scores["f1"], scores["interval"]["low"]) == (1, 1)
    assert scores["against"]["difference"] == pytest.approx(1 / 3)


def test_inspect(cli, file):
    path = file("a", f"{GOLD}-DOCSTART-\n{GOLD.replace('B-LOC', 'I-LOC')}")
    facts = json.loads(cli("inspect", path, "--json").out)
    assert [facts[name] for name in ("documents", "sentences", "words", "entities")] == [
        2,
        2,
        12,
        4,
    ]
    assert facts["labels"] == {"PER": 2, "LOC": 2}
    shown = cli("inspect", path).out
    for line in ("scheme iob2", "line 12: O I-LOC", f"{path}#2 is {path}#1 again"):
        assert line in shown


def test_convert(cli, file):
    converted = cli("convert", file("a", GOLD), "--to", "conll", "--scheme", "bilou").out
    assert converted.startswith("-DOCSTART-\tO\n\nAngela\tB-PER\nMerkel\tL-PER\n")


def test_redact_leaves_every_other_byte(cli, file, tmp_path):
    path = file("a.txt", f"\ufeff{TEXT}\r\n  Merkel stayed.\x0c")
    assert (
        cli("redact", path, "--labels", "PER", "--numbered", "-o", tmp_path / "b.txt").status == 0
    )
    assert (
        tmp_path / "b.txt"
    ).read_bytes() == "\ufeff[PER-1] flew to Paris.\r\n\r\n  [PER-1] stayed.\x0c".encode()


def test_redact_follows_corrected_entities_and_does_not_repeat_them(cli, file):
    path = file("a.jsonl", jsonl({"id": 1, "text": TEXT, "label": [[14, 18, "ACT"]]}))
    assert parsed(cli("redact", path).out) == [
        {"format": 1, "id": 1, "text": TEXT.replace("flew", "[ACT]")}
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("tag missing.txt", 1, "missing.txt: no such file"),
        ("tag a.txt -m ./missing", 1, "no such model folder"),
        ("tag latin.txt", 1, "latin.txt, line 2: byte 0x81"),
        ("tag a.txt -o a.txt --to jsonl", 1, "also the input"),
        ("tag a.txt -o missing/out.jsonl", 1, "does not exist"),
        ("tag a.txt -o out.xyz", 2, "--to"),
        ("tag a.txt --encoding nonsense", 2, "--encoding"),
        ("evaluate a.txt", 1, "no annotations"),
        ("redact a.txt --labels PERSON", 2, "no label PERSON. Choose from ADDRESS, AGE"),
        ("score a.txt", 2, "PREDICTED"),
    ],
)
def test_an_error_is_one_line(cli, file, tmp_path, monkeypatch, arguments, status, message):
    file("a.txt", TEXT)
    file("latin.txt", b"Hello\nM\x81ller")
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)
    assert message in result.err
