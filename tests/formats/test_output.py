import csv
import io
import json
from dataclasses import replace

import pytest

from tests.helpers import found, words
from widener import Document, Entity, InputError, WidenerError, WidenerWarning, read, write

TEXT = "😀 Ilsa\r\nBrenmark met ex-Quorix staff in St. Ives. Really. #Velmora Tern\u2028=SUM(A1)"
NAMES = {
    "Ilsa\r\nBrenmark": "PER",
    "Quorix": "ORG",
    "Ives. Really": "X",
    "#Velmora": "LOC",
    "Tern": "LOC",
    "=SUM(A1)": "F",
}
SPANS = tuple(
    Entity(TEXT.index(n), TEXT.index(n) + len(n), label, n, 0.5) for n, label in NAMES.items()
)
DOCUMENTS = [Document(TEXT, "../a", SPANS, meta={"day": "=1"}), Document("Nothing here.", "b", ())]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.parquet", "a.json"])
def test_records_come_back_whole(tmp_path, name):
    documents = [*DOCUMENTS, Document("Unannotated", "c")]
    write(documents, tmp_path / name)
    assert list(read(tmp_path / name)) == documents


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet", "a.conll"])
def test_split_input_keeps_its_words(tmp_path, name):
    document = Document.from_words([["New York", "is"], ["big."]], [["B-LOC", "O"], ["O"]])
    write([document], tmp_path / name)
    assert words(*read(tmp_path / name)) == [["New York", "is"], ["big."]]


@pytest.mark.parametrize("scheme", ["iob1", "iob2", "bioes", "bilou"])
def test_columns_keep_every_entity(tmp_path, scheme):
    write(DOCUMENTS, tmp_path / "a.conll", scheme=scheme)
    back = list(read(tmp_path / "a.conll"))
    assert len(back) == 2
    assert [("".join(t.split()), label) for t, label in found(*back)] == [
        ("".join(n.split()), label) for n, label in NAMES.items()
    ]


def test_io_tags_say_what_they_lose(tmp_path):
    with pytest.warns(WidenerWarning, match="merged.*: 1"):
        write(DOCUMENTS, tmp_path / "a.conll", scheme="io")


def test_brat_keeps_every_entity_and_stays_in_its_folder(tmp_path):
    write([*DOCUMENTS, Document("Same id.", "B", ())], tmp_path / "brat", format="brat")
    assert [path.name for path in tmp_path.iterdir()] == ["brat"]
    back = list(read(tmp_path / "brat"))
    assert (len(back), found(*back)) == (3, list(NAMES.items()))


