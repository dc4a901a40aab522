import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

TEXTS = ["😀 Angela Merkel flew to Paris.", "", "Nothing here."]


def ents(doc):
    return [(span.text, span.label_, span._.widener_score) for span in doc.ents]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("widener")
    return nlp


def test_call_and_pipe_agree_with_the_tagger(nlp, tagger):
    expected = [
        [(e.text, e.label, e.score) for e in document.entities]
        for document in tagger.tag_many(TEXTS)
    ]
    assert [ents(nlp(text)) for text in TEXTS] == [ents(doc) for doc in nlp.pipe(TEXTS)] == expected
    assert len(expected[0]) == 2


def test_a_span_that_misses_the_tokens_is_widened_and_never_dropped(nlp):
    doc = nlp(Doc(nlp.vocab, ["(Angela", "Merkel)", "flew", "from", "Paris to London", "today"]))
    assert [span.text for span in doc.ents] == ["(Angela Merkel)", "Paris to London"]
    assert [span.label_ for span in doc.spans["widener"]] == ["PER", "LOC", "LOC"]


def test_earlier_entities_stay_unless_they_clash(nlp):
    doc = nlp(Doc(nlp.vocab, ["Paris", "is", "hot", "today"], ents=["B-X", "O", "O", "B-DATE"]))
    assert [span.label_ for span in doc.ents] == ["LOC", "DATE"]


def test_a_saved_pipeline_takes_its_model_along(tiny, tmp_path):
    nlp, text = spacy.blank("en"), "Ilsa Brenmark is here"
    model = shutil.copytree(tiny("bert"), tmp_path / "model")
    nlp.add_pipe("widener", config={"model": str(model), "options": {"precision": "fp32"}})
    expected = ents(nlp(text))
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(model)
    script = (
        "import spacy, sys; print([(e.text, e.label_, e._.widener_score) for e in "
        "spacy.load(sys.argv[1])(sys.argv[2]).ents])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path / "nlp", text], text=True)
        == f"{expected}\n"
        != "[]\n"
    )


def test_spacy_lists_its_labels_and_scores_it(nlp):
    gold = {"entities": [(0, 13, "PER"), (22, 27, "ORG")]}
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc("Angela Merkel flew to Paris."), gold)])
    assert (scores["ents_f"], scores["ents_per_type"]["PER"]["f"]) == (0.5, 1.0)
    assert nlp.pipe_labels["widener"] == ["LOC", "MISC", "ORG", "PER"]
