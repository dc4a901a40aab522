"""Tables are read by their columns."""

import json

import openpyxl
import pytest

import widener
from tests.redaction.listed import Listed
from widener import WidenerWarning
from widener.documents.office.number_formats import shown
from widener.redaction.finding.columns import by_heading


@pytest.fixture
def redacted(file, tmp_path):
    def run(name, content, people="Odo Varnick|Ilsa|Tomas", **options):
        out = tmp_path / f"masked-{name}"
        run.result = widener.redact_files(
            file(name, content), output=out, tagger=Listed(people), **options
        )
        return out.read_text()

    return run


@pytest.mark.parametrize(
    ("label", "headings"),
    [
        ("ID", "NHS number|accountNumber|staff_no|Passport no.|MRN|Case #|Patient ID|Plate|login"),
        ("PER", "Surname|first_name|lastName|Patient's name|Name of tenant|Next of kin"),
        ("PHONE", "Mobile|phone2|Phone (home)|TEL_WORK|Emergency contact number"),
        ("BIRTH", "DOB|D.O.B.|dateOfBirth|Birth year"),
        ("ADDRESS", "Address line 1|zip|Post Code|lat"),
        ("SECRET", "Password|api_key|PIN"),
        (None, "id|No.|Account status|Number of rooms|Line number|email_verified|Product name"),
        (None, "Page|Stage|Message|status code|Update|max_tokens"),
    ],
)
def test_a_heading_says_what_its_values_are(label, headings):
    assert {one: by_heading(one) for one in headings.split("|")} == dict.fromkeys(
        headings.split("|"), label
    )


def test_a_cell_that_cannot_be_what_its_column_is_stays(redacted):
    table = ",Phone,Surname\n1,4417,Church\n2,ask at the desk,n/a\n"
    assert redacted("t.csv", table) == table.replace("4417", "[PHONE]").replace("Church", "[PER]")


def test_where_most_cells_are_names_all_are(redacted):
    table = "Who,Note\nIlsa,Open\nTomas,Open\nPrecious,Ilsa\nunknown,Closed\n"
    assert (
        redacted("t.csv", table)
        == "Who,Note\n[PER],Open\n[PER],Open\n[PER],[PER]\nunknown,Closed\n"
    )
    assert redacted.result.columns == [("Who", "PER", "cells"), ("Note", None, None)]


def test_a_json_key_says_what_even_a_small_number_is(redacted):
    record = {"id": 7, "age": 34, "login": "sunny", "card": {"pin": 4471}, "total": 1.50}
    assert json.loads(redacted("t.json", json.dumps(record))) == record | {
        "age": "[AGE]",
        "login": "[ID]",
        "card": {"pin": "[SECRET]"},
    }


def test_a_user_overrules_a_column_and_their_terms_still_win(redacted):
    table = "Ward,Bed,Order no\nIlsa,4,A-77120\nTomas,5,A-77121\n"
    options = {"columns": {"ward": "keep", "BED": "ID", "order_no": "keep"}}
    assert redacted("t.csv", table, terms={"CLIENT": ["Tomas"]}, **options) == (
        "Ward,Bed,Order no\nIlsa,[ID],A-77120\n[CLIENT],[ID],A-77121\n"
    )


def test_a_column_that_no_table_has_is_pointed_out(redacted):
    with pytest.warns(WidenerWarning, match="no table has the column 'Wrad'"):
        redacted("t.csv", "Ward,Bed\nA,4\n", columns={"Wrad": "ID"})


def test_a_heading_is_no_name_but_a_first_row_of_names_is(redacted):
    table = "Tenancy,Note\nT-5582930,the tenancy ends\nT-5582931,\n"
    assert redacted("t.csv", table, "Tenancy$") == "Tenancy,Note\n[ID],the tenancy ends\n[ID],\n"
    assert redacted("u.csv", "Ilsa,a\nTomas,b\nOdo Varnick,c\n") == "[PER],a\n[PER],b\n[PER],c\n"


def test_a_kept_persons_row_keeps_their_own_values(redacted):
    table = "Name,Phone,Landlord phone\nOdo Varnick,4417,4418\nIlsa,4419,4420\n"
    assert redacted("t.csv", table, keep="Odo Varnick").splitlines()[1:] == [
        "Odo Varnick,4417,[PHONE]",
        "[PER],[PHONE],[PHONE]",
    ]


def test_the_command_says_what_it_took_each_column_for(cli, file, tiny, tmp_path):
    table = file("t.csv", "NHS number,Bed,Qty\n4505577104,4,2\n")
    result = cli("redact", table, "-o", tmp_path / "out", "--column", "Bed=ID", "-m", tiny("bert"))
    assert "as you gave them: 'Bed' ID." in result.err
    assert "known by their headings: 'NHS number' ID." in result.err
    assert "read cell by cell: 'Qty'." in result.err
    assert cli("redact", table, "--column", "Bed").status == 2


@pytest.mark.parametrize(
    ("number", "number_format", "text"),
    [
        (19099999, r"000\-00\-0000", "019-09-9999"),
        (2125550147, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-0147"),
        (5550147, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-0147"),
        (417, '"EMP-"00000', "EMP-00417"),
        (1531450, "[$€-407]#,##0.00_);[Red](#,##0.00)", "€1,531,450.00"),
        (536221478, ";;;", "536221478"),
        (1, "0%", "1"),
    ],
)
def test_a_number_is_read_as_excel_shows_it(number, number_format, text):
    assert shown(number, number_format) == text


def test_a_workbooks_numbers_are_masked_by_form_heading_and_list(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A", "zip", "B", "Turnover"])
    book.active.append([219099999, 90210, 4821, 1531450])
    book.active["A2"].number_format, book.active["D2"].number_format = "000-00-0000", "#,##0"
    book.save(source := tmp_path / "a.xlsx")
    out = tmp_path / "b.xlsx"
    result = widener.redact_files(source, output=out, tagger=Listed("Odo"), terms={"X": ["4821"]})
    assert list(openpyxl.load_workbook(out).active.values)[1] == (
        "[ID]",
        "[ADDRESS]",
        "[X]",
        1531450,
    )
    assert not result.doubts
