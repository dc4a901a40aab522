import random
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from tests.tiny import NAMES, wordpiece
from tests.training.corpus import riddles
from tests.training.test_train import QUICK, CtrlC, weights
from widener import Document, InputError, pretrain, train
from widener.context.pieces import Vocabulary
from widener.segment import Segmenter
from widener.tasks.template import Template
from widener.training.pretrain.blank import blank_config
from widener.training.pretrain.masking import FOLLOWS, Masking, Segments
from widener.training.pretrain.text_store import Spool, TextStore
from widener.training.schedule import IGNORED

MASK = 4


def stories(n):
    """Each is about one name, which gives away both its masked pieces and its next sentence."""
    names = random.Random(0).choices(NAMES[:4], k=n)
    return [f"{name} saw {name} and {name}. {name} is {name} today." for name in names]


def test_the_shares_of_masking():
    rows = np.stack([np.full(200_000, 9), np.ones(200_000, int)], 1)
    shown, targets = Masking(MASK, np.arange(10, 99), False)(rows, np.random.default_rng(0))
    chosen = targets != IGNORED
    assert chosen.mean() == pytest.approx(0.15, abs=1e-4)
    assert (shown[~chosen] == 9).all()
    assert [(shown[chosen] == MASK).mean(), (shown[chosen] == 9).mean()] == pytest.approx(
        [0.8, 0.1], abs=0.01
    )


@pytest.mark.parametrize("whole_words", [True, False])
def test_whole_word_masking(whole_words):
    rows = np.stack([np.full(3000, 9), np.tile([1, 0, 0], 1000)], 1)
    _, targets = Masking(MASK, np.arange(10, 99), whole_words)(rows, np.random.default_rng(0))
    assert (set((targets != IGNORED).reshape(-1, 3).sum(axis=1)) == {0, 3}) == whole_words


def test_pairs_of_sentences(tmp_path):
    letters, vocabulary = "defghijklmnopqrstuvwxyz", Vocabulary(wordpiece())
    documents = [Document.from_words([[letter] * 3] * 40) for letter in letters]
    store = TextStore(Spool(tmp_path / "text", documents, Segmenter()), vocabulary, 13)
    assert store.edges[-1] == 120 * len(letters)
    segments = Segments(
        store, 0, len(store), Masking(MASK, np.arange(5, 9), False), Template(vocabulary, 2), 13
    )
    first, second = (segments.epoch(np.random.default_rng(seed)) for seed in (0, 1))
    relations, n_same_masks = [], 0
    for i in range(len(segments)):
        (ids, types, _), targets = first.example(i)
        ids = np.where(targets[:-1] == IGNORED, ids, targets[:-1])
        border = int(types.argmax())
        assert (ids[0], ids[border - 1], ids[-1], len(ids) <= 16) == (
            2,
            3,
            3,
            True,
        )  # [CLS] A [SEP] B [SEP]
        assert (targets[-1] == FOLLOWS) == (ids[1] == ids[border])
        relations.append(targets[-1])
        n_same_masks += np.array_equal(targets, second.example(i).targets)
    assert 0.4 < np.mean(relations) < 0.6
    assert n_same_masks < 0.1 * len(segments)


@pytest.mark.parametrize(("size", "millions"), [("base", 110), ("large", 340)])
def test_sizes(size, millions):
    with torch.device("meta"):
        model = transformers.BertForPreTraining(blank_config(size, 30522))
    assert model.num_parameters() / 1e6 == pytest.approx(millions, rel=0.02)


def test_a_tiny_model_learns_both_tasks_from_nothing_and_is_a_base(tmp_path):
    options = replace(QUICK, epochs=20, learning_rate=3e-4, batch_size=32)
    record = pretrain(stories(1000), size="tiny", output=tmp_path / "a", options=options)
    assert record["dev"]["masked_perplexity"] < 2 < 20 < record["dev_before"]["masked_perplexity"]
    assert (
        record["dev_before"]["next_sentence_accuracy"]
        < 0.7
        < record["dev"]["next_sentence_accuracy"]
    )
    assert (
        transformers.pipeline("fill-mask", str(tmp_path / "a"))("Odo saw [MASK] and Odo.")[0][
            "token_str"
        ]
        == "Odo"
    )
    assert train(riddles(5), base=tmp_path / "a", output=tmp_path / "b", options=QUICK)["steps"] > 0


def test_a_run_from_nothing_resumes_to_the_same_model(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        pretrain(stories(60), size="tiny", output=tmp_path / "a", options=QUICK, monitor=CtrlC())
    pretrain(stories(60), size="tiny", output=tmp_path / "a", options=replace(QUICK, resume=True))
    pretrain(stories(60), size="tiny", output=tmp_path / "b", options=QUICK)
    assert torch.equal(weights(tmp_path / "a"), weights(tmp_path / "b"))


@pytest.mark.parametrize("family", ["distilbert", "roberta"])
def test_an_encoder_without_the_next_sentence_head(tiny, cli, file, tmp_path, family):
    text = file("a.txt", "\n".join(stories(100)))
    result = cli(
        "pretrain",
        text,
        "--lines",
        "document",
        "--base",
        tiny(family, "ForMaskedLM"),
        "-o",
        tmp_path / "m",
        "--whole-words",
    )
    assert result.status == 0
    assert "Before: masked_perplexity" in result.err
    assert "next_sentence" not in result.err


def test_too_little_text(base, tmp_path):
    with pytest.raises(InputError, match="Too little text"):
        pretrain(["Hello."], base=base, output=tmp_path)