def test_cells_stay_text_in_a_spreadsheet(tmp_path):
    write(DOCUMENTS, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == [*list(NAMES)[:-1], "'=SUM(A1)"]
    assert rows[0]["day"] == "'=1"


def test_a_record_of_format_1(file):
    line = (
        '{"format": 1, "id": "n", "text": "Odo left", "entities": [{"start": 0, "end": '
        '3, "label": "PER", '
        '"text": "Odo", "score": 0.9, "votes": 3, "agreement": 1.0}], "sentences": '
        "[[[0, 3], [4, 8]]], "
        '"meta": {"id": 4, "text": "kept"}}\n'
    )
    path = file("a.jsonl", line)
    write(read(path), path.with_name("b.jsonl"))
    assert path.with_name("b.jsonl").read_text() == line


def test_a_record_is_one_line_for_any_reader(tmp_path):
    write([Document("a\u2028b\x85\ud83d")], tmp_path / "a.jsonl")
    (line,) = (tmp_path / "a.jsonl").read_text().splitlines()
    assert json.loads(line)["text"] == "a\u2028b\x85\ud83d"


def test_text_cannot_steer_the_terminal(capfd):
    write(
        [Document("\x1b[2JOdo [b]", "\x07", (Entity(4, 7, "P\x9b", "Odo"),))],
        "-",
        format="terminal",
    )
    assert capfd.readouterr().out == "== \\x07 ==\n\\x1b[2J[Odo P\\x9b] [b]\n"


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_a_file_is_replaced_only_by_a_complete_one(file, name):
    def failing():
        yield DOCUMENTS[0]
        raise InputError("bad")

    path = file(name, "precious")
    with pytest.raises(InputError):
        write(failing(), path)
    assert [(one.name, one.read_text()) for one in path.parent.iterdir()] == [(name, "precious")]


def test_the_input_is_never_replaced(file):
    path = file("a.jsonl", '{"text": "a"}')
    path.with_name("link.jsonl").symlink_to(path)
    with pytest.raises(WidenerError, match="also the input"):
        write(read(path), path.with_name("link.jsonl"))
    assert path.read_text() == '{"text": "a"}'


def spans(documents):
    return [[(e.start, e.end, e.label, e.text) for e in d.spans] for d in documents]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


LAYERED = Document(
    " Bank  of\tOslo's AS \n",
    "n",
    (Entity(1, 14, "ORG", "Bank  of\tOslo", found_by="term"),),
    meta={"desk": "a"},
    nested=(Entity(10, 19, "X", "Oslo's AS"), Entity(10, 12, "LOC", "Os")),
)


@pytest.mark.parametrize(
    "format", ["jsonl", "parquet", "brat", "label-studio", "spacy", "doccano", "prodigy"]
)
@pytest.mark.filterwarnings("error::widener.WidenerWarning")
def test_nested_spans_go_out_and_come_back(tmp_path, format):
    documents = [LAYERED, replace(DOCUMENTS[1], id="o"), Document("Unannotated", "p")]
    write(documents, tmp_path / f"a.{format}", format=format)
    back = list(read(tmp_path / f"a.{format}"))
    assert spans(back) == spans(documents)
    assert [(d.text, d.entities and len(d.entities)) for d in back] == [
        (LAYERED.text, 1),
        ("Nothing here.", ()),
        ("Unannotated", None),
    ]
    assert format == "brat" or (back[0].id, back[0].meta) == ("n", LAYERED.meta)


@pytest.mark.parametrize("format", ["jsonl", "parquet", "spacy", "prodigy"])
def test_partial_annotation_stays_partial(tmp_path, format):
    write([replace(LAYERED, partial=True)], tmp_path / f"a.{format}", format=format)
    assert [d.partial for d in read(tmp_path / f"a.{format}")] == [True]


def test_a_format_says_what_it_cannot_hold(tmp_path):
    with pytest.warns(WidenerWarning) as caught:
        write([replace(LAYERED, partial=True)], tmp_path / "a.conll")
    assert [str(one.message).split(" ")[0] for one in caught] == ["nested", "partly"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_pages_and_finders_come_back(tmp_path, name):
    document = replace(LAYERED, pages=((0, 9), (10, 21)))
    write([document], tmp_path / name)
    assert list(read(tmp_path / name)) == [document]


def test_lines_keep_their_nested_spans_and_pages(tmp_path):
    outer, inner = Entity(3, 10, "ORG", "Oslo AS"), Entity(3, 7, "LOC", "Oslo")
    write(
        [Document("Hi\nOslo AS", "a", (outer,), nested=(inner,), pages=((0, 2), (3, 10)))],
        tmp_path / "a.jsonl",
    )
    lines = list(read(tmp_path / "a.jsonl", lines="document"))
    assert spans(lines) == [[], [(0, 7, "ORG", "Oslo AS"), (0, 4, "LOC", "Oslo")]]
    assert [line.page(0) for line in lines] == [1, 2]


def test_csv_has_the_columns_that_any_document_needs(tmp_path):
    write([DOCUMENTS[0], replace(LAYERED, pages=((0, 9), (10, 21)))], tmp_path / "a.csv")
    assert [
        [row[name] for name in ("page", "found_by", "nested", "desk")]
        for row in table(tmp_path / "a.csv")[-4:-1]
    ] == [["", "", "", ""], ["1", "term", "", "a"], ["2", "", "True", "a"]]


def test_csv_says_when_it_repeats_much_and_the_fields_can_be_chosen(tmp_path):
    document = replace(DOCUMENTS[0], meta={"day": 1, "html": "x" * 50_000})
    with pytest.warns(WidenerWarning, match="250,005 characters.*'html'.*fields"):
        write([document], tmp_path / "a.csv")
    for fields, last in ((["day"], "day"), (["none"], "agreement")):
        write([document], tmp_path / "a.csv", fields=fields)
        assert list(table(tmp_path / "a.csv")[0])[-1] == last


def test_a_table_of_entities_is_not_taken_for_documents(tmp_path):
    write(DOCUMENTS, tmp_path / "a.csv")
    with pytest.raises(InputError, match=r"table of entities.*text_field"):
        list(read(tmp_path / "a.csv"))
    assert len(list(read(tmp_path / "a.csv", text_field="text"))) == len(NAMES)


@pytest.mark.parametrize("format", ["csv", "conll"])
@pytest.mark.parametrize("terminal", [True, False])
def test_escape_codes_are_spelt_out_only_on_a_terminal(monkeypatch, format, terminal):
    monkeypatch.setattr("sys.stdout", screen := io.StringIO())
    screen.isatty = lambda: terminal
    write([Document.from_words([["\x1b[2J"]], [["B-X"]])], "-", format=format)
    assert ("\\x1b[2J" if terminal else "\x1b[2J") in screen.getvalue()
