import csv
import re
from pathlib import Path

import pytest

from tests.helpers import parsed
from tests.paperwork import line, mail, mbox, pdf, workbook, xlsx
from widener import Policy, UsageError, WidenerError, WidenerWarning
from widener.case import store
from widener.case.decide import Decision, add_decision


def test_every_mask_and_omission_is_listed_without_a_name(run, file):
    file(
        "in/a.pdf", pdf(line(72, 700, "It was paid."), line(72, 700, "By Odo Varnick, 1 May 1977"))
    )
    attachments = {"Varnick.csv": b"n,who\n1,Ilsa Brenmark\n", "Odo Varnick.gif": b"GIF89a"}
    file("in/b.mbox", mbox(bytes(mail("None.")), bytes(mail("Hi.", attachments=attachments))))
    file("in/c.xlsx", xlsx(workbook(Brenmark=[["who"], ["Varnick"]])))
    file("in/Ilsa Brenmark.html", '<a href="/varnick">Us</a>')
    file("in/Odo Varnick.json", '{"Ilsa Brenmark": ')
    file("in/Zed Yarrow.gif", b"GIF89a")
    with pytest.warns(WidenerWarning):
        run(
            log="log.jsonl",
            key="k",
            policy=Policy(reasons={"PER": "s.40(2)"}),
            terms={"PER": ["Zed Yarrow"]},
        )
    log = Path("log.jsonl").read_text()
    assert not re.search("(?i)varnick|brenmark|odo|ilsa|1977|yarrow", log)
    rows = [tuple(value for value in row.values() if value) for row in parsed(log)]
    assert rows == [
        ("PER-2.html", "character 6", "PER", "[PER-1]", "mention", "s.40(2)"),
        ("PER-2.html", "file name", "PER", "[PER-2]", "mention", "s.40(2)"),
        ("PER-1.json", "the file cannot be masked, so it is left out"),
        ("a.pdf", 2, "character 18", "PER", "[PER-1]", "model", "s.40(2)"),
        ("a.pdf", 2, "character 27", "DATE", "[DATE-1]", "pattern"),
        ("b.mbox", "#2, character 22", "PER", "[PER-1]", "mention", "s.40(2)"),
        ("b.mbox", "#2, character 31", "PER", "[PER-1]", "model", "s.40(2)"),
        (
            "b.mbox",
            "#2/PER-1.csv, row 2, column 2, character 1",
            "PER",
            "[PER-2]",
            "model",
            "s.40(2)",
        ),
        ("b.mbox", "#2/PER-1.gif", "the attachment cannot be masked, so it is left out"),
        ("c.xlsx", "#PER-2, row 2, column 1, character 1", "PER", "[PER-1]", "mention", "s.40(2)"),
        ("c.xlsx", "character 1", "PER", "[PER-2]", "mention", "s.40(2)"),
        (
            "c.xlsx",
            "its properties, authors, dates of changes, caches and foreign markup, left out",
        ),
        ("PER-3.gif", "not a kind that can be masked, so it is left out"),
    ]


def test_what_a_stream_of_texts_lacks_is_listed(run, file):
    file("a.eml", bytes(mail("Hi.", attachments={"face.gif": b"GIF89a", "torn.pdf": b"%PDF-"})))
    with pytest.warns(WidenerWarning):
        assert not run("a.eml", output="b.jsonl", log="log.jsonl").complete
    assert [row["note"] for row in parsed(Path("log.jsonl").read_text())] == [
        "attachments passed over, as they are not text",
        "parts that cannot be read are left out",
    ]


def test_a_table_says_what_a_person_decided(run, file):
    file("=a.txt", "Odo Varnick left Velmora.")
    run("=a.txt", case="c")
    with store.opened(Path("c")) as case:
        add_decision(case, Decision("masked", "LOC", phrase="Velmora"))
    run("=a.txt", case="c", log="out/log.csv")
    assert list(csv.reader(Path("out/log.csv").read_text("utf-8-sig").splitlines())) == [
        ["file", "page", "place", "label", "stand_in", "found_by", "reason", "decided", "note"],
        ["'=a.txt", "", "character 1", "PER", "[PER]", "model", "", "", ""],
        ["'=a.txt", "", "character 12", "LOC", "[LOC]", "review", "", "yes", ""],
    ]


def test_a_log_has_a_known_format_and_replaces_no_input(run, file):
    table = file("a.csv", "who\nOdo Varnick\n")
    with pytest.raises(UsageError, match=r"\.csv or \.jsonl"):
        run(table, log="log.txt")
    with pytest.raises(WidenerError, match="also the input"):
        run(table, log=table)
    assert table.read_text() == "who\nOdo Varnick\n"
