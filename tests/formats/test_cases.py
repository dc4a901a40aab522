"""Small files of the kinds that people bring, each as its tool, Windows and Excel save it."""

import csv
import io
import json
import warnings
from pathlib import Path

import pytest

from tests.helpers import found, words
from widener import InputError, WidenerWarning, read

CASES = Path(__file__).parent / "cases"
MARTA, VELMORA = ("Marta Oldershaw", "PER"), ("Velmora", "LOC")
ILSA, QUORIX = ("Ilsa", "PER"), ("Quorix", "ORG")
JOINED, LEFT = "Ilsa joined Quorix", "Marta Oldershaw left Velmora."
TWO_TEXTS = [("Ilsa Brenmark joined Quorix.", None), ("Odo Varnick left Tampere.", None)]

# Each file's texts with their entities, and what its one warning says.
RIGHT = {
    "form-column.csv": (TWO_TEXTS, None),
    "sector-column.csv": (TWO_TEXTS, None),
    "portuguese.txt": ([("O presidente visitou Lisboa.\nO ministro recebeu Costa.", None)], None),
    "to-do.txt": ([("E-mail Ilsa Brenmark\nCall Odo Varnick", None)], None),
    "nested.jsonl": ([("Bank of Tampere paid.", [("Bank of Tampere", "ORG")])], None),
    "label-studio.csv": ([(LEFT, [MARTA, VELMORA])], None),
    "label-studio-html.json": ([(JOINED, [ILSA])], None),
    "label-studio-taxonomy.json": ([(JOINED, [ILSA])], None),
    "label-studio-two-annotators.json": ([(JOINED, [ILSA, QUORIX])], "more than once"),
    "doccano-graphemes.jsonl": ([("Cafe\u0301 owner Ilsa left", [ILSA])], "grapheme"),
    "prodigy-binary.jsonl": ([(JOINED, [ILSA, QUORIX])], None),
    "prodigy-classes.jsonl": ([(JOINED, None)], "unannotated"),
    "webanno.tsv": ([(LEFT, [MARTA, VELMORA])], None),
    "webanno-subtoken.tsv": ([("Marta left Velmora-Nord.", [("Marta", "PER"), VELMORA])], None),
    "ner-annotator.json": ([("Marta Oldershaw left.", [MARTA])], None),
    "sentence-a-line.iob": (
        [("Marta Oldershaw left\nTobin came", [MARTA, ("Tobin", "PER")])],
        None,
    ),
    "label-with-space.conll": (
        [("Marta Oldershaw left the town", [("Marta Oldershaw", "Person Name")])],
        None,
    ),
    "untyped.conll": (
        [
            (
                "Marta Oldershaw met Tobin in the town",
                [("Marta Oldershaw", "ENTITY"), ("Tobin", "ENTITY")],
            )
        ],
        None,
    ),
}


def by_excel(text, name):
    """Padded to one width, quoted where a cell needs it, and with semicolons for commas."""
    if not name.endswith((".csv", ".tsv")):
        return text
    tabs = name.endswith(".tsv")
    rows = list(csv.reader(io.StringIO(text), delimiter="\t" if tabs else ","))
    width, saved = max(map(len, rows)), io.StringIO()
    writer = csv.writer(saved, delimiter="\t" if tabs else ";")
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    return saved.getvalue()


SAVED = {
    "as exported": lambda text, _: text,
    "by Notepad": lambda text, _: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    "by Excel": by_excel,
}


