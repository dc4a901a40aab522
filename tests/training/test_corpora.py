"""Several corpora, augmentation, and the TOML file that holds them."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from tests.tiny import TAGS
from tests.training.corpus import riddles
from tests.training.test_train import QUICK
from widener import Document, InputError, TrainingCorpus, WidenerWarning, read_plan, train, write
from widener.models.model import Model
from widener.segment import Segmenter
from widener.tags import tag_spans
from widener.training.tag.api import check_annotations
from widener.training.tag.augment import Augmenter
from widener.training.tag.corpora import gathered, with_kinds
from widener.training.tag.examples import Share, TagExamples
from widener.training.tag.head import head_rows
from widener.training.tag.lessons import share_of
from widener.training.tag.objective import tag_loss
from widener.training.tag.targets import Targets


def sentence(text):
    words, tags = zip(*([*word.split("/"), "O"][:2] for word in text.split()), strict=True)
    return Document.from_words([words], [tags])


def allowed(corpus, unknown=(), tags=TAGS):
    targets = Targets(tags, "iob2")
    (corpus,) = gathered([corpus], "")
    corpus = with_kinds(corpus, targets.labels)
    ((line,),) = share_of(corpus, targets, set(unknown), Segmenter()).texts
    return ["|".join(np.array(tags)[row > 0]) for row in targets.rows(line.targets)]


def test_a_label_that_a_corpus_never_annotates_is_unknown_there():
    corpus = TrainingCorpus([sentence("Odo/B-PER joined")])
    assert allowed(corpus) == ["B-PER", "O"]
    assert allowed(corpus, ["ORG"]) == ["B-PER", "O|B-ORG|I-ORG"]


def test_labels_are_renamed_dropped_or_left_open():
    text = sentence("Odo/B-writer Tern/B-song Quorix/B-band Velmora/B-planet")
    corpus = TrainingCorpus([text], rename={"writer": "PER", "band": "?", "*": "O"})
    assert allowed(corpus) == ["B-PER", "O", "|".join(TAGS), "O"]


def test_a_label_may_stand_for_a_set_of_ours():
    text = sentence("Odo/B-name Varnick/I-name met Tern/B-perhaps")
    corpus = TrainingCorpus([text], rename={"name": ["PER", "ORG"], "perhaps": ["ORG", "O"]})
    assert allowed(corpus) == ["B-PER|B-ORG", "I-PER|I-ORG", "O", "O|B-ORG|I-ORG"]


def test_a_label_stands_for_the_kinds_of_it_that_its_corpus_does_not_tell_apart():
    tags = [*TAGS, "B-AUTHORITY", "I-AUTHORITY"]
    coarse, fine = sentence("Quorix/B-ORG won"), sentence("Quorix/B-ORG Ofcom/B-AUTHORITY")
    assert allowed(TrainingCorpus([coarse]), tags=tags) == ["B-ORG|B-AUTHORITY", "O"]
    assert allowed(TrainingCorpus([fine]), tags=tags) == ["B-ORG", "B-AUTHORITY"]


def test_a_new_label_starts_from_its_parents_outputs():
    tags, rows, _ = head_rows(TAGS, ["AUTHORITY", "JOB"])
    start = {tag: None if row is None else TAGS[row] for tag, row in zip(tags, rows, strict=True)}
    assert (start["I-AUTHORITY"], start["B-JOB"]) == ("I-ORG", None)


def test_a_model_is_trained_and_judged_through_the_tree(base, cli, tmp_path):
    write([sentence("we saw Quorix/B-ORG today")] * 20, tmp_path / "coarse.conll")
    write([sentence("we saw Quorix/B-AUTHORITY today")] * 20, tmp_path / "fine.conll")
    (tmp_path / "run.toml").write_text(
        f"base = '{base}'\ncorpus = ['coarse.conll', 'fine.conll']\ndev = ['coarse.conll']"
    )
    result = cli("train", tmp_path / "run.toml", "-o", tmp_path / "m", "--learning-rate", 0.01)
    assert "coarse.conll does not annotate" not in result.err
    assert json.loads((tmp_path / "m/widener.json").read_text())["training"]["dev"] == {"f1": 1}
    assert "AUTHORITY" in cli("tag", tmp_path / "coarse.conll", "-m", tmp_path / "m").out


def test_the_words_outside_a_partial_annotation_are_unknown():
    partial = replace(sentence("Odo/B-PER joined"), partial=True)
    assert allowed(TrainingCorpus([partial])) == ["B-PER", "|".join(TAGS)]


def test_a_short_file_lacks_a_label_by_chance_and_a_long_one_by_design():
    both, people = sentence("Odo/B-PER joined Quorix/B-ORG"), sentence("Odo/B-PER joined us today")
    corpora = [TrainingCorpus(own) for own in ([both] * 20, [people] * 2, [people] * 20)]
    assert [c.labels for c in gathered(corpora, "")] == [{"PER", "ORG"}, {"PER", "ORG"}, {"PER"}]


def test_the_loss_of_a_set_is_that_of_its_summed_probability():
    logits = torch.tensor([[[0.5, 0.3, 0.2]] * 4]).log()
    rows = torch.tensor([[[1, 0, 1], [0, 1, 0], [0.5, 0.5, 0], [0, 0, 0]]])
    expected = -np.log([0.7, 0.3, 0.5**0.5, 0.3**0.5]).sum()
    assert float(tag_loss(logits, rows)) == pytest.approx(expected)


def test_unrelated_sentences_are_texts_of_their_own():
    corpus = TrainingCorpus(riddles(3), unrelated=True)
    texts = share_of(corpus, Targets(TAGS, "iob2"), set(), Segmenter()).texts
    assert [len(text) for text in texts] == [1] * 6


def test_augmentation_keeps_each_name_under_its_tags():
    targets = Targets(TAGS, "iob2")
    corpus = TrainingCorpus([sentence("Odo/B-PER Varnick/I-PER joined Quorix/B-ORG")])
    (text,) = share_of(corpus, targets, set(), Segmenter()).texts
    augment, random = Augmenter(targets, ["case", "layout"]), np.random.default_rng(0)
    lines = [line for _ in range(500) for line in augment(text * 2, random)]
    assert {"odo varnick joined quorix", "ODO VARNICK JOINED QUORIX", "Odo Varnick"} <= {
        " ".join(line.words) for line in lines
    }
    assert {
        (line.words[stop - 1].title(), label)
        for line in lines
        for _, stop, label in tag_spans([TAGS[row] for row in line.targets])
    } == {("Varnick", "PER"), ("Quorix", "ORG")}


def test_a_text_that_occurs_twice_with_different_entities_is_pointed_out():
    with pytest.warns(WidenerWarning, match="twice with different entities: 1"):
        check_annotations([sentence("Odo/B-PER a"), sentence("Odo/B-PER a"), sentence("Odo a")])


def test_a_weight_sets_how_often_a_corpus_is_read(base, tmp_path):
    pieces = [
        train(
            [TrainingCorpus(riddles(10), weight=weight)],
            base=base,
            output=tmp_path / str(weight),
            recipe="single",
            options=replace(QUICK, epochs=1),
        )["pieces"]
        for weight in (1, 2.5)
    ]
    assert pieces[1] == 2.5 * pieces[0]


def test_a_corpus_that_marks_no_documents_is_drawn_and_recased_in_stretches(base):
    targets, vocabulary = Targets(TAGS, "iob2"), Model.find(base, None).vocabulary
    text = [targets.line(["Odo", "joined"], [(0, 1, "PER")], targets.outside)] * 2000
    given = []
    examples = TagExamples(
        [Share([text], 0.25, 1)], vocabulary, targets, 64, augment=lambda t, _: given.append(t) or t
    )
    assert len(examples.epoch("single", np.random.default_rng(0)).lengths) == 500
    assert [len(one) for one in given] == [50] * 10


def test_a_toml_file_holds_a_run_and_flags_override_it(base, cli, tmp_path):
    write(riddles(12), tmp_path / "a.conll")
    write([sentence("Odo/B-person is here today")] * 40, tmp_path / "b.conll")
    (tmp_path / "run.toml").write_text(
        f"""base = '{base}'
        augment = ["case"]
        dev = ["a.conll"]
        options = {{ epochs = 3, seed = 5, mixed_precision = "no" }}
        corpus = ["a.conll", {{ path = "b.*", rename = {{ person = "PER" }}, weight = 0.5 }}]"""
    )
    result = cli("train", tmp_path / "run.toml", "-o", tmp_path / "m", "--epochs", 1)
    assert "b.* does not annotate ORG" in result.err
    record = json.loads((tmp_path / "m/widener.json").read_text())["training"]
    assert (record["epochs"], record["seed"], record["labels"]) == (1, 5, ["ORG", "PER"])
    assert json.loads((tmp_path / "m/config.json").read_text())["widener_recase"]


def test_an_empty_dev_list_is_no_dev_set(base, cli, tmp_path):
    write(riddles(12), tmp_path / "a.conll")
    (tmp_path / "run.toml").write_text(f"base = '{base}'\ncorpus = ['a.conll']\ndev = []")
    result = cli("train", tmp_path / "run.toml", "-o", tmp_path / "m", "--epochs", 1)
    assert (tmp_path / "m/widener.json").exists(), result.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("format = 2", "Upgrade"),
        ("corpus = [{ path = 'a', wieght = 2 }]", "'wieght' is no key"),
        ("corpus = [{ path = 'a', weight = '2' }]", "weight cannot be"),
        ("corpus = [{ weight = 2 }]", "no path"),
        ("base =", "not TOML"),
    ],
)
def test_a_slip_in_the_toml_file_is_named(file, content, message):
    with pytest.raises(InputError, match=message):
        read_plan(file("run.toml", content))
