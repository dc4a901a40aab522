from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from widener.context.decoding import TagSet
from widener.context.entities import decide
from widener.context.mentions import REACH, mention_vote
from widener.context.words import WordScores
from widener.document import Document
from widener.options import Reading
from widener.tags import illegal_spans

IOB = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG"]


def vote(probabilities, words, weight, starts=None):
    found = np.flatnonzero(probabilities.argmax(axis=1))
    starts = np.array(starts or [0, len(words)])
    return mention_vote(
        probabilities, found, [words[i] for i in found], starts, TagSet(IOB), weight
    )


@pytest.mark.parametrize(
    ("scheme", "tags"), [("iob2", IOB), ("bilou", ["U-A", "O", "B-A", "I-A", "L-A"])]
)
@given(seed=st.integers(0, 10**6))
def test_viterbi_finds_the_best_of_all_legal_sequences(scheme, tags, seed):
    probabilities = np.random.default_rng(seed).dirichlet(np.ones(5), 4)
    legal = [
        path
        for path in product(range(5), repeat=4)
        if not illegal_spans([tags[i] for i in path], scheme)
    ]
    best = max(legal, key=lambda path: probabilities[range(4), path].prod())
    assert tuple(TagSet(tags).viterbi(probabilities, np.array([0, 4]))) == best


def test_only_in_iob1_may_an_entity_open_with_i():
    probabilities = np.eye(5)[[2, 2, 0, 4]] * 0.9 + [0.09, 0.001, 0.004, 0.001, 0.004]
    starts = np.array([0, 4])
    assert TagSet(IOB, iob1=True).viterbi(probabilities, starts).tolist() == [2, 2, 0, 4]
    assert TagSet(IOB).viterbi(probabilities, starts).tolist() == [0, 0, 0, 0]


def test_classes_for_padding_are_no_labels():
    assert TagSet(["[PAD]", "O", "B-PER", "X"]).labels == ["", "PER"]
    assert TagSet(["O", "X", "PER"]).labels == ["", "PER", "X"]


def test_the_mention_vote_mixes_labels_and_keeps_the_split_between_b_and_i():
    probabilities = np.array(
        [[0, 0.9, 0, 0.1, 0], [0, 0.1, 0.3, 0.2, 0.4], [0.6, 0.1, 0.1, 0.1, 0.1]]
    )
    mixed = vote(probabilities, ["Odo", "ODO", "odo"], 0.5)
    assert mixed[1] == pytest.approx([0, 0.65 / 4, 0.65 * 3 / 4, 0.35 / 3, 0.35 * 2 / 3])
    assert mixed[2] == pytest.approx(probabilities[2])


@pytest.mark.parametrize(
    ("chances", "found"),
    [
        ([0.99, 0.35], [0, 1]),
        ([0.99, 0.15], [0]),  # the model is sure that this is the plain word
        ([0.45, 0.45], []),
        ([0.55, 0.21, 0.21, 0.21], [0]),  # doubts do not outvote a find
    ],
)
def test_a_doubtful_word_follows_its_other_mentions(chances, found):
    n = len(chances)
    probabilities = np.array([[1 - p, 0, 0, p, 0] for p in chances], np.float32)
    spans = np.arange(n)[:, None] * 5 + [0, 4]
    choices = probabilities.argmax(axis=1)[:, None]
    scores = WordScores(Document("Tern " * n), spans, np.array([0, n]), probabilities, choices)
    entities = decide(scores, TagSet(IOB), Reading(mention_vote=0.5)).entities
    assert [(e.start // 5, e.label) for e in entities] == [(i, "ORG") for i in found]


def test_two_mentions_never_swap_labels():
    mixed = vote(np.array([[0, 0.9, 0, 0.1, 0], [0, 0.3, 0, 0.7, 0]]), ["a", "a"], 1.0)
    assert mixed.argmax(axis=1).tolist() == [1, 1]


@pytest.mark.parametrize(("distance", "tag"), [(REACH, 1), (REACH + 1, 3)])
def test_the_mention_vote_has_a_bounded_reach(distance, tag):
    probabilities = np.eye(5)[[1] + [0] * distance]
    probabilities[-1] = [0, 0.4, 0, 0.6, 0]
    assert vote(probabilities, ["Odo"] * (distance + 1), 0.5)[-1].argmax() == tag


def test_a_name_on_a_line_of_its_own_yields_to_one_in_a_sentence():
    probabilities = np.eye(5)[[3, 0, 1, 0, 0]]
    probabilities[[0, 2]] = [[0, 0.05, 0, 0.95, 0], [0, 0.7, 0, 0.3, 0]]
    mixed = vote(probabilities, ["Odo", "I", "Odo", "claim", "it"], 0.5, [0, 1, 5])
    assert mixed.argmax(axis=1).tolist() == [1, 0, 1, 0, 0]


def test_a_guess_in_a_sentence_yields_to_a_sure_name_on_its_own():
    probabilities = np.eye(5)[[1, 2, 0, 0, 0, 0, 0]] + 1e-3
    probabilities[[3, 4]] = [[0, 0.7, 0, 0.3, 0], [0, 0, 0.15, 0, 0.85]]
    mixed = vote(probabilities, ["Odo", "Tern", "I", "Odo", "Tern", "claim", "it"], 0.5, [0, 2, 7])
    assert mixed.argmax(axis=1).tolist() == [1, 2, 0, 1, 2, 0, 0]
