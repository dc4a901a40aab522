"""Small files that were once masked or read wrongly."""

import email
import email.policy
import io
import mailbox
import re
from pathlib import Path

import numpy as np
import openpyxl
import pypdfium2 as pdfium
import pytest
from lxml import etree
from PIL import Image

from tests.paperwork import picture_of, read, text_of, unzipped
from widener.errors import WidenerWarning

CASES = Path(__file__).parent / "cases"
PEOPLE = (
    r"(?:Odo )?Varnick|Ilsa Brenmark(?:-Oakeshott)?|Tobias Quillfeather"
    r"|Marta Oakeshott|Ödön Várnick"
)
LEFT_OVER = re.compile(rb"varnick|ilsa|brenmark|quillfeather|oakeshott|quorix", re.I)


@pytest.fixture
def masked(redact):
    def run(name, people=PEOPLE, **options):
        return redact(Path(name).name, (CASES / name).read_bytes(), people, **options)

    return run


def text(name):
    return text_of(name, (CASES / name).read_bytes())


def ink(data, left, bottom, right, top):
    """The share of a box, in points, that is dark."""
    grey = np.asarray(picture_of(data))[::-1]
    return (grey[2 * bottom : 2 * top, 2 * left : 2 * right] < 128).mean()


def parsed(data):
    message = email.message_from_bytes(data, policy=email.policy.default)
    for part in message.walk():
        assert not part.defects and not any(value.defects for value in part.values())
    return message


def test_words_under_a_box_cannot_be_copied(masked, poppler):
    layer = poppler(masked("pdf/blacked-out.pdf").path)
    assert not re.search("severe|panic|attack", layer)
    assert layer.count("space after: end.") == 3


@pytest.mark.parametrize("name", ["black-highlight", "pending-mark"])
def test_what_was_marked_black_is_black(masked, poppler, name):
    copy = masked(f"pdf/{name}.pdf")
    assert ink(copy.data, 216, 759, 399, 769) == 1
    assert "was agreed at by" in poppler(copy.path)


def test_a_font_with_no_letter_map_is_covered(masked):
    with pytest.warns(WidenerWarning, match="font that cannot be read"):
        assert "$SSH" not in text("pdf/unmapped-font.pdf")
    copy = masked("pdf/unmapped-font.pdf")
    assert copy.unread == ["pictures or other ink that was not read, removed"]
    assert ink(copy.data, 76, 744, 115, 766) == 0


def test_text_is_masked_where_it_is_drawn_whatever_the_file_claims(masked):
    assert ink(masked("pdf/actual-text.pdf").data, 215, 660, 232, 670) == 1


def test_a_right_to_left_name_is_covered(masked):
    names = (CASES / "pdf/right-to-left.terms").read_text("utf-8").splitlines()
    assert all(name in text("pdf/right-to-left.pdf") for name in names)
    with pytest.warns(WidenerWarning, match="no text"):
        layer = text_of("a.pdf", masked("pdf/right-to-left.pdf", terms={"X": names}).data)
    assert layer.count("X") == 2 and "وقع السيد" in layer


def test_hidden_annotations_stay_hidden(masked):
    copy = masked("pdf/hidden-annotations.pdf")
    assert "settle" not in text_of("a.pdf", copy.data)
    assert ink(copy.data, 50, 600, 350, 670) == 0


def test_a_page_keeps_the_size_that_it_inherits(masked):
    copy = masked("pdf/inherited-box.pdf")
    assert pdfium.PdfDocument(copy.data)[0].get_size() == (842, 842)
    assert "TOP LINE" in text_of("a.pdf", copy.data)


def test_pictures_leave_a_marked_space(masked):
    copy = masked("office/pictures.docx")
    assert copy.unread == ["a picture, removed"] * 2
    for data in (data for name, data in unzipped(copy.data).items() if "media" in name):
        assert np.median(Image.open(io.BytesIO(data))) == 230
    assert masked("pdf/pictures.pdf").unread == ["pictures or other ink that was not read, removed"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pdf/slanted.pdf", "Checked by Paula Grenfell today"),
        ("pdf/tex-accents.pdf", "Jürgen Köhlmeier and Hélène Prévôt"),
        ("pdf/tex-accents.pdf", "François Muñoz"),
        ("pdf/superscript.pdf", "Maren Holtby a , Tariq Elmasri b,c and Joanna Pryce 1"),
        ("pdf/sentence-over-pages.pdf", "handed the money to his foreman"),
        ("office/superscript.docx", "Nora Whitlam a, Idris Bakare b and Selma Orrin 1"),
        ("office/part-case.docx", "The rent is due monthly."),
        ("mail/hebrew.eml", "שלום עולם"),
        ("web/self-closed.xhtml", "Odo Varnick signed"),
        ("web/mark-and-meta.html", "Ödön Várnick signed the café lease"),
    ],
)
def test_the_words_are_read_as_they_are_seen(name, words):
    assert words in text(name)


