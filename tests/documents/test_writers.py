"""Each writer, given edits that mask a few known names."""

import base64
import datetime
import email
import email.policy
import io
import re
from types import SimpleNamespace

import numpy as np
import openpyxl
import pypdfium2 as pdfium
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table
from PIL import ImageDraw

from tests.paperwork import (
    SCAN,
    column,
    docx,
    line,
    mail,
    mbox,
    paragraph,
    pdf,
    photograph,
    picture_of,
    read,
    run,
    scanned,
    source,
    text_of,
    unzipped,
    word_part,
    workbook,
    xlsx,
)
from widener.documents.edits import Edits
from widener.documents.pages import ocr
from widener.documents.passages import CONTENT
from widener.errors import InputError
from widener.formats.kinds import attached_passages, kind_of, rewrite_attached

NAMES = re.compile(
    r"(?P<EMAIL>\w+@quorix\.example)|(?P<DATE>1961-04-02)|(?P<LOC>Georgia)"
    r"|(?P<PER>(?:Odo\s+)?Varnick|Marta Oldershaw|Ilsa(?:\s+Brenmark)?)",
    re.I,
)
LEFT_OVER = re.compile(rb"varn|odo\b|ilsa|brenmark|penhale", re.I)


def find(text):
    return [(*match.span(), f"[{match.lastgroup}]") for match in NAMES.finditer(text)]


def masked(name, data, read_as=None, **options):
    """The copy, and a line for each thing that was not read."""
    kind = kind_of(source(name, data))
    passages = kind.passages(source(name, read_as or data, **options), attached_passages)
    documents = [passage.document for passage in passages if passage.role in CONTENT]

    def edits_of(name):
        return ((one, find(one.text)) for one in documents if one.source == name)

    edits = Edits(edits_of, find, rewrite_attached)
    copy = b"".join(kind.rewrite(source(name, data, **options), edits))
    return SimpleNamespace(
        data=copy, unread=[str(one) for one in edits.omissions if not one.routine]
    )


def leaking_parts(data):
    return [name for name, part in unzipped(data).items() if LEFT_OVER.search(name.encode() + part)]


def test_a_page_keeps_its_markup_and_loses_every_name():
    picture = base64.b64encode(photograph("Rufus Penhale")).decode()
    page = (
        '<!DOCTYPE html><!-- Penhale --><meta charset=cp1252><meta name=author content="Penhale">'
        "<title>Ilsa</title><style>/* Penhale */ .varnick {font-family: Georgia}</style>"
        '<script>"Penhale"</script><p class=varnick onclick="Penhale()">Renée &lt; <b>Odo\n  '
        'Var</b>nick paid <a href="/who/Odo%20Varnick" title="Ilsa">us</a>.<p hidden>Ilsa Brenmark'
        f'<img alt="Odo Varnick" src="data:image/jpeg;base64,{picture}"><iframe srcdoc=Penhale>'
    )
    written = masked("a.html", page.encode("cp1252"), pictures="keep")
    assert not LEFT_OVER.search(written.data)
    assert text_of("a.html", written.data) == "[PER]\n\nRenée < [PER] paid us."
    markup = written.data.decode()
    assert '<b>[PER]</b> paid <a href="/who/%5BPER%5D" title="[PER]">' in markup
    assert ".n1 {font-family: Georgia;}" in markup and '<p class="n1">' in markup
    kept = base64.b64decode(re.search('base64,([^"]+)', markup)[1])
    assert kept.startswith(b"\xff\xd8") and not LEFT_OVER.search(kept)
    assert [line.split(": ")[1] for line in written.unread] == [
        "a picture, kept unread",
        "an embedded object (<iframe>), left out",
    ]


def test_a_message_keeps_its_structure():
    message = mail(
        "Dear Jörg, ask Odo Varnick.",
        "<p>Dear Jörg, ask <b>Odo</b> Varnick.</p>",
        {"Varnick.docx": docx(paragraph("Ilsa")), "face.png": b"Ilsa", "old": mail("Ilsa, Jörg")},
        From="Ilsa Brenmark <ilsa@quorix.example>",
        To='"Mälzner, Jörg" <jm@other.example>, odo@quorix.example',
        Subject="Für Varnick",
        Date="Mon, 04 Mar 2024 09:00:00 +0000",
        Message_ID="<1@penhale.example>",
        Received="from penhale.example",
    )
    written = masked("a.eml", bytes(message))
    assert not LEFT_OVER.search(re.sub(rb"(?m)^[\w+/]{60,}$", b"", written.data))
    new = email.message_from_bytes(written.data, policy=email.policy.default)
    assert [part.get_content_type() for part in new.walk()][:4] == [
        "multipart/mixed",
        "multipart/alternative",
        "text/plain",
        "text/html",
    ]
    assert new["From"] == '"[PER]" <"[EMAIL]"@masked.invalid>'
    assert new["To"] == '"Mälzner, Jörg" <jm@other.example>, "[EMAIL]"@masked.invalid'
    assert (new["Subject"], new["Date"]) == ("Für [PER]", message["Date"])
    assert {d.id: d.text.strip().split("\n")[-1] for d in read("a.eml", written.data)} == {
        "a.eml": "Dear Jörg, ask [PER].",
        "a.eml/[PER].docx": "[PER]",
        "a.eml/old.eml": "[PER], Jörg",
    }
    (left_out,) = written.unread
    assert re.match(r"a\.eml/face\.png: .* left out", left_out)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx"])
