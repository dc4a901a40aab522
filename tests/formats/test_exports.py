"""What annotation tools export beyond plain spans."""

import json

import pytest

from tests.helpers import found, jsonl
from widener import InputError, WidenerWarning, read

pytestmark = pytest.mark.filterwarnings("ignore::widener.WidenerWarning")


def task(data, *values):
    return json.dumps([{"data": data, "annotations": [{"result": [{"value": v} for v in values]}]}])


def in_html(start, first, end, last, **more):
    place = {"start": start, "startOffset": first, "end": end, "endOffset": last}
    return place | {"hypertextlabels": ["PER"], **more}


def test_label_studio_regions_in_html(file):
    html = (
        "<style>p {}</style><h1>Odo &amp; Odo</h1>\n<p>😀 <b>Ilsa</b> Brenmark<br>Odo</p>"
        "<table><tr><td>Tea</td></tr></table>"
    )
    cell = "/table[1]/tbody[1]/tr[1]/td[1]/text()[1]"
    regions = [
        in_html("/h1[1]/text()[1]", 6, "/h1[1]/text()[1]", 9),
        in_html("/p[1]/b[1]/text()[1]", 0, "/p[1]/text()[2]", 9, text="Ilsa Brenmark"),
        in_html(cell, 0, cell, 3),
    ]
    (document,) = read(file("a.json", task({"html": html}, *regions)))
    assert document.text == "Odo & Odo\n\n😀 Ilsa Brenmark\nOdo\n\nTea"
    assert [(e.start, e.text) for e in document.entities] == [
        (6, "Odo"),
        (13, "Ilsa Brenmark"),
        (32, "Tea"),
    ]


def test_a_region_that_cannot_be_placed_leaves_the_rest_unknown(file):
    lost = in_html("/div[9]/text()[1]", 0, "/div[9]/text()[1]", 3)
    (document,) = read(
        file("a.json", task({"html": "<p>Odo, Tea</p>"}, lost, lost | {"text": "Tea"}))
    )
    assert (found(document), document.partial) == ([("Tea", "PER")], True)


def test_label_studio_regions_in_paragraphs(file):
    dialogue = [{"author": "A", "text": "Hello"}, {"author": "B", "text": "😀 Odo here"}]
    region = {
        "start": "1",
        "end": "1",
        "startOffset": 3,
        "endOffset": 6,
        "paragraphlabels": ["PER"],
    }
    (document,) = read(file("a.json", task({"dialogue": dialogue}, region)))
    assert (document.text, found(document)) == ("Hello\n\n😀 Odo here", [("Odo", "PER")])


def test_what_is_said_of_a_labelled_span_is_no_second_span(file):
    span = {"start": 0, "end": 3, "text": "Odo"}
    values = [span | {"labels": ["PER"]}, span | {"taxonomy": [["a"]]}, span | {"text": ["note"]}]
    (document,) = read(file("a.json", task({"text": "Odo left"}, *values, {"choices": ["news"]})))
    assert (found(document), document.nested, document.partial) == ([("Odo", "PER")], (), False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", task({"text": "Odo left"}, {"choices": ["news"]})),
        ("a.json", task({"text": "Odo left"}, {"start": 0.5, "end": 1.5, "labels": ["Speech"]})),
        ("a.json", '[{"id": 1, "annotation_id": 2, "text": "Odo left", "topic": "news"}]'),
        ("a.csv", "annotation_id,id,text,topic\n2,1,Odo left,news\n"),
        ("a.csv", "text,labels\nOdo left,B-PER O\n"),
        ("a.csv", "text,entities\nOdo left,\"[(0, 3, 'PER')]\"\n"),
        ("a.jsonl", '{"text": "Odo left", "label": [], "annotations": [{"from": 0, "to": 3}]}'),
        ("a.jsonl", '{"text": "Odo left", "options": [], "accept": ["news"], "answer": "accept"}'),
        (
            "a.jsonl",
            '{"text": "Odo left", "_view_id": "pos_manual", "answer": "accept", '
            '"spans": [{"start": 0, "end": 3, "label": "NOUN"}]}',
        ),
    ],
)
def test_other_annotation_is_never_read_as_no_entities(file, name, content):
    with pytest.warns(WidenerWarning, match="read as unannotated"):
        assert [(d.text, d.entities) for d in read(file(name, content))] == [("Odo left", None)]


