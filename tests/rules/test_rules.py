import pickle
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from widener import Document, Entity, InputError, UsageError
from widener.rules import Rules, rules, settle


def found(text, *terms):
    return [entity.text for entity in Rules(terms={"CLIENT": terms}).find(text)]


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("Marta Oldershaw", "MARTA oldershaw"),
        ("Marta Oldershaw", "Marta\r\n    Oldershaw"),
        ("Marta Oldershaw", "Marta\n> Oldershaw"),
        ("Marta Oldershaw", "Marta\u00a0Older-\nshaw"),
        ("Marta Oldershaw", "Marta Older\u00adshaw"),
        ("Ilsa Brenmark-Ode", "Ilsa Brenmark-\nOde"),
        ("Renée O'Dal", "RENE\u0301E O’DAL"),
        ("Große Straße", "GROSSE STRASSE"),
        ("İlker Işık", "ILKER IŞIK"),
        ("Griffin", "Ｇriﬃn"),
        ("J. Varnick & Co.", "J.Varnick &Co."),
        ("C++", "c++"),
    ],
)
def test_a_term_is_found_however_it_is_written(term, written):
    assert found(f"İß 🎉 ({written})'s", term) == [written]


def test_terms_begin_and_end_at_words():
    assert found("Odon, Dodo, Odo2, Odó, Odo-Varnick, Odo's", "Odo") == ["Odo", "Odo"]
    assert found("他是王小明吗", "王小明") == ["王小明"]
    assert found("Odo\n\nVarnick", "Odo Varnick") == []


def test_a_term_inside_a_longer_word_hides_no_other():
    assert found("Odo Varnicks", "Odo Varnick", "Odo") == ["Odo"]


def test_a_term_is_found_without_its_full_stop():
    assert found("Quorix Ltd. and Quorix Ltd", "Quorix Ltd.") == ["Quorix Ltd.", "Quorix Ltd"]


@pytest.mark.parametrize("content", ['Odo,,\n"Quorix, Ltd",,\n,,', "Odo;\r\nQuorix, Ltd;\r\n"])
def test_a_spreadsheets_column_is_a_list(file, content):
    assert Rules(terms={"A": file("a.csv", content)}).terms == {"A": ("Odo", "Quorix, Ltd")}


def test_lists_come_from_files(file):
    path = file("clients.txt", "\ufeffOdo Varnick\r\n\r\n  Quorix, Ltd \r\n")
    own = Rules.from_options(terms=[f"CLIENT={path}", f"CLIENT={file('b.txt', 'Ilsa')}"])
    assert own == Rules(terms={"CLIENT": ["Odo Varnick", "Quorix, Ltd", "Ilsa"]})
    assert own != Rules(terms={"CLIENT": path})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n \n", "there are no terms"),
        (b"Odo\nRen\x81e", "line 2: byte 0x81.* Save the list as UTF-8"),
        ("Odo".encode("utf-16-le"), "line 1: byte 0x00.* Save the list as UTF-8"),
        (b"Odo\nIlsa\tLeeds", "line 2: 2 columns"),
    ],
)
def test_a_bad_list_is_refused(file, content, message):
    with pytest.raises(InputError, match=message):
        Rules(terms={"CLIENT": file("clients.txt", content)})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"terms": ["clients.txt"]}, "terms CLIENT=clients.txt"),
        ({"expressions": ["(?=a)b"]}, "give a label too"),
        ({"expressions": ["CASE=("]}, "not a regular expression"),
        ({"patterns": ["MAIL"]}, "choose from EMAIL"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        Rules.from_options(**options)


def test_an_expression_may_mark_the_part_that_is_the_entity():
    own = Rules.from_options(expressions=[r"CASE=C-\d+", r"CASE=ref=(?P<entity>\w*)"])
    assert [one.text for one in own.find("C-12, ref=ab, ref=")] == ["C-12", "ab"]


def test_a_runaway_expression_is_stopped(monkeypatch):
    monkeypatch.setattr(rules, "_SECONDS", 0.01)
    with pytest.raises(InputError, match=r"document 7: the expression .* took over"):
        Rules(expressions={"X": "(a|aa)+$"}).apply(Document("a" * 80 + "!", 7))


def test_the_longest_span_wins_and_the_rest_are_kept():
    text = "Odo Varnick, Quorix Ltd, odo@example.org"
    model = [(0, 11, "PER"), (13, 23, "ORG"), (25, 28, "PER")]
    entities = tuple(Entity(a, b, label, text[a:b], 0.9) for a, b, label in model)
    own = Rules(True, {"CLIENT": ["Odo Varnick", "Quorix"]})
    result = own.apply(Document(text, entities=entities))
    assert [(one.text, one.label, one.found_by) for one in result.entities] == [
        ("Odo Varnick", "CLIENT", "term"),
        ("Quorix Ltd", "ORG", "model"),
        ("odo@example.org", "EMAIL", "pattern"),
    ]
    assert [(one.text, one.found_by) for one in result.nested] == [
        ("Odo Varnick", "model"),
        ("Quorix", "term"),
        ("odo", "model"),
    ]
    assert own.apply(result) == result


@given(st.sets(st.tuples(st.integers(0, 20), st.integers(1, 6), st.sampled_from("AB"))))
def test_settling_loses_nothing(spans):
    entities = [Entity(start, start + n, label, "") for start, n, label in spans]
    kept, nested = settle(entities)
    assert {*kept, *nested} == set(entities)
    assert all(a.end <= b.start for a, b in pairwise(kept))
    assert all(any(k.start < n.end and n.start < k.end for k in kept) for n in nested)


def test_rules_travel_without_their_files(file):
    path = file("clients.txt", "Quorix")
    own = Rules(["EMAIL"], {"CLIENT": path}, {"CASE": r"C-\d"})
    expected = own.find("quorix C-1 a@example.org 1 May 2020")
    path.unlink()
    assert [one.label for one in expected] == ["CLIENT", "CASE", "EMAIL"]
    assert pickle.loads(pickle.dumps(own)).find("quorix C-1 a@example.org 1 May 2020") == expected
