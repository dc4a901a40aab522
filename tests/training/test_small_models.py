"""Adapters, teachers, kept labels, and cut-down bases."""

import json
from dataclasses import replace

import numpy as np
import peft
import pytest
import torch
import transformers

from recipes.cutting import cut
from recipes.packing import pack
from tests.helpers import found
from tests.models.test_parity import run, windows
from tests.training.corpus import riddles
from tests.training.test_train import QUICK
from widener import (
    Document,
    Monitor,
    Tagger,
    TrainingCorpus,
    UsageError,
    WidenerError,
    WidenerWarning,
    export,
    score,
    train,
)
from widener.models.finding.lookup import find_checkpoint
from widener.models.model import Model
from widener.models.running.encoder import Input
from widener.models.weights.tensors import Weights
from widener.options import Reading
from widener.training.int8 import Int8Linear
from widener.training.schedule import Example, even_shares
from widener.training.tag.calibration import Judge

TEST = riddles(60, 2)


def f1(folder, gold=TEST):
    return score(gold, Tagger(folder).tag_many(gold)).f1


@pytest.fixture(scope="module")
def solver(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("solver")
    train(riddles(300), base=base, output=folder, options=replace(QUICK, epochs=4, window=64))
    assert f1(folder) > 0.95
    return folder


def test_int8_layers_give_nearly_the_same_gradient():
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(64, 32), torch.randn(20, 64)
    x[:, 3] += 50
    results = []
    for product in (layer, Int8Linear(layer)):
        y = product(given := x.clone().requires_grad_())
        results.append((y.detach(), *torch.autograd.grad(y, given, x[:, 10:42])))
    for exact, rounded in zip(*results, strict=True):
        assert 0 < (exact - rounded).norm() < 0.03 * exact.norm()


@pytest.mark.parametrize("precision", ["no", "int8"])
def test_an_adapter_learns_and_peft_reads_it(base, tmp_path, precision):
    options = replace(QUICK, epochs=5, adapter=8, learning_rate=5e-3, mixed_precision=precision)
    train(riddles(200), base=base, output=tmp_path, options=replace(options, window=64))
    assert f1(tmp_path) > 0.9
    assert not (tmp_path / "model.safetensors").exists()
    plain = transformers.AutoModelForTokenClassification.from_pretrained(base, num_labels=5)
    theirs, model = peft.PeftModel.from_pretrained(plain, tmp_path), Model.find(tmp_path, "tag")
    inputs = windows(model)[:2]
    with torch.no_grad():
        expected = torch.cat([theirs(torch.tensor(w.ids)[None]).logits[0] for w in inputs]).numpy()
    assert np.abs(run(model.encoder("tag", "fp32"), inputs) - expected).max() < 1e-3


@pytest.mark.parametrize("rank", [None, 2])
def test_training_goes_on_from_an_adapter(base, tmp_path, rank):
    train(riddles(20), base=base, output=tmp_path / "a", options=replace(QUICK, adapter=4))
    still = replace(QUICK, adapter=rank, learning_rate=1e-9)
    train(riddles(20), base=tmp_path / "a", output=tmp_path / "b", options=still)
    first, second = (Model.find(tmp_path / name, "tag") for name in "ab")
    assert (second.checkpoint.base and second.checkpoint.base.folder) == (rank and base)
    before, after = (run(m.encoder("tag", "fp32"), windows(first)) for m in (first, second))
    assert np.abs(before - after).max() < 1e-3


@pytest.mark.parametrize(("rank", "precision"), [(None, "no"), (4, "no"), (4, "int8")])
@pytest.mark.parametrize("earlier", [False, True])
def test_frozen_layers_stay_as_they_were(base, tmp_path, rank, precision, earlier):
    if earlier:
        train(riddles(20), base=base, output=tmp_path / "a", options=replace(QUICK, adapter=2))
        base = tmp_path / "a"
    options = replace(QUICK, adapter=rank, freeze_layers=1, mixed_precision=precision)
    train(riddles(20), base=base, output=tmp_path / "b", options=options)
    before, after = (Weights(find_checkpoint(one, None)) for one in (base, tmp_path / "b"))
    layers = [f"encoder.layer.{i}.output.dense.weight" for i in (0, 1)]
    names = ["embeddings.word_embeddings.weight", *layers]
    assert [np.allclose(before[n], after[n], atol=1e-6) for n in names] == [True, True, False]


def test_one_layer_must_be_left_to_train(base, tmp_path):
    with pytest.raises(UsageError, match="Leave one to train"):
        train(riddles(5), base=base, output=tmp_path, options=replace(QUICK, freeze_layers=2))


def test_word_shapes_are_not_frozen_before_they_are_learnt(base, tmp_path):
    options = replace(QUICK, freeze_layers=1)
    with pytest.raises(UsageError, match="word_shapes from being learnt"):
        train(riddles(5), base=base, output=tmp_path, word_shapes=True, options=options)


def test_a_student_learns_from_a_teacher_and_text_alone(base, solver, tmp_path):
    texts = [replace(document, entities=None) for document in riddles(300, 3)]
    options = replace(QUICK, epochs=4, window=64)
    train([], base=base, output=tmp_path, teacher=solver, unlabelled=texts, options=options)
    assert f1(tmp_path) > 0.9
    with pytest.raises(UsageError, match="teacher"):
        train(riddles(5), base=base, output=tmp_path / "m", unlabelled=texts)


@pytest.mark.parametrize("keep", [True, False])
def test_adding_a_label_keeps_the_old_ones(solver, tmp_path, keep):
    def only_days(document):
        words = [document.words(sentence) for sentence in document.sentences]
        tags = [["B-DAY" if word == "today" else "O" for word in row] for row in words]
        return Document.from_words(words, tags)

    said, monitor = [], Monitor()
    monitor.say = said.append
    data = map(only_days, riddles(100, 4))
    options = replace(QUICK, window=64, learning_rate=1e-3, epochs=4)
    train(data, base=solver, output=tmp_path, keep_labels=keep, options=options, monitor=monitor)
    tagged = list(Tagger(tmp_path).tag_many(TEST))
    assert found(*tagged).count(("today", "DAY")) == len(TEST)
    old = score(TEST, tagged, ignore=["DAY"]).f1
    assert old > 0.93 if keep else old < 0.1
    assert ("The data has no ORG, PER" in said[0]) == keep


def test_the_fewest_votes_that_are_as_good_are_chosen(monkeypatch):
    figures = {1: 0.90, 2: 0.9095, 3: 0.91}
    monkeypatch.setattr(Judge, "f1", lambda _, __, r: figures[r.votes] - (r.mention_vote != 0.5))
    reading, _ = Judge([], None, [], None).best_reading(None, Reading("packed"))
    assert (reading.votes, reading.mention_vote) == (2, 0.5)


def test_word_shapes_show_case_to_a_cut_down_uncased_base(tiny, tmp_path):
    base = transformers.AutoModel.from_pretrained(tiny("bert", "ForPreTraining", spread=0.1))
    base.save_pretrained(tmp_path / "base")
    (tmp_path / "base/vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\nwe\nsaw\nhope\n")
    corpus = [
        Document.from_words([["we", "saw", word]], [["O", "O", tag]])
        for word, tag in [("Hope", "B-PER"), ("hope", "O")] * 100
    ]
    options = replace(QUICK, layers=1, freeze_embeddings=True)
    train(corpus, base=tmp_path / "base", output=tmp_path / "m", word_shapes=True, options=options)
    assert f1(tmp_path / "m", corpus[:2]) == 1
    assert json.loads((tmp_path / "m/config.json").read_text())["num_hidden_layers"] == 1
    trained = transformers.AutoModel.from_pretrained(tmp_path / "m")
    assert torch.equal(trained.get_input_embeddings().weight, base.get_input_embeddings().weight)


@pytest.mark.parametrize(
    ("family", "head", "unspaced"),
    [
        ("xlm-roberta", "ForMaskedLM", True),
        ("xlm-roberta", "ForTokenClassification", False),  # it keeps the pieces that it knows
        ("bert", "ForMaskedLM", False),  # which spells no spaces
    ],
)
def test_a_new_tagger_spells_no_spaces_in_chinese(tiny, tmp_path, family, head, unspaced):
    options = replace(QUICK, epochs=1)
    train(riddles(5), base=tiny(family, head), output=tmp_path, options=options)
    assert Model.find(tmp_path, "tag").vocabulary.unspaced == unspaced


def test_a_users_own_unfinished_folder_is_left_alone(base, tmp_path, file):
    notes = file("m/unfinished/notes.txt", "mine")
    train(riddles(5), base=base, output=tmp_path / "m", options=QUICK)
    assert list(notes.parent.iterdir()) == [notes]
    drafts = file("n/unfinished/model/draft.txt", "mine")
    with pytest.raises(WidenerError, match="is not widener's"):
        train(riddles(5), base=base, output=tmp_path / "n", options=replace(QUICK, overwrite=True))
    assert drafts.exists()


def test_a_write_error_names_the_folder(base, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(torch, "save", full)
    with pytest.raises(WidenerError, match=f"{tmp_path}: cannot be written .No space left"):
        train(riddles(5), base=base, output=tmp_path, options=QUICK)


@pytest.mark.parametrize("taught", [True, False])
def test_a_teacher_reads_only_the_corpora_that_are_taught(
    base, solver, tmp_path, monkeypatch, taught
):
    monkeypatch.setenv("WIDENER_CACHE", str(tmp_path / "cache"))
    said, monitor = [], Monitor()
    monitor.say = said.append
    corpus = TrainingCorpus(riddles(20), rename={"ORG": "O"}, taught=taught)
    train([corpus], base=base, output=tmp_path, teacher=solver, options=QUICK, monitor=monitor)
    assert any("is reading" in line for line in said) == taught


def test_a_teachers_reading_is_kept_for_the_same_teacher_and_text(
    base, solver, tmp_path, monkeypatch
):
    monkeypatch.setenv("WIDENER_CACHE", str(tmp_path / "cache"))

    def reads(name, teacher, n_texts):
        said, monitor = [], Monitor()
        monitor.say = said.append
        texts = [one.text for one in riddles(n_texts)]
        own = {"teacher": teacher, "unlabelled": texts, "options": replace(QUICK, epochs=1)}
        train([], base=base, output=tmp_path / name, monitor=monitor, **own)
        return any("is reading" in line for line in said)

    assert reads("first", solver, 5)
    assert not reads("again", solver, 5)
    first, again = (tmp_path / name / "model.safetensors" for name in ("first", "again"))
    assert first.read_bytes() == again.read_bytes()
    assert reads("other text", solver, 6)
    assert reads("other teacher", tmp_path / "first", 5)


def test_a_packed_model_is_its_base_and_the_differences(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("recipes.packing.BUILT_IN", tmp_path)
    monkeypatch.setattr("recipes.packing._SMALL", 1000)
    options = replace(QUICK, freeze_embeddings=True)
    base = tiny("bert", "ForPreTraining", spread=0.1)
    train(riddles(20), base=base, output=tmp_path / "whole", word_shapes=True, options=options)
    pack(tmp_path / "whole", "packed")
    assert not (tmp_path / "packed/model.safetensors").exists()
    still = replace(QUICK, adapter=2, learning_rate=1e-9)
    train(riddles(20), base=tmp_path / "packed", output=tmp_path / "again", options=still)
    with pytest.warns(WidenerWarning, match="token type"):
        export(tmp_path / "packed", tmp_path / "exported")
    whole, *others = (
        Model.find(tmp_path / name, "tag") for name in ("whole", "packed", "again", "exported")
    )
    expected = run(whole.encoder("tag", "fp32"), windows(whole))
    for other in others:
        assert np.abs(run(other.encoder("tag", "fp32"), windows(whole)) - expected).max() < 0.02


def test_a_narrowed_model_can_be_trained_and_packed(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("recipes.packing.BUILT_IN", tmp_path)
    monkeypatch.setattr("recipes.packing._SMALL", 1000)
    source = Model.find(tiny("bert", spread=0.1), "tag")
    config, texts = source.checkpoint.config, [one.text for one in riddles(40)]
    vocabulary = source.vocabulary
    ids = vocabulary.pieces([texts[0].split()]).ids[:40].tolist()
    inputs = [Input(np.array(vocabulary.opening + ids + vocabulary.closing))]

    def logits(folder):
        return run(Model.find(folder, "tag").encoder("tag", "fp32"), inputs)

    layers, width = range(config["num_hidden_layers"]), config["intermediate_size"]
    cut(str(source.checkpoint.folder), layers, width, texts, tmp_path / "uncut")
    assert np.abs(logits(tmp_path / "uncut") - logits(source.checkpoint.folder)).mean() < 0.02
    cut(str(source.checkpoint.folder), [0], width // 2, texts, tmp_path / "cut")
    assert Model.find(tmp_path / "cut", "tag").checkpoint.config["intermediate_size"] == width // 2

    options = replace(QUICK, epochs=1, freeze_embeddings=True)
    train(riddles(5), base=tmp_path / "cut", output=tmp_path / "trained", options=options)
    pack(tmp_path / "trained", "packed")
    still = replace(options, learning_rate=1e-9)
    train(riddles(5), base=tmp_path / "packed", output=tmp_path / "again", options=still)
    for name in ("packed", "again"):
        assert np.abs(logits(tmp_path / name) - logits(tmp_path / "trained")).max() < 0.02


def test_processes_get_about_as_many_pieces_each():
    step = [Example(Input(np.zeros(n)), None) for n in (200, 30, 190, 20, 50)]
    shares = [[len(one.window.ids) for one in share] for share in even_shares(step, 2)]
    assert shares == [[200, 30, 20], [190, 50]]