def test_a_row_without_spans_has_no_entities_in_a_project_that_marks_spans(file):
    rows = (
        "annotation_id,id,label,text,desk\n1,1,,It rains,a\n"
        '2,2,"[{""start"": 0, ""end"": 3, ""labels"": [""PER""]}]",Odo left,b\n,3,,Unseen,c\n'
    )
    documents = list(read(file("a.csv", rows)))
    assert [d.entities and len(d.entities) for d in documents] == [(), 1, None]


def test_binary_answers_meet_across_the_file(file):
    def answer(text, start, verdict):
        span = {"start": start, "end": start + 3, "label": "PER"}
        return {"text": text, "spans": [span], "_view_id": "ner", "answer": verdict}

    answers = [("Odo and Tea", 0, "accept"), ("Bob", 0, "accept")]
    answers += [("Odo and Tea", 4, "reject"), ("Odo and Tea", 8, "accept")]
    documents = read(file("a.jsonl", jsonl(*(answer(*one) for one in answers))))
    assert [[e.text for e in d.entities] for d in documents] == [["Odo", "Tea"], ["Bob"]]


def test_members_who_disagree_are_reported_and_other_files_are_not_merged(file):
    def export(*labels):
        return jsonl(*({"id": i, "text": f"Odo {i}", "label": one} for i, one in enumerate(labels)))

    file("in/a.jsonl", export([[0, 3, "ORG"]], [[0, 3, "PER"]], []))
    file("in/b.jsonl", export([[0, 3, "PER"]], [], []))
    folder = file("in/c.jsonl", jsonl({"id": 0, "text": "Other", "label": []})).parent
    with pytest.warns(WidenerWarning, match="disagree.*: 1"):
        assert [found(d) for d in read(folder)] == [[("Odo", "PER")], [("Odo", "PER")], [], []]


PAIR = ["Odo left", {"entities": [[0, 3, "PER"]]}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([PAIR, PAIR]),
        jsonl(PAIR, PAIR),
        json.dumps({"classes": [], "annotations": [PAIR, None, PAIR]}, indent=1),
    ],
)
def test_spacys_pairs(file, content):
    assert found(*read(file("a.json", content))) == [("Odo", "PER")] * 2


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value


#Sentence.id=s1
#Text=😀 Bank of
#Text=Oslo\\tAS
1-1\t0-2\t😀\tX\t_\t_\t
1-2\t3-7\tBank\tN\t*[1]\tBIG\\_ORG[1]\t
1-3\t8-10\tof\tP\t*[1]\tBIG\\_ORG[1]\t
1-4\t11-15\tOslo\tN\t*[1]|*[2]\tBIG\\_ORG[1]|LOC[2]\t
1-5\t16-18\tAS\tN\t_\t_\t

#Text=Odo Tea
2-1\t20-23\tOdo\tN\t*\tPER\t
2-2\t24-27\tTea\tN\t*\tPER\t
"""


def test_webanno_layers_stacks_and_escapes(file):
    (document,) = read(path := file("a.tsv", WEBANNO))
    assert document.text == "😀 Bank of\nOslo\tAS\n\nOdo Tea"
    assert found(document) == [("Bank of\nOslo", "BIG_ORG"), ("Odo", "PER"), ("Tea", "PER")]
    assert [(e.text, e.label) for e in document.nested] == [("Oslo", "LOC")]
    assert found(*read(path, tag_column="PosValue"))[0] == ("😀", "X")


def test_webanno_without_a_layer_of_entities_is_unannotated(file):
    with pytest.warns(WidenerWarning, match="no layer of entities"):
        (document,) = read(file("a.tsv", WEBANNO.replace("ner.type.NamedEntity", "Other")))
    assert document.entities is None


def test_each_way_of_counting_that_fits_has_a_flag(file):
    path = file("a.jsonl", jsonl({"text": "😀\r\n\r\n\r\nab cd ef", "label": [[8, 10, "X"]]}))
    with pytest.raises(InputError, match="utf-16-crlf for 'ab', or utf-16-lf for 'cd'"):
        list(read(path, offsets="utf-16"))
    documents = [*read(path, offsets="utf-16-crlf"), *read(path, offsets="utf-16-lf")]
    assert found(*documents) == [("ab", "X"), ("cd", "X")]


def test_code_points_that_fit_the_words_are_not_taken_for_graphemes(file):
    record = {"text": "e\u0301e\u0301e\u0301 ab cd", "label": [[7, 9, "X"]]}
    assert found(*read(path := file("a.jsonl", jsonl(record)))) == [("ab", "X")]
    assert found(*read(path, offsets="graphemes")) == [("cd", "X")]
