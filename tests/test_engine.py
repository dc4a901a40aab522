from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import found
from tests.tiny import Lexicon, engine
from widener import Document
from widener.context.decoding import TagSet

METHODS = ["single", "first", "cmv", "cmv-sum", "position", "packed"]


def tag(document, encoder=None, **reading):
    (tagged,) = engine(encoder, **reading).tag_many([document])
    return tagged


@pytest.mark.parametrize("method", METHODS)
def test_a_name_slid_across_every_window_edge_comes_out_whole(method):
    for before in range(50):
        text = "word " * before + "Ilsa Brenmark" + " word" * (49 - before)
        assert found(tag(Document(text), method=method, window=12)) == [("Ilsa Brenmark", "PER")]


@given(
    st.lists(
        st.lists(st.sampled_from(["word", "Ilsa Brenmark", "abc" * 20, "\ufe0f"]), min_size=1),
        max_size=6,
    ),
    st.sampled_from(METHODS),
    st.sampled_from(["document", "corpus"]),
    st.sampled_from(["uniform", "centre"]),
)
def test_every_name_is_found_whatever_the_lengths(sentences, method, wrap, weights):
    document = Document.from_words(" ".join(sentence).split() for sentence in sentences)
    tagged = engine(method=method, window=14, position=5, wrap=wrap, vote_weights=weights).tag_many(
        [document] * 2
    )
    assert found(*tagged) == [("Ilsa Brenmark", "PER")] * 2 * document.text.count("Ilsa")


class ByPlace(Lexicon):
    """Gives `Ilsa` the nth probability of PER, against ORG, as the nth sentence of a window."""

    def __init__(self, *shares):
        super().__init__()
        self.shares = shares

    def logits(self, ids):
        logits = super().logits(ids)
        for at in np.flatnonzero(ids == self.first):
            share = self.shares[at // 2]
            logits[at] = np.log([1e-9, share, 1e-9, 1 - share, 1e-9])
        return logits


@pytest.mark.parametrize(
    ("shares", "reading", "label", "votes", "agreement"),
    [
        ((0.6, 0.6, 0.01), {"method": "cmv"}, "PER", 3, 0.6667),
        ((0.6, 0.6, 0.01), {"method": "cmv-sum"}, "ORG", 3, 0.3333),
        ((0.6, 0.01, 0.01), {"method": "first"}, "PER", None, None),
        ((0.01, 0.6, 0.01), {"method": "position", "position": 3}, "PER", None, None),
        ((0.6, 0.1), {"method": "cmv"}, "ORG", 2, 0.5),  # a tie
        ((0.9, 0.4), {"method": "cmv"}, "PER", 2, 0.5),
        ((0.1, 0.9, 0.3), {"method": "packed"}, "ORG", 3, 0.6667),
        ((0.1, 0.9, 0.3), {"method": "packed", "vote_weights": "centre"}, "PER", 3, 0.3333),
    ],
)
def test_votes(shares, reading, label, votes, agreement):
    document = Document.from_words([["Ilsa"], ["a"], ["b"]][: len(shares)])
    (entity,) = tag(document, ByPlace(*shares), **reading).entities
    assert (entity.label, entity.votes, entity.agreement) == (label, votes, agreement)


def test_the_score_is_the_mean_probability():
    (entity,) = tag(
        Document.from_words([["Ilsa"], ["a"]]), ByPlace(0.9, 0.5), method="cmv"
    ).entities
    assert entity.score == 0.7


@pytest.mark.parametrize(("wrap", "length"), [("document", 3), ("corpus", 5)])
def test_documents_see_each_other_only_when_wrapped_by_corpus(wrap, length):
    encoder = Lexicon()
    list(engine(encoder, method="cmv", wrap=wrap).tag_many([Document("a"), Document("b")]))
    assert [len(window) for window in encoder.windows] == [length] * 2


def test_progress_adds_up_to_the_length_of_the_text():
    steps, text = [], "word " * 30_000
    list(engine().tag_many([Document(text)], steps.append))
    assert len(steps) > 1
    assert sum(steps) == pytest.approx(len(text))


@pytest.mark.parametrize(
    "written",
    [
        "PER PER O LOC",
        "I-PER I-PER O I-LOC",
        "B-PER I-PER O B-LOC",
        "B-PER E-PER O S-LOC",
        "B_PER L_PER O U_LOC",
    ],
)
def test_a_model_may_have_any_tag_scheme(written):
    tags = sorted({*written.split(), "B-PER", "B-LOC"})
    encoder = Lexicon()
    encoder.logits = lambda _: (
        9.0 * np.eye(len(tags))[[tags.index(t) for t in ["O", *written.split(), "O"]]]
    )
    tagged = replace(engine(encoder), tagset=TagSet(tags)).tag_many([Document("a b c the")])
    assert found(*tagged) == [("a b", "PER"), ("the", "LOC")]
