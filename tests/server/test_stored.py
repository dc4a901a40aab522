"""A review of a stored case, over several sittings, and what `redact` then writes."""

import subprocess
from pathlib import Path

import httpx
import pytest

from tests.helpers import WIDENER, jsonl
from tests.server.reviewer import Review
from tests.server.servers import Knowing, reviewing
from widener import UsageError, WidenerWarning, redact_files
from widener.case.asking import tag_here
from widener.redaction.policy import Policy

CASE = Path("my.case")
PAGE = '<p>See <a href="https://example.org/claims/4471">roof 4471</a> of Corwin Ashgrove.</p>'


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch, file):
    monkeypatch.chdir(tmp_path)
    file("in/Roof 4471.txt", "Odo Varnick of Quorix saw Corwin Ashgrove in Paris on 1 May 1977.")
    file("in/old/Invoice 2025-03-12.html", PAGE)


def redacted(*inputs, output="out", **options):
    def runner(batches, _, progress, *, threshold):
        return tag_here(batches, Knowing(), progress, threshold=threshold)

    redact_files(*inputs, output=output, case=CASE, runner=runner, **options)
    files = filter(Path.is_file, Path(output).rglob("[!.]*"))
    return {path.relative_to(output).as_posix(): path.read_bytes() for path in files}


def test_all_comes_back_as_it_was_and_can_be_undone_in_a_later_sitting():
    with reviewing(CASE, "in") as client:
        review = Review(client)
        before = review.spans()
        review.decide("kept", "Corwin Ashgrove")
        review.take("choose", least=0.2, ticked={"DATE": False})
        review.take("join", place=review.place("Paris"), other=review.place("Quorix"))
        review.take("check", file=review.sheets()[0]["id"], checked=True)
        left = review.ask("view"), review.sheets()
    assert left[0]["files"][0] | {"doubts": 1, "checked": True} == left[0]["files"][0]
    with reviewing(CASE) as client:
        review = Review(client)
        assert (review.ask("view"), review.sheets()) == left
        said = [review.take("undo") for _ in range(5)]
        assert said[3:] == [
            "Undone: Kept “Corwin Ashgrove” visible, in 2 places",
            "There is nothing to undo",
        ]
        assert review.spans() == before


def test_redact_writes_what_the_page_shows(file):
    with reviewing(CASE, "in", policy=Policy(keep=["Paris"])) as client:
        review = Review(client)
        review.decide("kept", "Corwin Ashgrove")
        review.take("mask", phrase="4471", label="ID")
        review.take("choose", ticked={"DATE": False})
        review.add("dropped.txt", "Mr Varnick wrote.")
        shown, names = review.download(), [one["released"] for one in review.sheets()]
    assert names == ["Roof ID-1.txt", "Invoice 2025-03-12.html", "dropped.txt"]
    assert shown[names[0]] == b"[PER-1] of [ORG-1] saw Corwin Ashgrove in Paris on 1 May 1977."
    assert b"4471" not in shown["old/Invoice 2025-03-12.html"]
    assert redacted("in") == redacted(output="again") == shown
    with pytest.raises(UsageError, match="added to the case on its page"):
        redacted("in/Roof 4471.txt", output="one.txt")
    with pytest.warns(WidenerWarning, match="may differ from its page"):
        assert b"[LOC-1]" in redacted(policy="all")[names[0]]


def test_decisions_hold_when_only_the_text_is_written():
    with reviewing(CASE, "in/Roof 4471.txt") as client:
        Review(client).decide("kept", "Corwin Ashgrove")
    redacted(output="out.jsonl")
    assert "saw Corwin Ashgrove in [LOC-1]" in Path("out.jsonl").read_text()


def test_decisions_reach_a_later_file_and_a_changed_file_is_no_longer_checked(file):
    with reviewing(CASE, "in") as client:
        review = Review(client)
        review.decide("kept", "Corwin Ashgrove")
        review.take("mask", phrase="Zed Yarrow", label="PER")
        for sheet in review.sheets():
            review.take("check", file=sheet["id"], checked=True)
    file("more/b.txt", "Judge Ashgrove heard Mr Yarrow.")
    file("in/old/Invoice 2025-03-12.html", "<p>Paid.</p>")
    with reviewing(CASE, "more") as client:
        review = Review(client)
        assert review.download()["more/b.txt"] == b"Judge Ashgrove heard Mr [PER-2]."
        view = review.ask("view")
    assert [one["checked"] for one in view["files"]] == [True, False, False]
    assert view["lapsed"] == 1


def test_a_closed_file_is_left_out_with_a_warning_until_it_is_brought_back():
    with reviewing(CASE, "in") as client:
        review = Review(client)
        review.take("show", file=(id := review.sheets()[1]["id"]), shown=False)
    with pytest.warns(WidenerWarning, match="1 file that the review closed"):
        assert len(redacted("in")) == 1
    with reviewing(CASE) as client:
        Review(client).take("show", file=id, shown=True)
    assert len(redacted()) == 2


def test_numbers_that_went_out_with_a_key_outlast_the_review():
    redacted("in", key="key")
    with reviewing(CASE) as client:
        review = Review(client)
        review.decide("kept", "Odo Varnick")
        shown = review.download()
    assert shown["Roof 4471.txt"].startswith(b"Odo Varnick of [ORG-1] saw [PER-2]")
    assert redacted(key="key") == shown


def test_invented_names_are_the_same_on_the_page_and_in_the_copies():
    with reviewing(CASE, "in") as client:
        review = Review(client)
        review.take("choose", style="realistic")
        new = next(one["stand_in"] for one in review.spans() if one["text"] == "Odo Varnick")
        shown = review.download()
    assert shown["Roof 4471.txt"].startswith(f"{new} of ".encode()) and "[" not in new
    assert redacted() == shown


def test_a_name_on_disk_cannot_lead_out_of_the_zip(file):
    file("in/..\\..\\a.txt", "He paid.")
    with reviewing(CASE, "in/..\\..\\a.txt", "in/Roof 4471.txt") as client:
        assert next(iter(Review(client).download())) == ".._.._a.txt"


def test_the_command_gives_an_address_with_a_token_and_the_same_one_next_time(file):
    file("a.jsonl", jsonl({"text": "Odo paid.", "label": [[0, 3, "PER"]]}))
    addresses = []
    for inputs in (["a.jsonl"], []):
        arguments = [*WIDENER, "review", CASE, *inputs, "--no-browser"]
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
            try:
                addresses.append(process.stderr.readline().split()[-1])
                url, token = addresses[-1].split("#")
                with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                    assert client.post("/review/view", json={}).status_code == 401
                    client.headers["X-API-Key"] = token
                    assert [one["text"] for one in Review(client).spans()] == ["Odo"]
            finally:
                process.terminate()
        assert process.returncode == 0
    assert addresses[0] == addresses[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["review", "in"], "Name the case first"),
        (["review", "in/Roof 4471.txt"], "not a case"),
        (["review", "new.case", "missing"], "no such file"),
        (["redact"], "Give the files to mask"),
    ],
)
def test_a_wrong_command_gets_one_line(cli, arguments, message):
    result = cli(*arguments)
    assert result.status and message in result.err and result.err.count("\n") == 1
