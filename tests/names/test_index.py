import csv
import json
from dataclasses import replace

import pytest

import widener
from tests.names.marked import guessed, marked
from widener import Document, Entity, WidenerError, WidenerWarning
from widener.documents.dates import file_date
from widener.reports.index import index
from widener.rules import Rules

LETTERS = [
    marked("[ODO VARNICK] owes [Ilsa Brenmark]. Mr [Varnick] left [Leeds|LOC].", "a.txt"),
    marked("[Varnick, Odo]\n\n[Odo Varnick's] wife met [Tomas Brenmark].", "b.pdf"),
    marked("[Brenmark] rang Mr [Varnick].", "c.txt"),
]
LETTERS[1] = replace(LETTERS[1], pages=((0, 12), (14, len(LETTERS[1].text))))


@pytest.fixture
def letters(tmp_path):
    widener.write(LETTERS, tmp_path / "letters.jsonl")
    return tmp_path / "letters.jsonl"


def test_a_name_has_its_fullest_spelling_and_every_mention():
    odo, *others = index(LETTERS).names
    assert (odo.name, odo.label, odo.n_documents) == ("Odo Varnick", "PER", 3)
    assert odo.counts == {"Mr Varnick": 2, "ODO VARNICK": 1, "Varnick, Odo": 1, "Odo Varnick's": 1}
    assert [(one.id, one.start, one.page) for one in odo.mentions][1:4] == [
        ("a.txt", 35, None),
        ("b.pdf", 0, 1),
        ("b.pdf", 14, 2),
    ]
    assert [one.name for one in others if one.ambiguous] == ["Brenmark"]


def test_a_defined_terms_uses_are_its_partys_mentions():
    contract = marked(
        '[Quorix|ORG] (the "Supplier") delivers. The Supplier\'s fee is due to the '
        "[Supplier|ORG], not to a supplier or to Supplier Personnel."
    )
    (name,) = index(contract).names
    assert name.name == "Quorix"
    assert [(one.start, one.text, one.defined) for one in name.mentions] == [
        (0, "Quorix", False),
        (38, "Supplier", True),
        (67, "Supplier", True),
    ]


def test_a_lists_label_is_the_names():
    entities = (Entity(0, 7, "PER", "Varnick", 0.9), Entity(9, 20, "PER", "Odo Varnick", 0.9))
    rules = Rules(terms={"CLIENT": ["Odo Varnick"]})
    (name,) = index(rules.apply(Document("Varnick, Odo Varnick", entities=entities))).names
    assert (name.label, len(name.mentions)) == ("CLIENT", 2)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        (0.9, [("Quorix Ltd", "ORG", 3), ("Quorix", "LOC", 1)]),
        (None, [("Quorix Ltd", "ORG", 2), ("Quorix", "PER", 1), ("Quorix", "LOC", 1)]),
    ],
)
def test_a_models_slip_is_overruled_and_an_annotation_is_not(score, expected):
    one = marked("[Quorix] [Quorix Ltd|ORG] [Quorix|ORG] [Quorix|LOC]")
    one = replace(one, entities=tuple(replace(e, score=score) for e in one.entities))
    assert [(name.name, name.label, len(name.mentions)) for name in index(one).names] == expected


def test_only_what_has_no_entities_is_tagged():
    class Lister:
        def tag_many(self, documents):
            return map(Rules(terms={"PER": ["Odo"]}).apply, documents)

    (name,) = index([marked("Odo"), "I am Odo", marked("[Odo], Odo")], Lister()).names
    assert [(one.id, one.start) for one in name.mentions] == [(1, 5), (2, 0)]


def test_labels_narrow_it():
    with pytest.warns(WidenerWarning, match="label PERSON; the input has LOC, PER"):
        assert [one.name for one in index(LETTERS, labels=["LOC", "PERSON"]).names] == ["Leeds"]


def test_a_path_is_not_taken_for_texts():
    with pytest.raises(TypeError, match=r"widener\.read"):
        index("letters")


def test_the_table(cli, letters):
    assert cli("index", letters).out.splitlines() == [
        "name            label  mentions  documents  also written",
        "Odo Varnick     PER           5          3  "
        "Mr Varnick; ODO VARNICK; Varnick, Odo; Odo Varnick's",
        "Ilsa Brenmark   PER           1          1",
        "Leeds           LOC           1          1",
        "Tomas Brenmark  PER           1          1",
        "Brenmark ?      PER           1          1",
        "5 names, 9 mentions, 3 documents. A ? marks one that fits several others.",
    ]


def test_json_with_rules_beside_the_given_entities(cli, letters):
    result = json.loads(cli("index", letters, "--json", "--regex", "KIN=wife").out)
    assert result["format"] == 1
    assert result["names"][3] == {
        "name": "wife",
        "label": "KIN",
        "variants": ["wife"],
        "mentions": [
            {"id": "b.pdf", "start": 28, "end": 32, "text": "wife", "page": 2, "document": 1}
        ],
    }


def rows(documents, path):
    index(documents).write(path)
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_csv_has_a_row_for_each_name(tmp_path):
    table = rows([*LETTERS, marked("[=1+1\x1b|ORG]", "@d")], tmp_path / "a.csv")
    assert table[1][:4] == ["Odo Varnick", "PER", "5", "3"]
    assert table[1][5] == "a.txt; b.pdf (p. 1, 2); c.txt"
    assert table[-1] == ["'=1+1\\x1b", "ORG", "1", "1", "'=1+1\\x1b", "'@d", *[""] * 6]


def test_a_cell_that_excel_could_not_hold_says_what_it_leaves_out(tmp_path):
    where = rows([marked("[Odo]", f"{i:098}") for i in range(400)], tmp_path / "a.csv")[1][5]
    assert where.endswith(f"{319:098}; and 80 others")


def test_the_input_is_never_replaced(cli, letters):
    assert "is also the input" in cli("index", letters, "--json", "-o", letters).err
    with pytest.raises(WidenerError, match="is also the input"):
        index(widener.read(letters)).write(letters, "json")


def test_an_unknown_extension_is_refused(cli, letters, tmp_path):
    result = cli("index", letters, "-o", tmp_path / "a.pdf")
    assert result.status == 2
    assert ".html, .json or .csv" in result.err


def test_a_named_model_tags_anew(cli, letters, tiny):
    options = (letters, "-m", tiny("bert", "ForTokenClassification"), "--threads", 1)
    tagged = map(json.loads, cli("tag", *options).out.splitlines())
    names = json.loads(cli("index", *options, "--json").out)["names"]
    spans = {(one["id"], e["start"], e["end"]) for one in tagged for e in one["entities"]}
    assert {(m["id"], m["start"], m["end"]) for one in names for m in one["mentions"]} == spans
    assert spans != {(one.id, e.start, e.end) for one in LETTERS for e in one.entities}


def test_a_longer_name_has_one_label_and_a_tie_goes_to_the_person():
    names = index(guessed("[Odo Varnick] [Odo Varnick|ORG] [New York|LOC] [New York|ORG]")).names
    assert [(one.label, len(one.mentions)) for one in names] == [("PER", 2), ("LOC", 1), ("ORG", 1)]


def test_a_first_name_of_several_documents_is_undecided():
    names = index([marked("[Laura] [Varnick]"), marked("[Laura] [Varnick]")]).names
    assert [(one.name, one.ambiguous) for one in names] == [("Laura", True), ("Varnick", False)]


def test_real_files_give_their_days_or_none(corpora):
    days = {file_date(path) for path in (corpora / "documents").rglob("*.*")}
    assert {"2022-04-03", "2015-05-17", ""} <= days
