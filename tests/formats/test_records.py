import datetime
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.helpers import found, jsonl
from widener import InputError, WidenerWarning, read

pytestmark = pytest.mark.filterwarnings("ignore::widener.WidenerWarning")

NAME = "Ilsa Brenmark"
ILSA = [(NAME, "PER")]


def region(start, end, text=NAME):
    return {"start": start, "end": end, "text": text, "labels": ["PER"]}


def task(text, *regions, **more):
    results = [{"type": "labels", "value": value} for value in regions]
    return {"id": 1, "data": {"body": text}, "annotations": [{"result": results, **more}]}


TOOLS = {
    "doccano": lambda text, a, b: jsonl({"id": 1, "text": text, "label": [[a, b, "PER"]]}),
    "doccano relations": lambda text, a, b: jsonl(
        {
            "text": text,
            "entities": [{"id": 1, "start_offset": a, "end_offset": b, "label": "PER"}],
            "relations": [],
        }
    ),
    "prodigy": lambda text, a, b: jsonl(
        {
            "text": text,
            "spans": [{"start": a, "end": b, "label": "PER", "text": NAME}],
            "answer": "accept",
        }
    ),
    "label studio": lambda text, a, b: json.dumps([task(text, region(a, b))], indent=2),
    "json-min": lambda text, a, b: json.dumps(
        [{"text": text, "ner": [region(a, b)], "annotation_id": 1}]
    ),
}


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    ("text", "start"),
    [
        (f"{NAME} left", 0),
        (f"😀 {NAME} left", 2),
        (f"😀 {NAME} left", 3),
        (f"😀 {NAME}", 3),
        (f"Hi\r\n{NAME} left", 4),
        (f"Hi\r\n{NAME} left", 3),
        (f"😀😀😀\r\n{NAME} left", 7),
    ],
)
def test_spans_however_a_tool_counts(file, tool, text, start):
    assert found(*read(file("export", TOOLS[tool](text, start, start + len(NAME))))) == ILSA


def test_a_repair_is_reported(file):
    with pytest.warns(WidenerWarning, match="UTF-16 units: 1"):
        (document,) = read(file("a.json", json.dumps([task(f"😀 {NAME}", region(3, 16))])))
    assert (document.entities[0].start, document.entities[0].end) == (2, 15)


def test_offsets_that_fit_both_ways_are_refused_until_the_user_says(file):
    path = file("a.jsonl", jsonl({"text": "😀😀😀 ab cd ef", "label": [[7, 9, "X"]]}))
    with pytest.raises(InputError, match=r"line 1: .*offsets"):
        list(read(path))
    assert found(*read(path, offsets="code-points"), *read(path, offsets="utf-16")) == [
        ("cd", "X"),
        ("ab", "X"),
    ]


def test_rejected_and_cancelled_work_is_not_gold(file):
    prodigy = jsonl(
        *(
            {"text": answer, "answer": answer, "_task_hash": 1}
            for answer in ("accept", "reject", "ignore")
        )
    )
    with pytest.warns(WidenerWarning, match="rejected or ignored in Prodigy: 2"):
        assert [(d.text, d.entities) for d in read(file("a.jsonl", prodigy))] == [("accept", ())]
    unseen = {
        "data": {"text": NAME},
        "annotations": [],
        "predictions": task(NAME, region(0, 13))["annotations"],
    }
    tasks = json.dumps([task(NAME, region(0, 13), was_cancelled=True), task("none"), unseen])
    with pytest.warns(WidenerWarning, match="cancelled tasks left out: 1"):
        assert [(d.text, d.entities) for d in read(file("a.json", tasks))] == [
            ("none", ()),
            (NAME, None),
        ]


def test_overlaps_follow_one_rule_and_the_rest_are_nested(file):
    spans = [[8, 12, "LOC"], [0, 4, "X"], [0, 12, "ORG"]]
    (document,) = read(file("a.jsonl", jsonl({"text": "Bank of Oslo", "label": spans})))
    assert found(document) == [("Bank of Oslo", "ORG")]
    assert [(e.text, e.label) for e in document.nested] == [("Bank", "X"), ("Oslo", "LOC")]


