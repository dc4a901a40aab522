"""Outlook, PowerPoint, archives, transcripts, pictures and what LibreOffice converts."""

import email
import email.policy
import http.server
import io
import threading

import pptx
import pytest

from tests.paperwork import (
    docx,
    mail,
    outlook,
    paragraph,
    photograph,
    read,
    text_of,
    unzipped,
    zipped,
)
from tests.redaction.listed import Listed
from widener import redact_files
from widener.documents.office import converted
from widener.documents.pages import ocr
from widener.errors import InputError, UsageError, WidenerWarning

MESSAGE = outlook(
    {0x37: "Lease", 0x1000: "Odo Varnick signed.", 0x0C1A: "Renée", 0x5D01: "r@a.example"},
    {"Hale, Tom": "t@a.example", "Ilsa": "i@a.example"},
    {"a.docx": docx(paragraph("For Odo Varnick")), "Earlier": {0x37: "Old", 0x1000: "Varnick?"}},
)


def test_an_outlook_message_comes_back_as_mail_with_its_attachments(redact):
    assert read("a.msg", MESSAGE)[0].text.split("\n\n")[:3] == [
        'From: "Renée" <r@a.example>',
        'To: "Hale, Tom" <t@a.example>',
        'Cc: "Ilsa" <i@a.example>',
    ]
    copy = redact("a.msg", MESSAGE)
    assert {
        one.id: one.text.strip().split("\n")[-1] for one in read(copy.path.name, copy.data)
    } == {
        "a.eml": "[PER] signed.",
        "a.eml/a.docx": "For [PER]",
        "a.eml/Earlier.eml": "[PER]?",
    }


def test_a_converted_file_is_named_for_what_it_becomes(file, tmp_path):
    path, tagger = file("a.msg", MESSAGE), Listed("Odo Varnick")
    assert redact_files(path, output=tmp_path / "b.eml", tagger=tagger).complete
    with pytest.raises(UsageError, match="cannot become"):
        redact_files(path, output=tmp_path / "b.msg", tagger=tagger)


def test_a_picture_in_a_message_leaves_a_marked_space(redact):
    letter = mail("Hi", '<p>Hi<img src="cid:face">')
    letter.get_payload()[1].add_related(photograph("A"), "image", "jpeg", cid="<face>")
    copy = redact("a.eml", bytes(letter))
    *_, related, page, picture = email.message_from_bytes(
        copy.data, policy=email.policy.default
    ).walk()
    assert copy.unread == ["a picture, removed"] and related.get_content_subtype() == "related"
    assert f'src="cid:{picture["Content-ID"][1:-1]}"' in page.get_content()