def test_a_damaged_attachment_is_left_out(name):
    written = masked("a.eml", bytes(mail("Ilsa", attachments={name: b"Varnick"})))
    assert text_of("a.eml", written.data) == "Subject: Note\n\n[PER]\n"
    assert re.match(rf"a\.eml/{name}: the file is damaged.*left out", *written.unread)


def test_a_mailbox_keeps_its_messages_and_threads():
    first = mail("From Ilsa at 9:00", Message_ID="<1@penhale.example>")
    second = mail("Odo Varnick", In_Reply_To="<1@penhale.example>")
    written = masked("a.mbox", mbox(bytes(first).replace(b"\nFrom", b"\n>From"), bytes(second)))
    assert not LEFT_OVER.search(written.data)
    bodies = [d.text.strip().split("\n")[-1] for d in read("a.mbox", written.data)]
    assert bodies == ["From [PER] at 9:00", "[PER]"]
    own, answered = re.findall(rb"<\w+@masked.invalid>", written.data)
    assert own == answered


def test_no_part_of_a_word_file_keeps_a_name():
    box = f"<w:txbxContent>{paragraph('Ilsa')}</w:txbxContent>"
    body = paragraph(
        run("Odo Var", '<w:b/><w:rFonts w:ascii="Georgia"/>'),
        "nick of Georgia",
        f'<w:del w:author="Rufus Penhale">{run("Ilsa Brenmark", tag="delText")}</w:del>',
        '<w:bookmarkStart w:name="Varnick"/><w:hyperlink r:id="hyperlink"/>',
        run('HYPERLINK "mailto:il', tag="instrText") + run('sa@quorix.example"', tag="instrText"),
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        '</mc:AlternateContent><v:shape alt="Ilsa"><v:textpath string="For Varnick"/>'
        '<v:imagedata r:id="image"/></v:shape><w:object><w:control r:id="oleObject"/></w:object>',
    )
    comment = f'<w:comment w:author="Rufus Penhale">{paragraph("Ask Ilsa")}</w:comment>'
    variables = '<w:docVars><w:docVar w:val="Penhale"/></w:docVars>'
    parts = {
        "comments": ("comments.xml", word_part("comments", comment)),
        "settings": ("settings.xml", word_part("settings", variables)),
        "hyperlink": ("https://example.org/Odo%20Varnick", None),
        "image": ("media/varnick.jpeg", photograph("Rufus Penhale")),
        "oleObject": ("embeddings/a.bin", b"Penhale"),
        "customXml": ("item.xml", "<a>Penhale</a>"),
    }
    about = {
        "core-properties": ("docProps/core.xml", "<p><creator>Rufus Penhale</creator></p>"),
        "thumbnail": ("docProps/thumbnail.jpeg", b"Penhale"),
    }
    written = masked("a.docx", docx(body, parts, about))
    assert leaking_parts(written.data) == []
    assert text_of("a.docx", written.data).split("\n\n") == [
        "[PER] of [LOC]",
        "[PER]",
        "[PER]",
        "For [PER]",
        "Ask [PER]",
    ]
    markup = unzipped(written.data)["word/document.xml"].decode()
    assert run("[PER]", '<w:b/><w:rFonts w:ascii="Georgia"/>') in markup
    assert 'r:id="image"' in markup and 'r:id="oleObject"' not in markup
    assert written.unread == [
        "a.docx/word/media/image1: a picture, removed",
        "a.docx: an embedded object, left out",
    ]


