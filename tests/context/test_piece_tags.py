"""Models that tag each piece of running text in BIOES, as `openai/privacy-filter` does."""

import re

import numpy as np
import pytest

from widener import Document, WidenerWarning
from widener.context.decoding import TagSet
from widener.context.piece_tags import word_probabilities
from widener.engine import Engine
from widener.models.model import Model
from widener.options import Reading
from widener.tags import span_tags

TAGS = ["O", *(f"{role}-{label}" for label in ("EMAIL", "PER", "SECRET") for role in "BIES")]
ENTITY = re.compile(
    r"(?P<EMAIL>[\w.]+@\w+\.com)|(?P<PER>Ilsa\s+Brenmark|Varnick|Odo)"
    r"|(?<=password:\n)(?P<SECRET>\w+)"
)


class StandIn:
    """Finds ENTITY in the text that its pieces spell. `unit` is what it gives a tag to."""

    def __init__(self, tokenizer, unit):
        self.tokenizer, self.unit, self.texts = tokenizer, unit, []

    def logits(self, ids):
        pieces = [self.tokenizer.decode([i]) for i in ids.tolist()]
        self.texts.append(text := "".join(pieces))
        ends = np.cumsum([len(piece) for piece in pieces])
        tags = np.full(len(ids), "O", object)
        for match in ENTITY.finditer(text):
            first, last = ends.searchsorted([match.start() + 1, match.end()])
            own = list(range(first, last + 1))
            if self.unit == "word":  # later pieces get the tag that misleads the most
                tags[own] = f"E-{match.lastgroup}"
                own = [i for i in own if i == first or pieces[i].startswith(" ")]
            tags[own] = span_tags([(0, len(own), match.lastgroup)], len(own), "bioes")
        return 12.0 * np.eye(len(TAGS))[[TAGS.index(tag) for tag in tags]]

    def stream(self, requests):
        return ((key, [self.logits(one.ids) for one in inputs]) for key, inputs in requests)


@pytest.fixture
def reader(tiny):
    def make(unit="piece", window=64, **reading):
        model = Model.find(tiny("roberta", labels=tuple(TAGS)), "tag")
        encoder = StandIn(model.vocabulary.tokenizer, unit)
        return Engine.of(model, encoder, Reading(window=window, **reading))

    return make


def found(engine, document):
    (tagged,) = engine.tag_many([Document(document) if isinstance(document, str) else document])
    assert all(entity.score > 0.999 for entity in tagged.entities)
    return [(entity.text, entity.label) for entity in tagged.entities]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to ilsa.b@tern.com.", [("ilsa.b@tern.com", "EMAIL")]),
        ("Ilsa Brenmark (a@b.com) is here", [("Ilsa Brenmark", "PER"), ("a@b.com", "EMAIL")]),
        ("we saw Odo Varnick", [("Odo", "PER"), ("Varnick", "PER")]),
        ("Her password:\nhunter2", [("hunter2", "SECRET")]),
        ("see file_Odo_1 today", [("file_Odo_1", "PER")]),
        ("Ilsa\n\nBrenmark", [("Ilsa", "PER"), ("Brenmark", "PER")]),
        ("", []),
        (" \n", []),
    ],
)
def test_an_entity_has_the_words_and_the_score_of_its_pieces(reader, text, expected):
    assert found(reader(), text) == expected


def test_the_model_sees_the_text_as_it_was_typed(reader):
    engine, text = reader(), "Odo's here (today).\nWe saw a,b."
    found(engine, text)
    assert engine.encoder.texts[-1] == text


def test_a_long_text_is_read_in_overlapping_windows(reader):
    text = "".join(f"{'we saw ' * (n % 5)}Ilsa Brenmark, a@b.com. " for n in range(40))
    assert found(reader(), text) == [("Ilsa Brenmark", "PER"), ("a@b.com", "EMAIL")] * 40


def test_given_words_get_a_tag_each(reader):
    words = Document.from_words([["Ilsa", "Brenmark", "is", "a@b.com"], ["Odo"]])
    (tagged,) = reader(decode="argmax").tag_many([words])
    assert [one.tags for one in tagged.sentences] == [
        ("B-PER", "E-PER", "O", "S-EMAIL"),
        ("S-PER",),
    ]


def test_a_model_that_tags_words_is_still_read_by_first_pieces(reader):
    engine = reader("word")
    assert not engine.by_pieces
    assert found(engine, "Write to a@b.com.") == [("a@b.com", "EMAIL")]


def test_a_method_is_said_to_have_no_effect(reader):
    with pytest.warns(WidenerWarning, match="no effect"):
        engine = reader(method="packed")
    assert found(engine, "we saw Odo") == [("Odo", "PER")]


def test_doubt_about_one_piece_weighs_as_in_the_mean_of_the_pieces():
    pieces = [{"O": 0.8, "B": 0.2}, {"B": 0.8, "I": 0.2}, {"I": 1}, {"I": 1}, {"E": 1}]
    rows = np.array([[piece.get(role, 0) for role in "OBIES"] for piece in pieces])
    spans, words = np.array([(i, i + 1) for i in range(5)]), np.array([(0, 1), (1, 5)])
    bracket, address = word_probabilities(rows, spans, words, np.array([0, 2]), TagSet(TAGS[:5]))
    assert bracket == pytest.approx([0.8, 0.2, 0, 0, 0], abs=1e-4)
    assert address[TAGS.index("S-EMAIL")] == pytest.approx((0.8 + 1 + 1 + 1) / 4)
