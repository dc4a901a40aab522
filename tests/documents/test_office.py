import datetime

import pytest
from openpyxl.comments import Comment

from tests.paperwork import (
    docx,
    paragraph,
    read,
    run,
    text_of,
    unzipped,
    word_part,
    workbook,
    xlsx,
    zipped,
)
from widener.errors import InputError, WidenerWarning


def test_a_name_split_over_runs_is_one_name():
    body = paragraph("Odo Var", run("ni", "<w:b/>"), "<w:r><w:softHyphen/></w:r>", "ck")
    body += paragraph("Smith", "<w:r><w:noBreakHyphen/></w:r>", "Jones", "<w:r><w:tab/></w:r>", "x")
    assert text_of("a.docx", docx(body)) == "Odo Varnick\n\nSmith-Jones\tx"


def test_every_part_of_a_word_file_is_read():
    cells = "".join(f"<w:tc>{paragraph(name)}</w:tc>" for name in ("Ilsa", "Odo"))
    roots = {"header": "hdr", "footer": "ftr"} | {
        k: k for k in ("footnotes", "endnotes", "comments")
    }
    parts = {k: (f"{k}.xml", word_part(root, paragraph(k))) for k, root in reversed(roots.items())}
    text = text_of("a.docx", docx(f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>", parts))
    assert text.split("\n\n") == ["Ilsa", "Odo", *roots]


def test_a_text_box_is_read_once_and_splits_no_name():
    box = f"<w:txbxContent>{paragraph('Rufus Penhale')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = paragraph(
        "Odo ", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", "Varnick"
    )
    assert text_of("a.docx", docx(body)) == "Odo Varnick\n\nRufus Penhale"


def test_deleted_text_follows_its_paragraph():
    deleted = [f"<w:del>{run(text, tag='delText')}</w:del>" for text in ("Odo Var", "nick", "May")]
    body = paragraph("To ", *deleted[:2], f"<w:ins>{run('Ilsa')}</w:ins>", deleted[2], ".")
    assert text_of("a.docx", docx(body)) == "To Ilsa.\n\nOdo Varnick\n\nMay"


def test_an_embedded_object_is_counted():
    data = docx(paragraph("Ilsa"), {"oleObject": ("embeddings/a.bin", b"x")})
    with pytest.warns(WidenerWarning, match="embedded objects not read: 1"):
        read("a.docx", data)


def changed(data, part, content):
    return zipped(unzipped(data) | {part: content})


LETTER = docx(paragraph("Ilsa"))
BOOK = xlsx(workbook(Notes=[["text"], ["Ilsa"]]))
ENTITY = '<!DOCTYPE d [<!ENTITY e "Ilsa">]>' + word_part("document", paragraph("&e;"))


@pytest.mark.parametrize(
    ("name", "data", "problem"),
    [
        ("a.docx", b"", "damaged"),
        ("a.docx", LETTER[:200], "damaged"),
        ("a.docx", changed(LETTER, "word/document.xml", "<w:doc"), "damaged"),
        ("a.docx", changed(LETTER, "word/document.xml", ENTITY), "has a DTD"),
        ("a.docx", changed(LETTER, "word/document.xml", " " * 30_000_000), "unpacks to 30 MB"),
        ("a.docx", BOOK, "not a Word document"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512), "encrypted"),
        ("a.xlsx", changed(BOOK, "xl/worksheets/sheet1.xml", "<worksheet"), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(name, data, problem):
    with pytest.raises(InputError, match=f"^{name}: .*{problem}"):
        read(name, data)


def test_a_sheet_is_a_table_of_texts():
    rows = [
        ["id", "Text", "sent"],
        [7, "Ilsa paid.", datetime.date(2024, 3, 4)],
        [],
        [8, "Odo left."],
    ]
    documents = read("a.xlsx", xlsx(workbook(Notes=rows, Empty=[])))
    assert [(d.id, d.text, d.meta["sent"]) for d in documents] == [
        ("7", "Ilsa paid.", "2024-03-04"),
        ("8", "Odo left.", ""),
    ]


def test_a_sheet_with_no_text_column_is_read_whole_and_so_are_comments():
    book = workbook(Clients=[["Name", "Town"], ["Odo Varnick", "Leeds"]])
    book["Clients"]["A2"].comment = Comment("Ask Ilsa.", "Rufus")
    with pytest.warns(WidenerWarning, match="read whole"):
        documents = read("a.xlsx", xlsx(book))
    assert {d.id: d.text for d in documents} == {
        "a.xlsx#Clients": "Name\tTown\n\nOdo Varnick\tLeeds",
        "a.xlsx#notes": "Ask Ilsa.",
    }


def test_a_named_column_must_be_in_some_sheet():
    data = xlsx(workbook(Totals=[["Sum"], [3]], Clients=[["Name"], ["Odo"]]))
    with pytest.warns(WidenerWarning, match="passed over: 1 .first at a.xlsx#Totals"):
        assert text_of("a.xlsx", data, text_field="name") == "Odo"
    with pytest.raises(InputError, match=r"no column 'body' among \['Sum'\]"):
        read("a.xlsx", data, text_field="body")
