"""The output folder holds this run's result, and what was not widener's."""

import os
from pathlib import Path

import pytest

from tests.helpers import jsonl
from tests.paperwork import mail
from widener import UnreadWarning, WidenerError, WidenerWarning
from widener.case.copies.folder import RECORD, claimed

ANNOTATED = jsonl({"text": "Odo left.", "label": [[0, 3, "PER"]]})  # which needs no model


def test_a_stricter_run_leaves_nothing_of_a_looser_one(run, file, out, tmp_path):
    file("in/Odo Varnick/Odo Varnick letter.txt", "Odo Varnick wrote.")
    run(labels=["EMAIL"], log="out/log.csv")
    result = run()
    assert out() == {"PER/PER letter.txt": b"[PER] wrote."}
    assert sorted(path.name for path in Path("out").iterdir()) == [RECORD, "PER"]
    assert [path.name for path in result.removed] == ["Odo Varnick letter.txt", "log.csv"]
    assert "Varnick" not in Path("out", RECORD).read_text()


def test_a_file_that_now_fails_leaves_no_earlier_copy(run, file, out):
    file("in/a.json", '["Odo Varnick"]')
    file("in/b.txt", "")
    run(labels=["EMAIL"])
    file("in/a.json", '["Odo Varnick"')
    with pytest.warns(UnreadWarning):
        run()
    assert out().keys() == {"b.txt"}


def test_files_of_others_and_edited_copies_stay(run, file, out, tmp_path):
    file("in/a.txt", "Odo Varnick")
    file("in/b.txt", "Ilsa Brenmark")
    file("in/c/d.txt", "")
    file("out/a.txt", "mine")
    (tmp_path / "elsewhere").mkdir()
    Path("out/c").symlink_to(tmp_path / "elsewhere")
    with pytest.warns(WidenerWarning, match=r"2 files that widener did not write.*first a\.txt"):
        run()
    file("out/b.txt", "edited")
    with pytest.warns(WidenerWarning, match="3 files"):
        run()
    assert out() == {
        "a.txt": b"mine",
        "a_2.txt": b"[PER]",
        "b.txt": b"edited",
        "b_2.txt": b"[PER]",
        "c_2/d.txt": b"",
    }
    assert not any((tmp_path / "elsewhere").iterdir())


def test_one_run_at_a_time_has_the_folder(run, file, model):
    file("in/a.txt", "Odo Varnick")
    with claimed(Path("out")), pytest.raises(WidenerError, match="Another run is writing"):
        run()
    assert model.asked == []


@pytest.mark.parametrize("option", ["output", "log", "key", "case"])
@pytest.mark.parametrize(
    "name", ["missing/a.jsonl", "loop.jsonl", "/proc/a.jsonl", "x" * 300 + ".jsonl"]
)
def test_what_cannot_be_written_is_noticed_before_the_work(run, file, model, option, name):
    file("in/a.txt", "Odo Varnick")
    Path("loop.jsonl").symlink_to("loop.jsonl")
    with pytest.raises(WidenerError, match=r"does not exist|cannot be written"):
        run(**{option: name})
    assert model.asked == []


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("photo.png", lambda path: path.write_bytes(b"\x89PNG")),
        ("loop.txt", lambda path: path.symlink_to(path.name)),
        ("torn.pdf", lambda path: path.write_bytes(b"%PDF-")),
    ],
)
def test_an_input_that_is_left_out_makes_the_status_1(cli, file, out, name, make):
    file("in/a.jsonl", ANNOTATED)
    assert cli("redact", "in", "-o", "out").status == 0
    make(Path("in", name))
    result = cli("redact", "in", "-o", "out")
    assert (result.status, out().keys()) == (1, {"a.jsonl"})
    assert name in result.err


def test_an_attachment_that_is_left_out_makes_the_run_incomplete(run, file):
    file("in/a.eml", bytes(mail("See this.", attachments={"face.png": b"\x89PNG"})))
    assert not run().complete


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_full_disk_gives_a_message(cli, file):
    Path("full.jsonl").symlink_to("/dev/full")
    result = cli("redact", file("a.jsonl", ANNOTATED), "-o", "full.jsonl")
    assert result.status == 1 and "No space left" in result.err
