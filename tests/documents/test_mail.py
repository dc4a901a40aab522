import pytest

from tests.paperwork import docx, line, mail, mbox, paragraph, pdf, read, text_of
from widener.errors import InputError, WidenerWarning

QUOTED = """From: Ilsa Brenmark <ilsa@quorix.example>
To: =?utf-8?q?J=C3=B6rg_M=C3=A4lzner?= <jm@quorix.example>,
 Renée Dalquist
Content-Type: text/plain; charset="iso-8859-1"
Content-Transfer-Encoding: quoted-printable

Ask Petra Ha=
lvorix and Ren=E9e.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_headers_and_body_are_decoded(line_end):
    assert text_of("a.eml", QUOTED.replace("\n", line_end)) == (
        "From: Ilsa Brenmark <ilsa@quorix.example>\n\n"
        "To: Jörg Mälzner <jm@quorix.example>, Renée Dalquist\n\n"
        "Ask Petra Halvorix and Renée.\n"
    )


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Content-Transfer-Encoding: base64", "T2RvIFZhcm5pY2s="),
        ("Content-Transfer-Encoding: Quoted-Printable ", "Odo Var= \nnick"),
        ("Content-Type: text/html", "<p>Odo <b>Varnick</b>"),
        ("Content-Type: text/plain; format=flowed", "Odo \nVarnick"),
        ("Content-Type: text/plain; charset=unknown-8bit", "Odo Varnick"),
    ],
)
def test_kinds_of_body(headers, body):
    assert text_of("a.eml", f"{headers}\n\n{body}") == "Odo Varnick"


def test_a_body_in_two_forms_is_read_once_unless_they_differ():
    assert text_of("a.eml", bytes(mail("Odo paid.", "<p>Odo paid.</p>"))).count("Odo") == 1
    assert text_of("a.eml", bytes(mail("Ask Ilsa.", "<p>Odo paid.</p>"))).endswith("\nOdo paid.")


def test_attachments_are_documents_and_a_bad_one_stops_nothing():
    attachments = {
        "bad.pdf": b"%PDF-",
        "../letter.docx": docx(paragraph("Ilsa")),
        "logo.png": b"\x89PNG",
        "earlier": mail("Rufus", attachments={"scan.pdf": pdf(line(72, 700, "Renée"))}),
    }
    with pytest.warns(WidenerWarning) as caught:
        documents = read("a.eml", bytes(mail("Odo", attachments=attachments)))
    assert {d.id: d.text.split()[-1] for d in documents} == {
        "a.eml": "Odo",
        "a.eml/letter.docx": "Ilsa",
        "a.eml/earlier.eml": "Rufus",
        "a.eml/earlier.eml/scan.pdf": "Renée",
    }
    bad, picture = (str(warning.message) for warning in caught)
    assert "a.eml/bad.pdf: the file is damaged" in bad
    assert "a.eml/logo.png" in picture


def test_a_mailbox_gives_each_message():
    locked = b"Content-Type: application/pkcs7-mime\n\nx\n"
    data = mbox(b"Subject: A\n\n>From Odo.\nFrom Ilsa too.\n", locked, b"Subject: C\n\nRufus\n")
    with pytest.warns(WidenerWarning, match="Inbox#2: the message is encrypted"):
        documents = read("Inbox", data)
    assert {d.id: d.text.strip() for d in documents} == {
        "Inbox#1": "Subject: A\n\nFrom Odo.\nFrom Ilsa too.",
        "Inbox#3": "Subject: C\n\nRufus",
    }


@pytest.mark.parametrize("depth", [100, 3000])
def test_endless_nesting_is_refused(depth):
    with pytest.raises(InputError, match=r"a\.eml: parts nested over 40 deep"):
        read("a.eml", "Content-Type: message/rfc822\n\n" * depth + "Subject: A\n\nOdo")


def test_what_is_misread_or_is_no_mail_is_said_to_be():
    with pytest.warns(WidenerWarning, match="did not decode"):
        read("a.eml", "Subject: A\n\nRenée".encode("cp1252"), encoding="utf-8")
    for name in ("a.eml", "a.mbox"):
        with pytest.raises(InputError, match="format='text'"):
            read(name, "Dear Odo,")
    assert text_of("a.eml", QUOTED, format="text") == QUOTED
