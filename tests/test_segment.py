import textwrap
import unicodedata

import pytest

from widener import UsageError
from widener.segment import Segmenter, plain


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
        ("J. van der Molen and M. de Sousa", "J. | van | der | Molen | and | M. | de | Sousa"),
        (
            "to Gen. Tobin Harwick at Ft. Velmora",
            "to | Gen. | Tobin | Harwick | at | Ft. | Velmora",
        ),
        ("Velmor Pty. Ltd. on Aug. 3", "Velmor | Pty. | Ltd. | on | Aug. | 3"),
        ("MR. ODO OF QUORIX INC. SIGNED", "MR. | ODO | OF | QUORIX | INC. | SIGNED"),
        (
            "mr. j. varnick of quorix ltd. signed",
            "mr. | j. | varnick | of | quorix | ltd. | signed",
        ),
        ("12. Odo Varnick won", "12. | Odo | Varnick | won"),
        ("we read Odo Sen.", "we | read | Odo | Sen | ."),
        (
            "my manager-Tobin Harwick-about it",
            "my | manager | - | Tobin | Harwick | - | about | it",
        ),
        ("Ex-Quorix and ex-quorix", "Ex | - | Quorix | and | ex | - | quorix"),
        ("al-Rashid of Stoke-on-Trent", "al-Rashid | of | Stoke-on-Trent"),
        ("Park Ki-moon is Lisbon-based", "Park | Ki-moon | is | Lisbon-based"),
        ("met Marta Older-\r\n  shaw here", "met | Marta | Older-\r\n  shaw | here"),
        ("and\u200bRufus Pen\u200bhale¹", "and | Rufus | Pen\u200bhale | ¹"),
        ("去北京", "去 | 北 | 京"),
    ],
)
def test_words(text, expected):
    assert split(text) == [expected]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028", " \n "])
def test_a_wrapped_line_end_is_a_space_and_a_blank_line_a_boundary(end):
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


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Gri\ufb03n", "Griffin"),
        ("Ｍａｒｔａ", "Marta"),
        ("𝐌𝐚𝐫𝐭𝐚", "Marta"),
        ("™", "™"),
        ("Older-\nshaw", "Oldershaw"),
        ("OLDER-\r\nSHAW", "OLDERSHAW"),
        ("Older\u00ad\nshaw", "Oldershaw"),
        ("Jean-\nLuc", "Jean-Luc"),
        ("Lisbon-\nbased", "Lisbon-based"),
    ],
)
def test_how_a_word_is_typed_does_not_change_how_it_is_read(typed, read):
    assert (split(f"we met {typed}"), plain(typed)) == ([f"we | met | {typed}"], read)


def test_a_run_of_marks_is_bounded_before_it_is_normalised():
    word = plain("e" + "\u0301\u200b\u0316" * 100_000)
    assert word == unicodedata.normalize("NFC", "e" + "\u0301\u0316" * 15)


def test_an_abbreviation_may_end_a_sentence_before_a_common_word():
    assert len(split("She joined Velmor Pty. The firm grew.")) == 2


def sentences(text, **options):
    return [" ".join(text[s.start : s.end].split()) for s in Segmenter(**options).split(text)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines",
    [
        "Marta Oldershaw/Tobin Harwick/Ines Calloway",
        "marta oldershaw/tobin harwick/ines calloway",
        "MARTA OLDERSHAW/TOBIN HARWICK/INES CALLOWAY",
        "Regards,/Marta Oldershaw/Quorix Ltd/Lisbon",
        "Marta Oldershaw/Head of Sales/Quorix Ltd./marta@quorix.example",
        "Ilsa Brenmark/14 Larkspur Road/Wendlebury WB4 7QT",
        "# Marta Oldershaw/Tobin Harwick wrote this.",
        "Marta Oldershaw/Tobin Harwick wrote this.",
        "Annual Report of Kestrane Logistics/Tobin Harwick wrote this report in May.",
        "Dear Mr Varnick/Thank you for your letter.",
        "- we must call Marta Oldershaw today/- Tobin Harwick will write to them",
        "From: Marta Oldershaw of Quorix Holdings/To: Tobin Harwick and the rest of them.",
        "Marta Oldershaw, Head of Sales, Quorix Ltd./Tobin Harwick, Chief Engineer, Kestrane Inc.",
        "Marta Oldershaw opens the plant in Lisbon/Tobin Harwick resigns from Quorix",
        "1. we must call Marta Oldershaw today/2. Tobin Harwick will write to them",
        "Guests:/Marta Oldershaw/van der Molen/Ines Calloway/They all came on Monday to see us.",
    ],
)
def test_lines_that_were_not_wrapped_stay_apart(lines, end):
    assert sentences(lines.replace("/", end) + end) == lines.split("/")


PROSE = (
    "On Monday the board of Kestrane Logistics Holdings met Marta Oldershaw, Tobin Harwick, Ines "
    "Calloway and Dr. Rufus Penhale in New Velmora. Nobody from Northvale Bank came. Mr. J. van "
    "der Molen said that the Quorix Group would write to Ilsa Brenmark and Odo Varnick."
)


@pytest.mark.parametrize(("case", "narrowest"), [(str, 16), (str.lower, 16), (str.upper, 24)])
def test_prose_reads_the_same_at_any_width(case, narrowest):
    text = case(PROSE)
    for width in range(narrowest, 140):
        assert sentences(textwrap.fill(text, width)) == sentences(text), width


@pytest.mark.parametrize(
    "text",
    [
        "We met Marta\nOldershaw today.",
        "She works at the Bank of\nVelmora, which lends to nearly every farm in the whole valley.",
        "Then Odo met Ilsa\nBrenmark in a town that neither of them had ever heard of before.",
        "- a note for the board from Marta\n  Oldershaw",
        "Present: Marta Oldershaw, Tobin\nHarwick, Ines Calloway, Rufus\nPenhale, Odo Varnick.",
    ],
)
def test_lines_that_run_on_stay_whole(text):
    assert sentences(text) == [" ".join(text.split())]


@pytest.mark.parametrize("lines", ["prose", "sentence"])
@pytest.mark.parametrize("gap", ["\t", "      "])
def test_each_cell_is_apart(gap, lines):
    rows = [["Marta Oldershaw", "works with the"], ["Tobin Harwick", "Lisbon"]]
    assert sentences("\n".join(map(gap.join, rows)), lines=lines) == [*rows[0], *rows[1]]


def test_a_long_paragraph_is_split_as_a_short_one_is():
    assert sentences(" ".join([PROSE] * 300)) == sentences(PROSE) * 300


def test_a_sentence_that_never_ends_is_cut_between_names():
    found = sentences("Ilsa Brenmark Ltd and then " * 4000)
    assert len(found) > 3
    assert sum(sentence.count("Ilsa Brenmark Ltd") for sentence in found) == 4000


def test_a_list_keeps_its_items_apart_beside_a_line_that_runs_on():
    text = (
        "Marta Oldershaw\nTobin Harwick\nHead of Sales and\nMarketing for the whole of the north."
    )
    assert sentences(text)[:2] == ["Marta Oldershaw", "Tobin Harwick"]
