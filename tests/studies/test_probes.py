import csv
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.training.corpus import riddles
from widener import Tagger, TrainOptions, score, train, write
from widener.models.running.onnx_encoder import OnnxEncoder
from widener.options import Reading
from widener.studies.order import Row, among_strangers
from widener.studies.rereading import reread


@pytest.fixture(scope="module")
def model(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("riddles")
    options = TrainOptions(epochs=4, batch_size=16, learning_rate=2e-3, window=32, device="cpu")
    train(riddles(300), base=base, output=folder, recipe="paper", options=options)
    return folder


@pytest.fixture
def gold(tmp_path):
    write(riddles(100, 1), tmp_path / "gold.conll")
    return tmp_path / "gold.conll"


def test_positions_are_what_the_tagger_gives_there(model, gold, cli, tmp_path):
    result = cli("study", "positions", gold, "-m", model, "-o", tmp_path / "out", "--step", 8)
    assert result.out == (tmp_path / "out/positions.csv").read_text()
    assert (tmp_path / "out/positions.png").read_bytes().startswith(b"\x89PNG")
    rows = list(csv.DictReader(result.out.splitlines()))
    assert [row["position"] for row in rows] == ["1", "8", "16", "24", ""]
    for row, options in ((rows[1], {"position": 8}), (rows[-1], {})):
        tagger = Tagger(model, method=row["method"], decode="argmax", **options)
        assert row["f1"] == f"{score(riddles(100, 1), tagger.tag_many(riddles(100, 1))).f1:.4f}"


def test_riddles_need_their_document_but_not_its_order(model, gold, cli):
    result = json.loads(cli("study", "order", gold, "-m", model, "--json").out)["context"]
    assert [scores["gold"] for scores in result.values()] == [100] * 3
    assert min(result["true"]["f1"], result["shuffled"]["f1"]) > 0.95
    assert result["other documents"]["f1"] < 0.7


def test_one_document_has_no_strangers(model, gold, cli):
    result = cli("study", "order", gold, "-m", model, "--every", 100)
    assert "the corpus is one document" in result.err
    assert "| shuffled |" in result.out and "other" not in result.out


@given(st.lists(st.integers(1, 12), min_size=2, max_size=8))
def test_strangers_never_share_a_document_and_each_is_scored_once(sizes):
    documents = [[Row([i, j], []) for j in range(size)] for i, size in enumerate(sizes)]
    groups = list(among_strangers(documents, random.Random(0)))
    assert all(len({row.words[0] for row in group}) == len(group) for group in groups)
    scored = [row for group in groups for row in group if row.scored]
    assert sorted(scored) == [row for rows in documents for row in rows]


def test_methods_share_their_forward_passes(model, monkeypatch):
    stream, sent = OnnxEncoder.stream, []

    def counting(self, requests):
        return stream(self, ((key, sent.extend(inputs) or inputs) for key, inputs in requests))

    monkeypatch.setattr(OnnxEncoder, "stream", counting)
    readings = {method: Reading(method, 32) for method in ("first", "cmv", "cmv-sum")}
    results = reread(Tagger(model).engine, riddles(1), readings)
    assert [result.pieces for result in results.values()] == [22] * 3
    assert len(sent) == 2
