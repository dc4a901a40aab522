from itertools import chain

import pytest

from tests.paperwork import SCAN, column, line, pdf, read, scanned, stream, text_of
from widener.documents.pages import ocr
from widener.errors import InputError, WidenerWarning

LEFT = [
    "The court heard on Monday from the auditor Odo",
    "Varnick, who had signed the accounts of the firm",
    "in the spring and had then passed them on to Ilsa",
]
RIGHT = [
    "Brenmark for a second reading before the board",
    "met in Velmora to approve them without a vote.",
]


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


def test_each_page_has_its_span():
    (document,) = read("a.pdf", pdf(line(72, 700, "Ilsa paid."), line(72, 700, "Renée left.")))
    assert [document.text[a:b] for a, b in document.pages] == ["Ilsa paid.", "Renée left."]


@pytest.mark.parametrize("order", ["down", "across", "right first"])
def test_columns_are_read_one_after_the_other_however_they_were_drawn(order):
    left, right = column(72, LEFT), column(310, RIGHT)
    drawn = {
        "down": left + right,
        "across": [*chain(*zip(left, right, strict=False)), left[-1]],
        "right first": right + left,
    }
    title = line(150, 740, "Minutes of the hearing on the accounts", 18)
    text = text_of("a.pdf", pdf([line(296, 40, "7"), *drawn[order], title]))
    assert text == f"Minutes of the hearing on the accounts\n\n{' '.join(LEFT + RIGHT)}\n\n7"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("matrix", ["1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0"])
def test_turned_pages_and_turned_text_read_the_same(rotation, matrix):
    content = [f"{matrix} 300 400 cm\n", *column(-100, LEFT, top=0)]
    assert text_of("a.pdf", pdf(content, page=f"/Rotate {rotation}")) == " ".join(LEFT)


def test_double_spacing_splits_no_name():
    assert text_of("a.pdf", pdf(column(72, LEFT, pitch=24))) == " ".join(LEFT)


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("Older-", "shaw", "Oldershaw"),
        ("Smith-", "Varnick", "Smith-Varnick"),
        ("odo-", "v@quorix.example", "odo-v@quorix.example"),
        ("555-", "0142", "555-0142"),
    ],
)
def test_hyphenated_line_ends_are_joined(end, start, joined):
    lines = [f"The letter was sent to Marta {end}", f"{start} in May."]
    assert f"Marta {joined} in" in text_of("a.pdf", pdf(column(72, lines)))


def test_a_table_is_read_by_rows_and_an_address_by_lines():
    cells = column(72, ["Odo Varnick", "Ilsa Brenmark"]), column(200, ["Leeds", "Velmora"])
    address = column(72, ["Rufus Penhale", "Quorix Ltd"], top=600)
    text = text_of("a.pdf", pdf([*chain(*zip(*cells, strict=True)), *address]))
    assert text == "Odo Varnick\tLeeds\n\nIlsa Brenmark\tVelmora\n\nRufus Penhale\nQuorix Ltd"


def test_a_wrapped_cell_splits_no_name():
    cells = [*column(72, ["Odo", "Varnick"]), line(160, 700, "Auditor"), line(250, 700, "Leeds")]
    assert text_of("a.pdf", pdf(cells)) == "Odo Varnick\tAuditor\tLeeds"


def test_a_wide_space_in_a_paragraph_is_no_cell_border():
    middle = line(72, 688, "and that was all.") + line(156, 688, "It then went to the firm of Ilsa")
    content = [line(72, 700, LEFT[0]), middle, line(72, 676, RIGHT[0])]
    assert "all. It then went to the firm of Ilsa Brenmark" in text_of("a.pdf", pdf(content))


def test_a_footnote_number_is_no_part_of_a_name():
    content = "BT /F1 10 Tf 72 700 Td (Odo Varnick) Tj /F1 6 Tf 3 Ts (12) Tj ET"
    assert text_of("a.pdf", pdf(content)) == "Odo Varnick 12"


def test_fields_and_annotations_are_read_once_each():
    objects = [
        "<< /Subtype /Widget /FT /Tx /T (a) /V (Odo Varnick) /Rect [150 695 300 712] "
        "/AP << /N 7 0 R >> >>",
        "<< /Subtype /Widget /FT /Tx /T (b) /V (Rufus Penhale) /Rect [0 0 0 0] /F 2 >>",
        "<< /Subtype /Text /Contents (Ask Ilsa Brenmark.) /Rect [400 700 420 720] >>",
        stream(
            line(2, 5, "Odo Varnick"),
            "/Subtype /Form /BBox [0 0 150 17] /Resources << /Font << /F1 3 0 R >> >>",
        ),
    ]
    data = pdf(
        line(72, 700, "Name"),
        page="/Annots [4 0 R 5 0 R 6 0 R]",
        catalog="/AcroForm << /Fields [4 0 R 5 0 R] >>",
        objects=objects,
    )
    assert text_of("a.pdf", data) == "Name\tOdo Varnick\n\nRufus Penhale\n\nAsk Ilsa Brenmark."


def test_pages_with_no_text_are_counted(no_ocr):
    with pytest.warns(WidenerWarning, match=r"no text .*\[ocr\].*: 2 \(first at a.pdf, page 2\)"):
        (document,) = read("a.pdf", pdf(line(72, 700, "Ilsa"), SCAN, ""))
    assert len(document.pages) == 3


def test_a_stamp_does_not_hide_that_a_page_is_a_scan(no_ocr):
    with pytest.warns(WidenerWarning, match="no text but a stamp"):
        assert text_of("a.pdf", pdf([SCAN, line(72, 20, "Exhibit 12")])) == "Exhibit 12"


@pytest.mark.parametrize("degrees", [0, 90])
def test_a_scan_is_read_with_the_extra(degrees):
    pytest.importorskip("rapidocr")
    data = scanned(pdf(line(20, 700, "Ilsa Brenmark paid Odo Varnick", 24)), degrees)
    assert text_of("a.pdf", data).endswith("Brenmark paid Odo Varnick")


def test_a_damaged_or_encrypted_file_is_named():
    with pytest.raises(InputError, match=r"a\.pdf: the file is damaged"):
        read("a.pdf", pdf(line(72, 700, "Ilsa"))[:60])
    lock = f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    with pytest.raises(InputError, match=r"a\.pdf: the file is encrypted"):
        read("a.pdf", pdf("", objects=[lock], trailer="/Encrypt 4 0 R /ID [<01> <01>]"))


def test_a_pdf_is_known_by_its_content():
    assert text_of("stdin", pdf(line(72, 700, "Ilsa"))) == "Ilsa"
