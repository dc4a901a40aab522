import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from widener.redaction.finding.plain_text import PlainText


def original_of(word, text):
    plain = PlainText(text)
    start = plain.text.index(word)
    return text[slice(*plain.origin(start, start + len(word)))]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"body=Thanks,\nMarit\n", "body=Thanks,\nMarit\n"),
        (r'{"a":"thanks\nmarit"}', '{"a":"thanks\nmarit"}'),
        (r'C:\Users said "Hi\nOdo"', 'C:\\Users said "Hi\nOdo"'),
        (r"{\"a\":\"Ren\\u00e9e\\nTel\"}", '{"a":"Renée\nTel"}'),
        ("> > I am Yvonne\n> > Tredgold", "I am Yvonne\nTredgold"),
    ],
)
def test_escapes_and_quote_marks_are_read_past(text, plain):
    assert PlainText(text).text == plain


@pytest.mark.parametrize("text", [r"C:\Users\tobias\new", r"log in as CORP\nadia", "if a > b"])
def test_a_backslash_that_may_be_itself_stays(text):
    assert PlainText(text).text == text


def test_a_span_takes_the_escapes_inside_it_and_none_beside_it():
    assert original_of("Renée", r"Hi\nRen\u00e9e\n") == r"Ren\u00e9e"
    assert original_of("Éloïsé", r"\u00c9lo\u00efs\u00e9\t") == r"\u00c9lo\u00efs\u00e9"
    assert original_of("Odo\nTern", "> Odo\n> Tern\n> x") == "Odo\n> Tern"
    assert original_of("Tern\n", "> Odo\n> Tern\n> x") == "Tern\n"


@given(st.text('aZé😀"\n\t ', min_size=1), st.data())
def test_masking_a_span_of_an_escaped_string_leaves_it_valid(value, data):
    text = '{"a": ' + json.dumps(value) + "}"
    start = data.draw(st.integers(0, len(value) - 1))
    end = data.draw(st.integers(start + 1, len(value)))
    first, stop = PlainText(text).origin(7 + start, 7 + end)
    assert json.loads(f"{text[:first]}#{text[stop:]}")["a"] == f"{value[:start]}#{value[end:]}"
