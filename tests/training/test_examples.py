from collections import Counter

import numpy as np
import pytest
import torch
import transformers

from tests.tiny import FAMILIES, TAGS, wordpiece
from tests.training.corpus import riddles
from widener import Document, TrainOptions
from widener.context.pieces import Vocabulary
from widener.models.running.encoder import Input
from widener.models.running.torch_encoder import padded
from widener.segment import Segmenter
from widener.training.embeddings import UsedEmbeddings
from widener.training.loop import new_optimizer
from widener.training.schedule import Defaults, Epoch, Schedule
from widener.training.tag.corpora import TrainingCorpus
from widener.training.tag.examples import TagExamples
from widener.training.tag.head import head_rows
from widener.training.tag.lessons import share_of
from widener.training.tag.targets import Targets
from widener.training.unpadded import forward


def examples(documents, recipe, size=64, seed=0, wrap="document"):
    targets = Targets(TAGS, "iob2")
    share = share_of(TrainingCorpus(documents), targets, set(), Segmenter())
    epoch = TagExamples([share], Vocabulary(wordpiece()), targets, size, wrap).epoch(
        recipe, np.random.default_rng(seed)
    )
    made = [epoch.example(i) for i in range(len(epoch.lengths))]
    assert [len(example.window.ids) for example in made] == epoch.lengths
    return made


def show(example):
    tags = [TAGS[row.argmax()] if row.any() else "-" for row in example.targets]
    return " ".join(
        f"{wordpiece().id_to_token(i)}/{tag}"
        for i, tag in zip(example.window.ids, tags, strict=True)
    )


def test_the_papers_examples():
    documents = [
        Document.from_words([["Odos"], ["a"]], [["B-PER"], ["O"]]),
        Document.from_words([["b"]], [["O"]]),
    ]
    assert [show(example) for example in examples(documents, "paper")] == [
        "[CLS]/- Odo/B-PER ##s/I-PER [SEP]/O a/O [SEP]/O",
        "[CLS]/- a/O [SEP]/O Odo/B-PER ##s/I-PER [SEP]/O",
        "[CLS]/- b/O [SEP]/O",
    ]
    assert (
        show(examples(documents, "paper", size=6, wrap="corpus")[2])
        == "[CLS]/- b/O [SEP]/O Odo/B-PER ##s/I-PER [SEP]/O"
    )


def test_packed_holds_every_piece_once_in_windows_cut_anew():
    sentences = [
        [word] * n for word, n in zip("abcdefghij" * 5, [*range(1, 8), 150] * 5, strict=False)
    ]
    document = Document.from_words(sentences, [["O"] * len(words) for words in sentences])
    epochs = [
        [example.window.ids for example in examples([document], "packed", seed=seed)]
        for seed in (0, 1)
    ]
    for windows in epochs:
        seen = Counter(wordpiece().id_to_token(i) for ids in windows for i in ids if i > 4)
        assert seen == Counter(document.text.split())
        assert max(map(len, windows)) <= 64
    assert sorted(map(len, epochs[0])) != sorted(map(len, epochs[1]))


def test_the_rate_warms_up_for_a_tenth_and_then_falls_in_a_line():
    epoch = Epoch.of(examples(riddles(50), "single"))
    schedule = Schedule(lambda _: epoch, Defaults(1, 1.0, batch_size=1), TrainOptions(), 1)
    assert [schedule.rate(step) for step in (0, 9, 10, 55, 99)] == pytest.approx(
        [0.1, 1, 1, 0.5, 1 / 90]
    )


def test_a_small_corpus_gets_more_epochs_unless_they_are_given():
    epoch, defaults = (
        Epoch.of(examples(riddles(5), "single")),
        Defaults(2, 1.0, batch_size=1, least_steps=45),
    )
    assert Schedule(lambda _: epoch, defaults, TrainOptions(), 1).steps_in == [10] * 5
    assert Schedule(lambda _: epoch, defaults, TrainOptions(epochs=1), 1).steps_in == [10]


@pytest.mark.parametrize("family", FAMILIES)
def test_windows_end_to_end_give_what_padded_ones_do(tiny, family):
    model = transformers.AutoModelForTokenClassification.from_pretrained(tiny(family))
    inputs = [Input(np.random.default_rng(n).integers(5, 100, n)) for n in (5, 60, 30)]
    batch = padded(model, inputs, model.device)
    real = batch["attention_mask"].bool()
    assert torch.allclose(
        forward(model, model, inputs).logits[real], model(**batch).logits[real], atol=1e-4
    )


def test_training_only_the_used_embeddings_changes_nothing():
    whole, ids = torch.nn.Embedding(10, 4), torch.tensor([1, 3, 3])
    used = UsedEmbeddings(
        torch.nn.Embedding.from_pretrained(whole.weight.clone()), np.array([1, 3, 5])
    )
    for module in (whole, used):
        optimizer = new_optimizer(module)
        optimizer.param_groups[0]["lr"] = 0.5
        for _ in range(3):
            module(ids).square().sum().backward()
            optimizer.step()
            optimizer.zero_grad()
    assert torch.allclose(used.whole().weight, whole.weight, atol=1e-6)
    assert torch.allclose(used(torch.arange(10)), whole.weight, atol=1e-6)


def test_a_taggers_rows_are_kept_whatever_its_scheme():
    assert head_rows(["PER", "O"], ["X"]) == (
        ["I-PER", "O", "B-PER", "B-X", "I-X"],
        [0, 1, 0, None, None],
        "iob2",
    )
    tags, rows, scheme = head_rows(["O", "B-A", "I-A", "L-A", "U-A"], ["A"])
    assert (tags, rows, scheme) == (["O", "B-A", "I-A", "E-A", "S-A"], [0, 1, 2, 3, 4], "bioes")