def test_a_workbook_keeps_its_styles_formulas_and_charts():
    rows = [
        ["Ilsa", "Varnick", "Born"],
        ["Odo Varnick", 12.5, datetime.date(1961, 4, 2)],
        ["Rest", 3],
    ]
    book = workbook(
        Varnick=rows, Sums=[['=SUM(Varnick!B2:B3)&"Ilsa"', "=SUM(T[Varnick],Ilsa_due)"]]
    )
    book.properties.creator = "Rufus Penhale"
    book.defined_names["Ilsa_due"] = DefinedName("Ilsa_due", attr_text="Varnick!$B$2")
    sheet = book["Varnick"]
    sheet["A2"].font = Font(name="Georgia", bold=True)
    sheet["A2"].comment = Comment("Ask Ilsa", "Rufus Penhale")
    sheet["A3"].hyperlink = "mailto:odo@quorix.example"
    sheet.oddHeader.center.text = "Odo Varnick"
    sheet.add_table(Table(displayName="T", ref="A1:C3"))
    chart = BarChart()
    chart.title = "Ilsa"
    chart.add_data(Reference(sheet, 2, 1, 2, 3))
    sheet.add_chart(chart)
    written = masked("a.xlsx", xlsx(book))
    assert leaking_parts(written.data) == []
    assert "xl/charts/chart1.xml" in unzipped(written.data)
    new = openpyxl.load_workbook(io.BytesIO(written.data))
    assert list(new["PER"].values) == [
        ("[PER]", "[PER] 2", "Born"),
        ("[PER]", 12.5, "[DATE]"),
        ("Rest", 3, None),
    ]
    assert list(new["Sums"].values) == [
        ("=SUM('PER'!B2:B3)&\"[PER]\"", "=SUM(T['[PER'] 2],_PER__due)")
    ]
    assert (new["PER"]["A2"].font.name, new["PER"]["A2"].font.b) == ("Georgia", True)
    assert new["PER"].tables["T"].column_names == ["[PER]", "[PER] 2", "Born"]


def ink(data):
    return np.asarray(picture_of(data)) < 128


@pytest.mark.parametrize(
    ("page", "matrix"),
    [
        ("", "1 0 0 1"),
        ("/Rotate 90", "0 1 -1 0"),
        ("/Rotate 180 /CropBox [50 90 580 700]", "0 -1 1 0"),
    ],
)
def test_a_pdf_shows_nothing_of_a_name_and_stays_searchable(page, matrix, monkeypatch):
    def letter(name, rest="Renée paid"):
        lines = [line(-100, 0, rest, 14), line(-22, 0, name, 14)]
        return pdf([f"{matrix} 300 400 cm\n", *lines], page=page)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", lambda *_: None)  # no label on the box
    written = masked("a.pdf", letter("Odo Varnick"))
    assert text_of("a.pdf", written.data) == "Renée paid [PER]"
    # Where the name was, there is one solid box, and all else is as it was.
    name, new = np.argwhere(ink(letter("Odo Varnick", ""))), ink(written.data)
    (top, left), (bottom, right) = name.min(0), name.max(0)
    box = new[top : bottom + 1, left : right + 1]
    assert box.all()
    rest = ink(letter(""))
    assert new[rest].mean() > 0.7 and new.sum() < rest.sum() + 2 * box.size


def test_a_name_is_masked_across_lines_and_inside_a_word():
    lines = ["The letter was then sent on to Marta Older-", "shaw (Varnick's friend) in May."]
    written = masked("a.pdf", pdf(column(72, lines)))
    words = text_of("a.pdf", written.data).split()
    assert " ".join(words) == "The letter was then sent on to [PER] ([PER]'s friend) in May."


def test_nothing_hidden_in_a_pdf_is_copied():
    content = [line(72, 700, "Ilsa paid"), line(72, 600, "Penhale"), "60 590 90 30 re f"]
    objects = [
        "<< /Author (Rufus Penhale) >>",
        "<< /Subtype /Text /Contents (Ask Penhale) /Rect [400 700 420 720] >>",
    ]
    written = masked(
        "a.pdf", pdf(content, objects=objects, page="/Annots [5 0 R]", trailer="/Info 4 0 R")
    )
    assert text_of("a.pdf", written.data) == "[PER] paid"
    with pdfium.PdfDocument(written.data) as new:
        assert new.get_metadata_value("Author") == ""
    assert written.unread == [
        "a.pdf, page 1: comments or field values that the page does not show, left out"
    ]


def test_a_scan_is_never_copied_through(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    written = masked("a.pdf", pdf(line(72, 700, "Ilsa"), SCAN))
    assert np.asarray(picture_of(written.data, 1)).mean() > 250
    assert re.match(r"a\.pdf, page 2: .*withheld", *written.unread)
    with pytest.raises(InputError, match=r"a\.pdf: no page has text.*\[ocr\]"):
        masked("a.pdf", pdf(SCAN))


def test_a_scan_is_masked_with_the_extra():
    pytest.importorskip("rapidocr")
    written = masked("a.pdf", scanned(pdf(line(20, 700, "We paid Odo Varnick in May", 24))))
    assert text_of("a.pdf", written.data) == "We paid [PER] in May"
    seen = text_of("a.pdf", scanned(written.data))
    assert re.fullmatch(r"We paid\W*PER\W*in May", seen)


def test_edits_to_another_text_are_refused():
    with pytest.raises(InputError, match="not the one that was tagged"):
        masked("a.html", "Dear Ilsa", read_as="Ilsa")