@pytest.mark.parametrize("path", sorted((CASES / "office").iterdir()), ids=lambda path: path.name)
def test_no_part_keeps_a_name_a_card_or_a_birth_date(masked, path):
    copy = masked(f"office/{path.name}")
    parts = unzipped(copy.data)
    assert not LEFT_OVER.search(whole := b"".join(parts.values()))
    assert not re.search(rb"1980-05|29345|4111111", whole)
    if path.suffix == ".xlsx":
        assert openpyxl.load_workbook(copy.path).sheetnames[0] == "Data"
        assert b"pivot" not in parts["xl/workbook.xml"] + parts["[Content_Types].xml"]


@pytest.mark.parametrize(
    ("name", "part", "markup"),
    [
        ("external-sheet.xlsx", "xl/worksheets/sheet1.xml", "<f>'[1]PER'!A1</f>"),
        ("external-sheet.xlsx", "xl/externalLinks/externalLink1.xml", '<sheetName val="PER"/>'),
        ("sheet-range.xlsx", "xl/worksheets/sheet1.xml", "<f>SUM('PER:Total'!A1)</f>"),
        ("threaded-comments.xlsx", "xl/comments/comment1.xml", "<author>tc={B}</author>"),
        ("deleted-hyphen.docx", "word/document.xml", '<w:r><w:delText xml:space="preserve"></'),
        ("part-case.docx", "word/Footnotes.xml", "The rent is due monthly."),
    ],
)
def test_what_ties_a_file_together_stays(masked, name, part, markup):
    assert markup in unzipped(masked(f"office/{name}").data)[part].decode()


def test_the_names_of_attachments_are_masked(masked):
    names = [one.get_filename() for one in parsed(masked("mail/attachment-names.eml").data).walk()]
    assert names[2:] == ["Letter to Mr. [PER].txt", "CV [PER].txt"]


def test_an_encoded_message_inside_another_is_masked(masked):
    inner = list(parsed(masked("mail/global.eml").data).walk())[-1]
    assert inner.get_content() == "Mrs [PER] owes the rent.\n"


def test_the_text_of_a_header_never_becomes_another(masked):
    message = parsed(masked("mail/encoded-twice.eml").data)
    assert "X-Evil" not in message and message["Subject"] == "hello X-Evil: 1 body"


def test_a_date_is_valid_or_gone(masked):
    assert "Date" not in parsed(masked("mail/date.eml").data)
    assert parsed(masked("mail/date.eml", policy="direct").data)["Date"].datetime.year == 2024


def test_a_message_is_written_though_a_header_is_taken_for_a_name(masked):
    assert parsed(masked("mail/bcc.eml", "Bcc").data)["Bcc"] == '"[EMAIL]"@masked.invalid'


def test_a_calendar_is_left_out_and_listed(masked):
    copy = masked("mail/invite.eml")
    assert not list(parsed(copy.data).iter_attachments())
    assert "a calendar or a contact card cannot be masked" in copy.unread[0]


def test_a_mailbox_with_bare_separators_keeps_both_messages(masked):
    assert len(read("a.mbox", (CASES / "mail/bare.mbox").read_bytes())) == 2
    assert len(mailbox.mbox(masked("mail/bare.mbox").path)) == 2


def test_no_attribute_or_style_keeps_a_name(masked):
    copy = masked("web/attributes.html")
    assert not LEFT_OVER.search(copy.data) and b"base64" not in copy.data


def test_xhtml_stays_xml(masked):
    root = etree.fromstring(masked("web/self-closed.xhtml").data)
    said = root.findtext(".//{http://www.w3.org/1999/xhtml}p")
    assert said == "Yesterday Mr [PER] signed the lease."
