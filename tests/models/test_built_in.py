"""The default model, on text as people write it."""

import json
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from tests.helpers import found
from widener import ModelError, Tagger, WidenerWarning
from widener.models.finding.lookup import BUILT_IN, find_checkpoint

CASES = Path(__file__).with_name("cases")


def people(*names):
    return [(name, "PER") for name in names]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("list.txt", people("Marta Oldershaw", "Tobin Harwick", "Ines Calloway")),
        ("heading.md", people("Marta Oldershaw", "Tobin Harwick")),
        ("signature.txt", [("Marta Oldershaw", "PER"), ("Quorix Ltd", "ORG"), ("Lisbon", "LOC")]),
        ("lower-case.txt", [("ilsa brenmark", "PER"), ("quorix ltd", "ORG"), ("leeds", "LOC")]),
        (
            "initials.txt",
            [
                *people("J. van der Molen", "M. de Sousa", "Tobin Harwick"),
                ("Ft. Velmora", "LOC"),
                ("Velmor Pty. Ltd.", "ORG"),
            ],
        ),
        (
            "joined.txt",
            [
                ("Tobin Harwick", "PER"),
                ("Quorix", "ORG"),
                *people("Marta Older-\nshaw", "Ines", "Rufus Penhale"),
            ],
        ),
        (
            "ligatures.txt",
            people(
                "Cliﬀord Griﬃn",
                "Soﬁa Penﬁeld",
                "Clifford Griffin",
                "Sofia Penfield",
                "Ｍａｒｔａ Ｏｌｄｅｒｓｈａｗ",
            ),
        ),
        (
            "emoji.txt",
            [
                ("Odo Varnick", "PER"),
                ("Siemens", "ORG"),
                ("Ilsa Brenmark", "PER"),
                ("Berlin", "LOC"),
            ],
        ),
        (
            "letterhead.txt",
            [
                ("Ilsa Brenmark", "PER"),
                ("Larkspur Road", "LOC"),
                ("Wendlebury", "LOC"),
                ("Ilsa Brenmark", "PER"),
            ],
        ),
        (
            "capitals.txt",
            [
                ("QUORIX HOLDINGS LIMITED", "ORG"),
                ("QUORIX", "ORG"),
                ("ILSA BRENMARK", "PER"),
                ("KESTRANE LOGISTICS, INC.", "ORG"),
                ("ODO VARNICK", "PER"),
                ("NORTHVALE BANK PLC", "ORG"),
                ("PETRA HALVORIX", "PER"),
                ("QUORIX", "ORG"),
                *people("Ilsa Brenmark", "Odo Varnick", "MARCUS TELLWRIGHT"),
            ],
        ),
    ],
)
def test_cases(tagger, name, expected):
    assert found(tagger.tag((CASES / name).read_text("utf-8"))) == expected


def test_each_cell_is_a_name_of_its_own(tagger):
    text = (CASES / "tabs.txt").read_text("utf-8")
    cells = [cell for line in text.splitlines()[1:] for cell in line.split("\t")]
    assert [entity.text for entity in tagger.tag(text).entities] == cells


def test_a_town_alone_in_a_cell_is_a_place(tagger):
    entities = tagger.tag((CASES / "tabs.txt").read_text("utf-8")).entities
    assert [entity.label for entity in entities] == ["PER", "PER", "LOC"] * 2


def test_a_transcripts_marks_are_no_names(tagger):
    text = "Yeah {vocalsound} . {vocalsound} So {disfmarker} Odo Varnick has the slides {gap} ."
    assert found(tagger.tag(text)) == people("Odo Varnick")


def test_the_default_reads_with_context_and_is_listed(tagger, cli):
    assert tagger.engine.reading.method == "packed"
    listed = json.loads(cli("models", "--json").out)["models"][0]
    assert (listed["name"], listed["default"], listed["downloaded"]) == ("english", True, True)
    assert "english (default)" in cli("models").out


def test_a_cached_graph_starts_without_the_libraries_that_built_it(tagger):
    script = "import sys, widener; widener.Tagger().tag('Odo Varnick'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"ml_dtypes", "onnx", "torch"}


@pytest.mark.large
@pytest.mark.parametrize("model", ["english-fast", "english-tiny"])
def test_a_small_model_tells_a_name_from_the_same_word_in_lower_case(model):
    text = "Ilsa Brenmark flew to Lisbon. She will meet Mr Will Harwick of Quorix Ltd there."
    assert found(Tagger(model).tag(text)) == [
        ("Ilsa Brenmark", "PER"),
        ("Lisbon", "LOC"),
        ("Will Harwick", "PER"),
        ("Quorix Ltd", "ORG"),
    ]


@pytest.mark.large
def test_the_large_model():
    text = "QUORIX HIRES BRENMARK\n\nQuorix has hired Ilsa Brenmark, a Dutch lawyer, in Lisbon."
    assert found(Tagger("english-large").tag(text)) == [
        ("QUORIX", "ORG"),
        ("BRENMARK", "PER"),
        ("Quorix", "ORG"),
        ("Ilsa Brenmark", "PER"),
        ("Dutch", "MISC"),
        ("Lisbon", "LOC"),
    ]


@pytest.mark.parametrize(
    "model",
    [
        "english",
        *(pytest.param(f"english-{x}", marks=pytest.mark.large) for x in ("fast", "large")),
    ],
)
def test_an_english_model_names_the_one_for_other_languages(model):
    with pytest.warns(WidenerWarning, match="language is nl.*`multilingual`"):
        Tagger(model, language="nl")
    with warnings.catch_warnings(action="error"):
        Tagger(model, language="en-GB")


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        (
            "es",
            "Marta Olivares trabaja para Telefónica en Sevilla.",
            "Marta Olivares|Telefónica|Sevilla",
        ),
        (
            "nl",
            "Joost van der Molen werkt bij Philips in Eindhoven.",
            "Joost van der Molen|Philips|Eindhoven",
        ),
        (
            "fi",
            "Aino Virtanen työskentelee Nokialla Helsingissä.",
            "Aino Virtanen|Nokialla|Helsingissä",
        ),
    ],
)
@pytest.mark.filterwarnings("error::widener.WidenerWarning")
@pytest.mark.large
def test_the_multilingual_model(language, text, names):
    expected = list(zip(names.split("|"), ["PER", "ORG", "LOC"], strict=True))
    assert found(Tagger(language=language).tag(text)) == expected


def test_our_weights_keep_within_their_budget():
    assert sum(file.stat().st_size for file in BUILT_IN.rglob("*")) < 45e6


def test_a_model_folder_wins_over_the_name_but_is_not_the_default(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "english").mkdir()  # of texts, say
    assert find_checkpoint("english", "tag").folder == BUILT_IN / "english"
    shutil.copytree(tiny("bert"), tmp_path / "english", dirs_exist_ok=True)
    assert find_checkpoint("english", "tag").folder == Path("english")
    assert find_checkpoint(None, "tag").folder == BUILT_IN / "english"


def test_offline_no_other_model_stands_in_for_the_default(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    home = tmp_path / "models--dslim--bert-base-NER"
    shutil.copytree(tiny("bert"), home / "snapshots" / ("a" * 40))
    (home / "refs").mkdir()
    (home / "refs/main").write_text("a" * 40)
    with pytest.raises(ModelError, match="english needs its base"):
        Tagger()
    assert Tagger("dslim/bert-base-NER").tag("Odo") == Tagger(tiny("bert")).tag("Odo")
