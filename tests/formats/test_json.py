import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from widener import Document, InputError, read, write
from widener.files.json_values import as_json, json_values
from widener.files.options import ReadOptions
from widener.files.source import Source

TEXTS = st.lists(st.sampled_from([*'"\\,[ux😀\ud83d\n', "NaN", "\\ud83d", "-Infinity"])).map(
    "".join
)
VALUES = st.recursive(
    TEXTS | st.floats() | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.lists(st.fixed_dictionaries({"a": VALUES})), st.sampled_from([None, 1]), st.integers(4, 9)
)
def test_an_array_in_pieces_reads_as_json_reads_it(records, indent, piece):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("widener.files.source.PIECE", piece)
        patch.setattr("widener.files.source._HEAD_CHARACTERS", 3)
        source = Source(None, ReadOptions(), data=json.dumps(records, indent=indent).encode())
        assert [value for _, value in json_values(source)] == as_json(records)


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_numbers_that_json_cannot_write_are_null(file, form):
    (document,) = read(file("a.json", form.format('{"text": "a", "n": [1e999, NaN, 0.5]}')))
    assert document.meta == {"n": [None, None, 0.5]}


def test_a_number_of_too_many_digits_is_refused(file):
    digits = "1" * 5000
    assert next(read(file("a.json", f'[{{"text": "{digits}", "n": 12}}]'))).text == digits
    with pytest.raises(InputError, match="4,300 digits"):
        list(read(file("a.json", f'[{{"text": "a", "n": {digits}}}]')))


def test_infinity_from_python_is_written_as_null(tmp_path):
    write([Document("a", meta={"n": math.inf})], tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text())["meta"] == {"n": None}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
def test_objects_over_several_lines(file, name):
    documents = read(file(name, '{"id": 1.0,\n "text": "a"}\n{"id": 1.5, "text":\n"b"}\n'))
    assert [(d.id == 1, d.line, d.meta) for d in documents] == [
        (True, 1, {}),
        (False, 3, {"id": 1.5}),
    ]


@pytest.mark.parametrize("end", [",]", ",\n\n]\n", ", ]\r\n"])
def test_a_comma_after_the_last_record(file, end):
    assert [d.text for d in read(file("a.json", '[{"text": "a,]"}' + end))] == ["a,]"]


def test_a_bad_first_line_of_json_lines_is_its_own_fault(file):
    with pytest.raises(InputError, match="line 1: not valid JSON"):
        list(read(file("a.jsonl", '{"text": \n{"text": "a"}\n{"text": "b"}\n')))


def test_an_export_on_one_line_may_be_longer_than_a_record(file, monkeypatch):
    monkeypatch.setattr("widener.files.source.MAX_CHARACTERS", 200_000)
    monkeypatch.setattr("widener.files.source.PIECE", 100_000)
    monkeypatch.setattr("widener.files.source._HEAD_CHARACTERS", 50_000)
    assert len(list(read(file("a.json", json.dumps([{"text": "x" * 1000}] * 500))))) == 500
    with pytest.raises(InputError, match="limit of 200,000"):
        list(read(file("a.json", json.dumps([{"text": "x," * 250_000}]))))
