import pytest

from widener import UsageError
from widener.segment import Segmenter


def split(text, **options):
    return [" | ".join(text[a:b] for a, b in s.words) for s in Segmenter(**options).split(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Odo Varnick, a chemist", "Odo | Varnick | , | a | chemist"),
        ("Varnick's and Varnick’s", "Varnick | 's | and | Varnick | ’s"),
        ("O'Neil of AT&T left the U.S. today", "O'Neil | of | AT&T | left | the | U.S. | today"),
        ("J. K. Quill paid Acme Inc. 1,200.50", "J. | K. | Quill | paid | Acme | Inc. | 1,200.50"),
        (
            "Jean-Luc (see https://a.example/b?c=1)",
            "Jean-Luc | ( | see | https://a.example/b?c=1 | )",
        ),
        ("Rene\u0301e\u200b👩\u200d🔬Bren\u00admark", "Rene\u0301e | 👩\u200d🔬 | Bren\u00admark"),
        ("去北京", "去 | 北 | 京"),
    ],
)
def test_words(text, expected):
    assert split(text) == [expected]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028", " \n "])
def test_a_line_end_in_prose_is_a_space_and_a_blank_line_a_boundary(end):
    text = f"Title{end}{end}Dr. Odo{end}Varnick left. He ran."
    assert split(text) == ["Title", "Dr. | Odo | Varnick | left | .", "He | ran | ."]
    assert split(text, lines="sentence") == [
        "Title",
        "Dr. | Odo",
        "Varnick | left | . | He | ran | .",
    ]


def test_the_language_matters():
    assert len(split("Er kam bzw. Sie ging.", language="de")) == 1
    assert len(split("Er kam bzw. Sie ging.", language="en")) == 2
    assert split("L'Italie", language="fr-FR") == ["L | ' | Italie"]
    assert split("EU:n", language="fi") == ["EU:n"]
    with pytest.raises(UsageError, match="code such as"):
        Segmenter("German")
