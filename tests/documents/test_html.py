import pytest

from tests.paperwork import read, text_of
from widener.errors import InputError


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<p>Ilsa&nbsp;Brenmark met Ren&eacute;e.</p><style>p{}</style>",
            "Ilsa Brenmark met Renée.",
        ),
        ("<b>O</b>do\n   <i>Var</i><!-- x -->nick", "Odo Varnick"),
        ("<title>A</title><h1>B</h1><ul><li>C<li>D</ul>E", "A\n\nB\n\nC\n\nD\n\nE"),
        ("<table><tr><td>Odo<td>Ilsa<tr><td>Leeds</table>", "Odo\tIlsa\n\nLeeds"),
        ("Odo<br>Ilsa<br> <br>Leeds", "Odo\nIlsa\n\nLeeds"),
        ("<pre>Odo\n  Ilsa</pre>", "Odo\n  Ilsa"),
        ("<p hidden>A<p style='DISPLAY: none'>B<p>C<script>D</script><img alt=E>", "C"),
        ("<input value=Odo><input type=hidden value=Ilsa>", "Odo"),
        ("<html><body>Odo</body></html><p>Ilsa", "Odo\n\nIlsa"),
        pytest.param("<div>" * 3000 + "Odo", "Odo", id="deep"),
        ("", ""),
    ],
)
def test_the_text_is_what_a_reader_sees(markup, text):
    assert text_of("a.html", markup) == text


def test_the_encoding_is_the_declared_one_or_else_the_option():
    assert text_of("a.html", "<meta charset=iso-8859-1>Renée’s".encode("cp1252")) == "Renée’s"
    assert text_of("a.html", "<p>Renée".encode("utf-16")) == "Renée"
    assert text_of("a.html", "<p>Renée".encode("cp1252"), encoding="cp1252") == "Renée"
    with pytest.raises(InputError, match="encoding"):
        read("a.html", "<p>Renée".encode("cp1252"), encoding="utf-8")


def test_nesting_that_would_take_minutes_is_refused():
    with pytest.raises(InputError, match=r"a\.html: blocks nested over 5,000 deep"):
        read("a.html", "<div>" * 200_000)


def test_markup_is_text_where_the_user_says_so():
    page = "<!DOCTYPE html><p>Odo</p>"
    assert text_of("stdin", page) == "Odo"
    assert text_of("a.html", page, format="text") == text_of("a.txt", page) == page
