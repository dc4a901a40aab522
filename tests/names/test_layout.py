"""What headers, speakers and columns show, in the index and in masked files."""

from dataclasses import replace
from pathlib import Path

import pytest

import widener
from tests.names.marked import guessed, marked
from widener import Policy, Rules, Tagger, index, redact_files
from widener.tagger import as_document

CASES = Path(__file__).parent / "cases"


def listed(*documents):
    return [(one.name, one.label, len(one.mentions)) for one in index(documents).names]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (
            "outlook-thread.eml",
            {
                "Varnick, Odo J; Odo",
                "Brenmark, Ilsa",
                "Penhale, Robert",
                "Church, Precious",
                "Hale, Tom",
            },
        ),
        ("surname-first.eml", {"Okafor, Maureen; Maureen Okafor", "Hale, Tom"}),
        (
            "first-name",
            {"Laura Whitcombe", "Sarah Okonedo", "Emma Thackeray", "Laura", "Sarah", "Emma"},
        ),
    ],
)
def test_the_people_of_a_case(tagger, case, expected):
    names = index(widener.read(CASES / case), tagger, labels=["PER"]).names
    assert {frozenset(one.variants) for one in names} == {
        frozenset(e.split("; ")) for e in expected
    }


def test_particles_and_generations(tagger):
    names = {
        one.name: one.variants for one in index(widener.read(CASES / "particles.txt"), tagger).names
    }
    assert "Ms van den Broek" in names["Annelies van den Broek"]
    assert "Pinner Jr., Harold" in next(own for name, own in names.items() if "Pinner Jr" in name)
    assert len(names) == 6


def test_towns_in_cells(tagger):
    names = index(widener.read(CASES / "towns-in-cells.txt"), tagger).names
    assert [one.name for one in names if one.label != "PER"] == ["Lisbon", "Leeds"]
    assert {one.label for one in names} == {"PER", "LOC"}


def test_a_columns_other_cells_outvote_one_and_a_forms_lines_do_not():
    column = "Site\tn\n[Leeds|LOC]\t1\n[York|LOC]\t2\n[Hull|LOC]\t3\n[Bath|ORG]\t4"
    assert {label for _, label, _ in listed(guessed(column))} == {"LOC"}
    form = "Buyer\t[Odo]\nSeller\t[Ilsa]\nAgent\t[Tom]\nClerk\t[Xel]\nPlace\t[Bath|LOC]"
    assert ("Bath", "LOC", 1) in listed(guessed(form))


@pytest.mark.parametrize(
    ("text", "n_people"),
    [("[Tom Hale] is listed as [Hale], [Tom].", 1), ("We met [Hale], [Tom] and Ann.", 2)],
)
def test_a_comma_joins_two_names_only_where_they_are_no_list(text, n_people):
    names = index(guessed(text)).names
    assert len(names) == n_people
    assert ("Hale, Tom" in names[0].variants) == (n_people == 1)


INTERVIEW = """Interviewer: Where did you work?
[MSM|ORG]: I was at the docks.
Interviewer: And [MSM|MISC], did you like it?
[MSM]: We all did.
Interviewer: Why?
MSM: My friends were there.
"""


def test_speakers_are_people_and_roles_are_not():
    assert listed(guessed(INTERVIEW)) == [("MSM", "PER", 4)]


def test_the_lines_of_a_log_or_a_form_have_no_speakers():
    assert not listed(guessed("VAT: 20%\nSKU: 1\n" * 3), guessed("NOTE: Did you sign?\n" * 5))


class Scripted(Tagger):
    """Finds what some documents have."""

    labels, rules = ("LOC", "ORG", "PER", "MISC"), Rules()

    def __init__(self, *documents):
        self.found = {one.text: one.entities for one in documents}

    def tag_many(self, documents, *, progress=None, threshold=None):
        for one in map(as_document, documents):
            yield replace(one, entities=self.found.get(one.text, ()))


@pytest.fixture
def masked(file, tmp_path):
    def run(document, **options):
        path, output = file("a.txt", document.text), tmp_path / "b.txt"
        redact_files(path, output=output, tagger=Scripted(document), numbered=True, **options)
        return output.read_text()

    return run


def test_a_speaker_has_one_stand_in(masked):
    assert masked(guessed(INTERVIEW)) == marked(INTERVIEW).text.replace("MSM", "[PER-1]")


def test_a_new_label_unmasks_nothing(masked):
    assert "MSM" not in masked(guessed(INTERVIEW), labels=["ORG"])
    assert "MSM" not in masked(guessed(INTERVIEW), policy=Policy("direct"))


def test_two_faint_guesses_at_one_word_agree(masked):
    assert masked(guessed("[Velmora], [Velmora|MISC]", score=0.4)) == "[PER-1], [PER-1]"


def test_a_name_in_a_header_is_one_mask(masked):
    text = "To: [Hale], [Tom]; Church, Precious\nSubject: Hello\n\nAsk [Tom Hale]."
    assert masked(guessed(text)) == "To: [PER-1]; [PER-2]\nSubject: Hello\n\nAsk [PER-1]."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[QFL|ORG], [QFL|MISC], [QFL|ORG], [QFL]", "[ORG-1], [ORG-1], [ORG-1], [ORG-1]"),
        ("[Port Board|ORG], [Port Board|AUTHORITY], [Port Board|ORG]", "[ORG-1], [ORG-1], [ORG-1]"),
        ("[Leeds|LOC], [Leeds|LOC], [Leeds|ORG]", "[LOC-1], [LOC-1], [ORG-1]"),
    ],
)
def test_one_name_has_one_label(masked, text, expected):
    assert masked(guessed(text, score=0.95), policy="all") == expected