def outcome(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", WidenerWarning)
        documents = list(read(path, **options))
    texts = [
        (d.text.replace("\r\n", "\n").strip(), None if d.entities is None else found(d))
        for d in documents
    ]
    return texts, [str(one.message) for one in caught if one.category is WidenerWarning]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", RIGHT)
def test_each_gives_the_right_result(file, name, saved):
    texts, said = outcome(file(name, SAVED[saved]((CASES / name).read_text("utf-8"), name)))
    right, warning = RIGHT[name]
    assert texts == right
    assert [warning in one for one in said] == ([True] if warning else [])


def test_what_lies_beside_the_entities():
    assert [d.meta for d in read(CASES / "form-column.csv")] == [{"form": "10-K"}, {"form": "8-K"}]
    (nested,), (binary,) = read(CASES / "nested.jsonl"), read(CASES / "prodigy-binary.jsonl")
    assert [(e.text, e.label) for e in nested.nested] == [("Tampere", "LOC")]
    assert (binary.partial, nested.partial) == (True, False)


def test_an_export_without_its_text_says_how_to_supply_it():
    with pytest.raises(InputError, match=r"lacks the text.*Put that file's text"):
        list(read(CASES / "label-studio-url.json"))


def test_a_member_who_did_nothing_adds_no_document():
    assert outcome(CASES / "doccano-members")[0] == [(JOINED, [ILSA])]


def test_sentences_are_found_where_a_table_marks_none(file):
    with pytest.warns(WidenerWarning, match="found from the words"):
        assert words(*read(CASES / "word-tag.csv"))[:2] == [["Marta", "left", "."]] * 2
    with pytest.warns(WidenerWarning, match="found from the words"):
        assert len(words(*read(file("a.tsv", "word\ttag\n" + "Odo\tB-PER\n.\tO\n" * 2)))) == 2
    rows = 'word,tag\n"""",O\nYahoo,B-ORG\n!,I-ORG\nInc,I-ORG\n.,O\n"""",O\nYes,O\n'
    with pytest.warns(WidenerWarning, match="found from the words"):
        assert words(*read(file("a.csv", rows))) == [['"', "Yahoo", "!", "Inc", ".", '"'], ["Yes"]]


def test_untyped_tags_score_as_conlleval_does(cli):
    scores = json.loads(cli("score", "--last-two", CASES / "untyped-scored.txt", "--json").out)
    assert scores["f1"] == pytest.approx(0.4)


@pytest.mark.parametrize(
    "text",
    [
        "O presidente\nO ministro\n",
        "O presidente chegou\nEla saiu cedo\nO ministro ficou\n",
        "O presidente visitou\nE-mail para Costa\nO ministro recebeu\n",
        "E-mail Ilsa\nE-mail Odo\n",
        "Ilsa likes E-commerce\nOdo makes U-turns\n",
        "Ilsa Brenmark O\nOdo Varnick O\n",
        "I came\nI saw\nI left\n",
        "Ilsa takes the B-ROAD",
        "Mark each start:\n-DOCSTART- is the marker\nand no more than that is needed.\n",
        "Dear Ilsa, E-mail\nDear Odo, E-mail\n",
        "| name | tag |\n|---|---|\n| Ilsa | O |\n",
    ],
)
def test_a_guess_discards_no_text(file, text):
    assert [(d.text, d.entities) for d in read(file("a.txt", text))] == [(text, None)]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.tsv", "id\tbody\n1\tIlsa left.\n2\tOdo came.\n"),
        ("a.tsv", "id\tbody\n1\tHello\n2\tGoodbye\n"),
        ("a.csv", "id,form,body\n1,10-K,Ilsa joined Quorix.\n2,8-K,Odo left Tampere.\n"),
        ("a.csv", "form,label,body\n10-K,good,Ilsa joined Quorix.\n8-K,bad,Odo left Tampere.\n"),
        ("a.csv", "body,sector\nIlsa joined Quorix.,E-commerce\nOdo left it.,E-commerce\n"),
        ("a.csv", "body,blood\nIlsa joined Quorix.,O\nOdo left Tampere.,O\n"),
    ],
)
def test_a_table_whose_texts_have_another_name_asks_for_it(file, name, table):
    with pytest.raises(InputError, match="text_field"):
        list(read(file(name, table)))
    assert len(list(read(file(name, table), text_field="body"))) == 2


@pytest.mark.parametrize(
    ("name", "content", "flag"),
    [
        ("a.txt", "Ilsa AB\nOdo O\nTea O\n", "format='text'"),
        ("a.conll", "Ilsa left Tampere\nOdo came home\n", "format='text'"),
        ("a.csv", "text,label\nIlsa,B-PER\nleft,O\n", "text_field"),
        ("a.csv", "word,tag,text\nIlsa,B-PER,Ilsa left\nleft,O,Ilsa left\n", "word_column"),
    ],
)
def test_where_two_readings_remain_the_flag_is_named(file, name, content, flag):
    with pytest.warns(WidenerWarning, match=flag):
        list(read(file(name, content)))


@pytest.mark.parametrize(
    "content",
    [
        "Ilsa ilsa NNP PERSON\nleft leave VBD O\nit it PRP O\n",
        "Ilsa\tb\nleft\to\n",
        "Ilsa NNP S\nleft VBD O\nNew NNP B\nYork NNP E\n",
        "Ilsa,B\nleft,O\n",
    ],
)
@pytest.mark.filterwarnings("ignore::widener.WidenerWarning")
def test_tags_without_a_prefix_or_a_label(file, content):
    assert found(*read(file("a.csv" if "," in content else "a.txt", content)))[0][0] == "Ilsa"


@pytest.mark.parametrize("name", ["a.txt", "piped"])
def test_a_table_with_a_text_column_is_one_under_any_name(file, name):
    documents = read(file(name, "id\ttext\r\n1\tOdo left.\r\n2\tIt rains.\r\n"))
    assert [d.text for d in documents] == ["Odo left.", "It rains."]
    assert len(list(read(file(name, "Send me a word, text\nor call.\nThanks, Odo\n")))) == 1


def test_a_text_field_leaves_a_folders_plain_texts_alone(file):
    file("in/a.txt", "Hello, Ilsa")
    folder = file("in/b.csv", "id,body\n1,Hello Odo\n").parent
    assert [d.text for d in read(folder, text_field="body")] == ["Hello, Ilsa", "Hello Odo"]