def test_brat(file):
    text = file("brat/a.txt", "Ilsa\r\nBrenmark and Odo or Tea Varnick")
    ann = file(
        "brat/a.ann",
        "T2\tPER 19 22;30 37\tOdo Varnick\nR1\tKin Arg1:T1 Arg2:T2\n"
        "T1\tPER 0 4;6 14\tIlsa Brenmark\r\n",
    )
    for path in (text, ann, text.parent):
        with pytest.warns(WidenerWarning, match="discontinuous.*: 1"):
            assert [name for name, _ in found(*read(path))] == [
                "Ilsa\r\nBrenmark",
                "Odo",
                "Varnick",
            ]


@pytest.mark.parametrize(
    ("text", "start"),
    [("\ufeffHi\nOdo", 4), ("\ufeffHi\nOdo", 3), ("Hi\nOdo", 4), ("Hi\r\nOdo", 3)],
)
def test_brat_text_that_was_saved_again(file, text, start):
    file("a.ann", f"T1\tPER {start} {start + 3}\tOdo\n")
    assert found(*read(file("a.txt", text))) == [("Odo", "PER")]


def test_docbin(tmp_path):
    import spacy

    plain, doc = map(spacy.blank("en"), ["Nothing", f"😀 {NAME} left"])
    doc.ents = [doc.char_span(2, 15, "PER")]
    spacy.tokens.DocBin(docs=[doc, plain]).to_disk(tmp_path / "a.spacy")
    first, second = read(tmp_path / "a.spacy")
    assert (found(first), second.entities) == (ILSA, None)


def test_integer_tags_need_their_names(file, tmp_path):
    row, names = (
        {"tokens": ["Ilsa", "Brenmark", "left"], "ner_tags": [2, 1, 0]},
        ["O", "I-PER", "B-PER"],
    )
    with pytest.raises(InputError, match="tag_names"):
        list(read(file("a.jsonl", jsonl(row))))
    assert found(*read(tmp_path / "a.jsonl", tag_names=names)) == ILSA
    features = {
        "ner_tags": {"feature": {"names": names, "_type": "ClassLabel"}, "_type": "Sequence"}
    }
    table = pa.Table.from_pylist(
        [row], metadata={"huggingface": json.dumps({"info": {"features": features}})}
    )
    pq.write_table(table, tmp_path / "a.parquet")
    assert found(*read(tmp_path / "a.parquet")) == ILSA


def test_other_fields_travel_with_the_text(file, tmp_path):
    row = {"id": "7", "body": 'Say "hi",\nOdo; now', "day": "2020-01-02"}
    pq.write_table(
        pa.Table.from_pylist([row | {"day": datetime.date(2020, 1, 2)}]), tmp_path / "a.parquet"
    )
    cells = ["7", '"Say ""hi"",\nOdo; now"', "2020-01-02"]
    tables = [
        file(f"{i}.csv", f"{mark.join(row)}\n{mark.join(cells)}\n") for i, mark in enumerate(",;\t")
    ]
    documents = list(
        read(file("a.jsonl", jsonl(row)), tmp_path / "a.parquet", *tables, text_field="body")
    )
    assert [(d.id, d.text, d.meta, d.entities) for d in documents] == [
        ("7", row["body"], {"day": "2020-01-02"}, None)
    ] * 5


def test_lines_as_documents(file):
    path = file("a.txt", "Odo\r\n\r\nIlsa\r\n")
    assert [(d.id, d.text) for d in read(path, lines="document")] == [
        (f"{path}#1", "Odo"),
        (f"{path}#3", "Ilsa"),
    ]
    record = jsonl({"id": "r", "text": f"Hi\n{NAME}", "label": [[3, 16, "PER"]]})
    documents = list(read(file("a.jsonl", record), lines="document"))
    assert ([d.id for d in documents], found(*documents)) == (["r#1", "r#2"], ILSA)


