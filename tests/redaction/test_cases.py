"""The command, with the default model."""

import re
from pathlib import Path

import pytest

from tests.helpers import parsed

CASES = Path(__file__).parent / "cases"
IDENTIFYING = (
    "ilsa brenmark tomas odo varnick petra halvorix hope winter larkspur wendlebury wb4 7qt quarry "
    "stenholt st1 9zz march 1979 1965 1977 gb29 9268 de89 example 7946"
)


def test_the_letters_can_be_published_and_restored(cli, tmp_path):
    out, key = tmp_path / "out", tmp_path / "key.json"
    result = cli("redact", CASES / "letters", "-o", out, "--key", key, "--keep", "Corwin Ashgrove")
    assert result.status == 0
    assert re.search(r"Masked \d+ spans in 3 files: PER \d+, ", result.err)
    files = sorted(out.glob("*.txt"))
    assert [file.name for file in files][1:] == ["2_PER-2.txt", "3_court.txt"]
    first, second, third = letters = [file.read_text() for file in files]
    everything = " ".join([*letters, files[0].name]).lower()
    assert [word for word in IDENTIFYING.split() if word in everything] == []
    assert first.startswith("[PER-1]\n") and "Judge Corwin Ashgrove,\n\nI, [PER-1], born" in first
    assert "Dear Judge Ashgrove,\n\nMy client [PER-2] " in second
    assert "[PER-2] shall pay [PER-1] at" in third and third.endswith("Signed: [PER-2]\n")
    original = (CASES / "letters" / "3_court.txt").read_text()
    assert cli("restore", files[2], "--key", key).out == original


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("variants.txt", "", "[PER-1] signed. [PER-1] paid. [PER-1] agreed. [PER-1] left.\n"),
        ("known-name.txt", "", "The witness [PER-1] saw it. [PER-1] will attend.\n"),
        ("url.txt", "", "[PER-1] has a page at [URL-1] now.\n"),
        (
            "url.txt",
            "--labels PER",
            "[PER-1] has a page at https://quorix.example/staff/[PER-1] now.\n",
        ),
    ],
)
def test_a_text(cli, name, options, expected):
    assert cli("redact", CASES / name, "--numbered", *options.split()).out == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("overlap.jsonl", "[TITLE][PER] paid."), ("empty-label.jsonl", "[PER] wants a refund.")],
)
def test_a_record(cli, name, expected):
    assert [record["text"] for record in parsed(cli("redact", CASES / name).out)] == [expected]


def test_a_table(cli, tmp_path):
    assert cli("redact", CASES / "tickets.csv", "-o", tmp_path / "masked.csv").status == 0
    assert (tmp_path / "masked.csv").read_text() == (
        "id,text,label\n1,[PER] wants a refund.,billing\n2,[PER] cannot log in.,\n"
    )