def test_each_slide_is_a_page_with_its_notes():
    deck = pptx.Presentation()
    for title in ("First", "Second"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = title, f"{title} note"
    deck.slide_master.placeholders[3].text = "Quorix Ltd"  # the footer
    deck.save(out := io.BytesIO())
    (document,) = read("a.pptx", out.getvalue())
    slides = [document.text[start:end] for start, end in document.pages]
    assert slides == ["First\n\nFirst note", "Second\n\nSecond note"]
    assert document.text.endswith("note\n\nQuorix Ltd")


def test_an_archive_comes_back_as_an_archive_of_masked_files(redact):
    members = {
        "../Odo Varnick/a.txt": "Varnick",
        "b.msg": MESSAGE,
        "c.exe": "MZ",
        "__MACOSX/._a": "",
    }
    copy = redact("a.zip", zipped(members))
    files = unzipped(copy.data)
    assert (list(files), files["PER/a.txt"]) == (["PER/a.txt", "b.eml"], b"[PER]")
    assert len(copy.unread) == 1 and ".exe" in copy.unread[0]


@pytest.mark.parametrize(
    ("name", "make", "problem"),
    [
        ("a.zip", lambda: zipped({"a.txt": " " * 30_000_000}), "unpacks to 30 MB"),
        ("a.zip", lambda: zipped(dict.fromkeys(map(str, range(10_001)), "")), "over 10,000 files"),
        ("a.zip", lambda: b"PK", "damaged"),
        ("a.msg", lambda: MESSAGE[:5000], "damaged"),
        ("a.pptx", lambda: docx(""), "not a PowerPoint"),
        ("a.srt", lambda: b"Dear Odo", "no timings"),
        ("a.doc", lambda: b"<html>", "not what its extension says"),
    ],
)
def test_a_bad_file_is_named(name, make, problem):
    with pytest.raises(InputError, match=f"^{name}: .*{problem}"):
        read(name, make())


def test_archives_are_opened_two_deep():
    inner = zipped({"b.txt": "Odo", "c.zip": zipped({"d.txt": "Ilsa"})})
    with pytest.warns(WidenerWarning, match="nested over 2 deep"):
        assert text_of("a.zip", zipped({"b.zip": inner})) == "Odo"


def test_a_transcript_keeps_its_timings_and_a_name_may_run_over_cues(redact):
    vtt = (
        "WEBVTT\n\n00:01.000 --> 00:02.000 align:left\n<v Odo Varnick>R&amp;D, for <i>Odo</i>\n\n"
        "00:02.000 --> 00:03.000\nVarnick only.\n"
    )
    assert redact("a.vtt", vtt).data.decode() == (
        "WEBVTT\n\n1\n00:01.000 --> 00:02.000 align:left\n<v [PER]>R&amp;D, for <i>[PER]</i>\n\n"
        "2\n00:02.000 --> 00:03.000\n only.\n\n"
    )
    srt = "1\r\n00:00:01,000 --> 00:00:02,000\r\nAsk Odo\r\nVarnick\r\n"
    assert redact("a.srt", srt).data == b"1\n00:00:01,000 --> 00:00:02,000\nAsk [PER]\n\n"


def test_a_kind_that_needs_something_says_what_to_install(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    monkeypatch.setattr(converted, "program", lambda: None)
    with pytest.raises(InputError, match=r"a\.jpg: .*pip install .widener\[ocr\]"):
        read("a.jpg", photograph("A"))
    with pytest.raises(InputError, match=r"a\.rtf: reading it needs LibreOffice"):
        read("a.rtf", r"{\rtf1 Odo}")


def opendocument(kind, body):
    names = {
        "office": "office",
        "text": "text",
        "draw": "drawing",
        "table": "table",
        "svg": "svg-compatible",
    }
    spaces = " ".join(
        f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in names.items()
    )
    media = f"application/vnd.oasis.opendocument.{kind}"
    entry = '<m:file-entry m:full-path="{}" m:media-type="{}"/>'.format
    return zipped(
        {
            "mimetype": media,
            "META-INF/manifest.xml": "<m:manifest "
            'xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
            f"{entry('/', media)}{entry('content.xml', 'text/xml')}</m:manifest>",
            "content.xml": f'<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink">'
            f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        }
    )


SAID = "<text:p>Odo Varnick paid</text:p>"


@pytest.mark.parametrize(
    ("name", "kind", "body", "becomes"),
    [
        (
            "a.ods",
            "spreadsheet",
            f"<table:table><table:table-row><table:table-cell>{SAID}</table:table-cell>"
            "</table:table-row></table:table>",
            "a.xlsx",
        ),
        (
            "a.odp",
            "presentation",
            f"<draw:page><draw:frame><draw:text-box>{SAID}</draw:text-box></draw:frame></draw:page>",
            "a.pptx",
        ),
    ],
    ids=["ods", "odp"],
)
def test_opendocument_comes_back_as_office(redact, libreoffice, name, kind, body, becomes):
    copy = redact(name, opendocument(kind, body))
    parts = b"".join(unzipped(copy.data).values())
    assert copy.path.name == becomes and b"[PER] paid" in parts and b"Varnick" not in parts


def test_libreoffice_fetches_nothing_that_a_file_links_to(libreoffice, file):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def handle(self):
            asked.append(self.rfile.readline())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        sections = "".join(
            f'<text:section text:name="{i}">'
            f'<text:section-source xlink:href="{link}"/></text:section>'
            for i, link in enumerate([f"{site}/a.odt", file("near.txt", "Ilsa").as_uri()])
        )
        picture = (
            f'<text:p><draw:frame><draw:image xlink:href="{site}/a.png"/></draw:frame></text:p>'
        )
        text = text_of("a.odt", opendocument("text", SAID + picture + sections))
        server.shutdown()
    assert (text, asked) == ("Odo Varnick paid", [])
