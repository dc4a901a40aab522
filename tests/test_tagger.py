import itertools
import pickle
import unicodedata
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import found
from tests.tiny import FAMILIES, NAMES
from widener import InputError, Tagger, UsageError, WidenerWarning
from widener.segment import Segmenter

AWKWARD = [
    *NAMES,
    " ",
    " ",
    ". ",
    ", ",
    "'s",
    "\r\n",
    "\n\n",
    "\u2028",
    "\u00a0",
    "\u200b",
    "\u200d",
    "e\u0301",
]
AWKWARD += [
    "\u0301",
    "😀",
    "👩\u200d🔬",
    "\ufe0f",
    "\ud83d",
    "\0",
    "[SEP]",
    "<s>",
    "北京",
    "x" * 150,
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=40).map("".join)
load = cache(Tagger)


@pytest.mark.parametrize("family", FAMILIES)
@given(text=texts)
def test_entities_are_exact_and_hold_whole_words(tiny, family, text):
    starts, ends = zip(
        (0, 0), *(word for s in Segmenter().split(text) for word in s.words), strict=True
    )
    reached = 0
    for entity in load(tiny(family)).tag(text).entities:
        assert text[entity.start : entity.end] == entity.text == entity.text.strip()
        assert reached <= entity.start < entity.end
        assert entity.start in starts
        assert entity.end in ends
        assert not unicodedata.combining(text[entity.end : entity.end + 1] or " ")
        assert 0 <= entity.score <= 1
        reached = entity.end


@pytest.mark.filterwarnings("ignore::widener.WidenerWarning")
@pytest.mark.parametrize("method", ["single", "packed"])
@settings(max_examples=25)
@given(several=st.lists(texts, max_size=8))
def test_a_document_is_tagged_the_same_alone_and_among_others(tiny, method, several):
    tagger = load(tiny("bert"), method=method, precision="int8")
    assert list(tagger.tag_many(several)) == [tagger.tag(text) for text in several]


@pytest.mark.parametrize("text", ["", " \r\n\t", "\u200b"])
def test_blank_text_has_no_entities(tagger, text):
    assert tagger.tag(text).entities == ()


def test_punctuation_and_possessives_stay_out(tagger):
    text = (
        "Odo Varnick, a chemist, met Ilsa\r\nBrenmark in Paris. Varnick's talk was long. "
        "Varnick’s was longer."
    )
    names = ["Odo Varnick", "Ilsa\r\nBrenmark", "Paris", "Varnick", "Varnick"]
    assert [text for text, _ in found(tagger.tag(text))] == names


def test_a_name_after_5000_words_with_no_full_stop_is_found(tagger):
    text = "and then we walked on " * 1000 + "until Angela Merkel said hello"
    assert found(tagger.tag(text)) == [("Angela Merkel", "PER")]


def test_names_listed_one_to_a_line_stay_apart():
    names = ["Angela Merkel", "John Smith", "Maria Garcia"]
    assert found(Tagger(lines="sentence").tag("\n".join(names))) == [
        (name, "PER") for name in names
    ]


def test_composed_and_decomposed_accents_read_alike(tagger):
    text = "Renée Müller flew to São Paulo."
    composed, decomposed = tagger.tag_many([text, unicodedata.normalize("NFD", text)])
    assert [(e.label, e.score) for e in composed.entities] == [
        (e.label, e.score) for e in decomposed.entities
    ]
    assert len(composed.entities) == 2


def test_tag_many_is_lazy(tiny):
    tagged = load(tiny("bert")).tag_many(f"word {i}" for i in itertools.count())
    assert [document.text for document in itertools.islice(tagged, 2)] == ["word 0", "word 1"]


def test_documents_before_a_bad_one_are_delivered(tiny):
    def failing():
        yield from "abc"
        raise InputError("bad")

    delivered = []
    with pytest.raises(InputError):
        delivered.extend(document.text for document in load(tiny("bert")).tag_many(failing()))
    assert delivered == ["a", "b", "c"]


def test_context_from_a_model_not_trained_with_it_warns_once(tiny):
    with pytest.warns(WidenerWarning, match="trained with context") as caught:
        list(Tagger(tiny("bert"), method="cmv").tag_many(["Ilsa is here. Odo is here."] * 3))
    assert len(caught) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"method": "best"},
        {"window": 65},
        {"window": 0},
        {"votes": 2},
        {"mention_vote": 2},
        {"precision": "fp8"},
    ],
    ids=str,
)
def test_bad_options_are_named(tiny, options):
    with pytest.raises(UsageError, match=f"^{next(iter(options))} "):
        Tagger(tiny("bert"), **options)


def test_rules_run_beside_the_model(tiny, file):
    terms = {"CLIENT": file("clients.txt", "Kestrane Logistics\n")}
    tagger = Tagger(tiny("bert"), terms=terms, expressions={"CASE": r"C-\d+"})
    tagged = tagger.tag("we saw KESTRANE\nLOGISTICS today, in C-12")
    ruled = {(e.label, e.found_by) for e in tagged.entities + tagged.nested if e.score is None}
    assert ruled == {("CLIENT", "term"), ("CASE", "pattern")}
    assert tagged.labels == tagger.labels == ("ORG", "PER", "CASE", "CLIENT")


def test_a_pickled_tagger_needs_neither_its_directory_nor_its_lists(tiny, file, monkeypatch):
    monkeypatch.chdir(tiny("bert").parent)
    terms = file("clients.txt", "Odo Varnick\n")
    tagger = Tagger(tiny("bert").name, decode="argmax", terms={"CLIENT": terms})
    pickled = pickle.dumps(tagger)
    terms.unlink()
    monkeypatch.chdir(terms.parent)
    text = "we saw Odo Varnick and Ilsa here today"
    assert pickle.loads(pickled).tag(text) == tagger.tag(text)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (
            "Marta Oldershaw\nTobin Harwick\nInes Calloway\n",
            "Marta Oldershaw|Tobin Harwick|Ines Calloway",
        ),
        ("# Marta Oldershaw\nTobin Harwick wrote this.\n", "Marta Oldershaw|Tobin Harwick"),
        ("Regards,\nMarta Oldershaw\nQuorix Ltd\nLisbon\n", "Marta Oldershaw"),
        ("Name\tManager\nMarta Oldershaw\tTobin Harwick\n", "Marta Oldershaw|Tobin Harwick"),
        ("We thank J. van der Molen and M. de Sousa.", "J. van der Molen|M. de Sousa"),
        ("I spoke to my manager-Tobin Harwick-about it.", "Tobin Harwick"),
        ("We met Marta Older-\nshaw on Monday.", "Marta Older-\nshaw"),
        ("We met Ines and\u200bRufus Penhale.", "Ines|Rufus Penhale"),
        ("It was signed by Cli\ufb00ord Gri\ufb03n.", "Cli\ufb00ord Gri\ufb03n"),
        ("Ｍａｒｔａ Ｏｌｄｅｒｓｈａｗ flew home.", "Ｍａｒｔａ Ｏｌｄｅｒｓｈａｗ"),
        (
            "Ilsa Brenmark\n14 Larkspur Road\nWendlebury WB4 7QT\n\n"
            "I, Ilsa Brenmark, claim the deposit.",
            "Ilsa Brenmark|Ilsa Brenmark",
        ),
    ],
)
def test_people_are_found_in_text_as_it_is_laid_out(tagger, text, people):
    assert [name for name, label in found(tagger.tag(text)) if label == "PER"] == people.split("|")
