import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import found
from tests.tiny import TAGS, Lexicon, engine, wordpiece
from widener import Document
from widener.context.decoding import TagSet
from widener.context.entities import decide
from widener.engine import Engine
from widener.models.model import Model
from widener.options import Reading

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
    tagset = TagSet(tags, iob1=written.startswith("I-"))
    tagged = replace(engine(encoder), tagset=tagset).tag_many([Document("a b c the")])
    assert found(*tagged) == [("a b", "PER"), ("the", "LOC")]


class Table(Lexicon):
    """Gives each word its listed probabilities of O, B-PER, I-PER, B-ORG and I-ORG."""

    def __init__(self, **rows):
        super().__init__()
        self.table = np.tile([1.0, 1e-6, 1e-6, 1e-6, 1e-6], (wordpiece().get_vocab_size(), 1))
        for word, row in rows.items():
            self.table[wordpiece().token_to_id(word)] = np.array(row) + 1e-6

    def logits(self, ids):
        return np.log(self.table[ids])


@pytest.mark.parametrize(
    ("usual", "expected"), [([0, 0, 1, 0, 0], [("Odo", "PER")]), ([0, 1, 0, 0, 0], [])]
)
def test_iob1_is_decided_for_the_model_and_not_for_each_document(tiny, usual, expected):
    encoder = Table(Ilsa=usual, Tern=usual, Odo=[0.3, 0, 0.7, 0, 0])
    reader = Engine.of(Model.find(tiny("bert"), "tag"), encoder, Reading(window=64))
    for others in ([], [["Ilsa"]] * 5):
        (tagged,) = reader.tag_many([Document.from_words([["we", "saw", "Odo"], *others])])
        assert [entity for entity in found(tagged) if "Odo" in entity] == expected


def test_viterbi_mends_an_entity_whose_label_changes():
    encoder = Table(Ilsa=[0, 0.9, 0, 0.1, 0], Odo=[0, 0, 0.4, 0, 0.6])
    assert found(tag(Document("Ilsa Odo"), encoder)) == [("Ilsa Odo", "PER")]
    assert len(found(tag(Document("Ilsa Odo"), encoder, decode="argmax"))) == 2


def test_a_window_that_passes_share_is_one_vote():
    # The second pass opens with the short sentence, and then falls into step with the first.
    sentences = [["a"], ["b"], ["word"] * 6, ["Ilsa", "Brenmark", *["word"] * 4]]
    encoder = Lexicon()
    tagged = tag(Document.from_words(sentences), encoder, method="packed", votes=2, window=8)
    assert [(entity.votes, entity.agreement) for entity in tagged.entities] == [(None, None)]
    assert sum(encoder.first in window for window in encoder.windows) == 1


def test_a_threshold_adds_doubtful_words_and_loses_nothing():
    encoder = Table(Ilsa=[0.1, 0.9, 0, 0, 0], Odo=[0.7, 0, 0.3, 0, 0], Tern=[0.8, 0, 0, 0.2, 0])
    reader = engine(encoder)
    (scores,) = reader.read([Document("we saw Ilsa Odo and Tern")])

    def at(threshold):
        tagged = decide(scores, TagSet(TAGS), reader.reading, threshold)
        return [(entity.text, entity.label, entity.score) for entity in tagged.entities]

    assert at(None) == at(0.5) == at(1) == [("Ilsa", "PER", 0.9)]
    assert at(0.25) == [("Ilsa", "PER", 0.9), ("Odo", "PER", 0.3)]
    assert at(0.1) == [*at(0.25), ("Tern", "ORG", 0.2)]


def test_a_threshold_gives_an_entity_its_other_likely_labels():
    reader = engine(Table(Tern=[0.05, 0.3, 0, 0.65, 0], Ilsa=[0, 0.95, 0, 0.05, 0]))
    (scores,) = reader.read([Document("we saw Ilsa and Tern")])
    tagged = decide(scores, TagSet(TAGS), reader.reading, 0.1)
    assert found(tagged) == [("Ilsa", "PER"), ("Tern", "ORG")]
    assert [(one.text, one.label, one.score) for one in tagged.nested] == [("Tern", "PER", 0.3)]
    assert not decide(scores, TagSet(TAGS), reader.reading).nested


@pytest.mark.parametrize("emoji", ["🎉", "👩\u200d🔬", "🇩🇪", "👍🏽", "❤\ufe0f", "®"])
def test_an_emoji_is_no_part_of_a_name(emoji):
    encoder = Table(Ilsa=[0, 1, 0, 0, 0], **{"[UNK]": [0, 0, 1, 0, 0]})
    assert found(tag(Document(f"we saw Ilsa {emoji} here"), encoder)) == [("Ilsa", "PER")]


@pytest.mark.parametrize("method", METHODS)
def test_a_long_document_is_read_in_stretches_with_the_same_result(monkeypatch, method):
    draw = random.Random(0)
    document = Document.from_words(
        draw.choices(["Ilsa", "a", "b", "c", "the"], k=draw.randint(1, 9)) for _ in range(150)
    )
    encoder = ByPlace(*(draw.uniform(0.1, 0.9) for _ in range(16)))
    reading = {"method": method, "window": 32, "mention_vote": 0.5, "decode": "argmax"}
    for name in ("mentions", "entities"):
        monkeypatch.setattr(f"widener.context.{name}.REACH", 30)
    whole = tag(document, encoder, **reading)
    monkeypatch.setattr("widener.engine._STRETCH_WORDS", 20)
    monkeypatch.setattr("widener.engine._REQUEST_PIECES", 50)
    monkeypatch.setattr("widener.context.entities._STRETCH_WORDS", 50)
    stretched = tag(document, encoder, **reading)
    assert stretched == whole
    assert [one.tags for one in stretched.sentences] == [one.tags for one in whole.sentences]
    assert len({entity.score for entity in whole.entities}) > 50


def test_progress_can_stop_a_long_document_early():
    def stop(n_characters):
        if n_characters:
            raise TimeoutError

    encoder = Lexicon()
    with pytest.raises(TimeoutError):
        list(engine(encoder).tag_many([Document("we saw Odo . " * 10_000)], stop))
    assert 0 < sum(map(len, encoder.windows)) < 3000