@pytest.mark.parametrize("indent", [None, 1])
def test_a_long_array_is_read_record_by_record(file, indent):
    texts = [f"{i} " + "x" * (200_000 if i == 5 else 50) for i in range(4000)]
    assert [
        d.text
        for d in read(file("a.json", json.dumps([{"text": t} for t in texts], indent=indent)))
    ] == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"body": "a"}', "line 1: no field 'text'.*text_field"),
        ("a.jsonl", '{"text": 5}', "not text"),
        ("a.jsonl", '"a"', "not a record"),
        ("a.jsonl", '{"format": 2, "text": "a"}', "Upgrade"),
        ("a.jsonl", '{"text": "a", "label": [[0, 5, "X"]]}', "does not lie in"),
        ("a.jsonl", '{"text": "a", "label": [[0, 1]]}', "not a whole doccano record"),
        ("a.jsonl", '{"format": 1, "text": "a b", "sentences": [[[0, 1]]]}', "after its last word"),
        ("a.jsonl", '{"tokens": ["a"], "ner_tags": []}', "1 words have 0 tags"),
        (
            "a.json",
            json.dumps([task("fine"), task(f"Dr {NAME}", region(0, 13))], indent=1),
            r"line \d\d: .*not 'Ilsa",
        ),
        ("a.json", '[\n{"text": "a"},\n', "cut short"),
        ("a.json", '[\n{"text": "a"},\n{"text" "b"}]', "line 3: not valid JSON"),
        ("a.csv", "id,body\n1,Hello there\n", "text_field"),
        ("a.csv", 'id,text\n1,"Hello\n2,there\n', "line 2: not valid CSV"),
        ("a.txt.gz", "plain", "cannot be read"),
        ("a.parquet", "plain", "not readable as Parquet"),
        ("a.heic", "PK", "plain text"),
        ("a.ann", "", "a.txt: cannot be read"),
    ],
)
def test_bad_records_are_refused_with_their_place(file, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read(file(name, content)))


@pytest.mark.parametrize(
    "content",
    [
        'word,tag\na,B-X\nb,O\n"' + "x\n" * 100,
        "x" * 200,
        "word\n" * 50,
        "word O\n" * 50,
        '{"text": "%s"}' % ("x" * 200),
    ],
)
def test_input_past_the_limit_is_refused(file, monkeypatch, content):
    monkeypatch.setattr("widener.files.source.MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match="limit of 100"):
        list(read(file("a", content)))


def test_a_document_of_too_many_rows_is_refused(file, monkeypatch):
    monkeypatch.setattr("widener.formats.columns.word_rows.MAX_ROWS", 10)
    assert len(list(read(file("a", "-DOCSTART- O\na O\n" * 20)))) == 20
    with pytest.raises(InputError, match=r"line 10: .*limit of 10 rows"):
        list(read(file("a.conll", "a O\n" * 20)))


def test_a_long_cell_is_read(file):
    (document,) = read(file("a.csv", "text\n" + "x" * 200_000))
    assert len(document.text) == 200_000


def test_readers_stream(file):
    documents = read(file("a.jsonl", jsonl({"text": "a"}) * 20_000 + "broken"))
    assert next(documents).text == "a"


def test_a_folder_is_read_in_order_without_its_hidden_and_binary_files(file):
    paths = [
        file(f"in/{name}", name) for name in ("b.txt", "a.txt", "sub/c.txt", ".DS_Store", "d.gif")
    ]
    with pytest.warns(WidenerWarning, match="d.gif"):
        assert [d.text for d in read(paths[0].parent)] == ["a.txt", "b.txt", "sub/c.txt"]


def test_an_id_column_in_capitals(file):
    (document,) = read(file("a.csv", "ID,TEXT,Desk\n7,It rains,weather\n"))
    assert (document.id, document.text, document.meta) == ("7", "It rains", {"Desk": "weather"})
