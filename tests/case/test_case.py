"""A stored case: going on, reading only what changed, and its decisions."""

import json
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.helpers import jsonl
from tests.paperwork import line, mail, mbox, pdf, workbook, xlsx
from widener import (
    InputError,
    Rules,
    UnreadWarning,
    UsageError,
    WidenerError,
    WidenerWarning,
    index,
)
from widener.case import read, store
from widener.case.decide import Decision, add_decision
from widener.files.options import ReadOptions
from widener.formats.corpus import Corpus
from widener.indexing import indexed_documents


@pytest.fixture
def letters(file):
    file("in/a.txt", "Odo Varnick met Ilsa Brenmark in Velmora.")
    file("in/b.txt", "Mr Varnick left Velmora on 1 May 1977.")


def decide(status, *texts, **more):
    with store.opened(Path("c")) as case:
        marks = ((one.id, mark) for one in case.passages() for mark in case.marks(one.id))
        places = [(id, mark.start, mark.end) for id, mark in marks if mark.text in texts]
        assert bool(places) == bool(texts)
        add_decision(case, Decision(status, places=places, **more))


def test_a_case_is_private_and_alone(run, letters, tmp_path):
    for _ in range(2):
        run(case="c")
        assert stat.S_IMODE(Path("c").stat().st_mode) == 0o600
        Path("c").chmod(0o644)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c", "in", "out"]
    with store.opened(Path("c")), pytest.raises(WidenerError, match="Another run has the case"):
        run(case="c")


def test_what_is_no_case_of_this_release_is_left_alone(run, letters, file):
    run(case="later")
    for name, statement in (("later", "PRAGMA user_version = 99"), ("other", "CREATE TABLE t (a)")):
        with closing(sqlite3.connect(name)) as database:
            database.execute(statement)
    file("letter", "Dear Ilsa, " * 100)
    for name, message in (("later", "Upgrade"), ("other", "not a case"), ("letter", "not a case")):
        before = Path(name).read_bytes()
        with pytest.raises(InputError, match=message):
            run(case=name)
        assert Path(name).read_bytes() == before


def test_the_case_never_goes_with_the_output_nor_in_with_the_input(run, letters, out):
    with pytest.raises(UsageError, match="cannot go with the output"):
        run(case="out/c")
    with pytest.raises(UsageError, match="a name of their own"):
        run(case="c", key="c")
    for _ in range(2):
        assert run(case="in/c.db", log="in/log.csv").complete
    assert out().keys() == {"a.txt", "b.txt"}


def test_only_what_was_added_or_changed_is_read(run, letters, file, model, out, monkeypatch):
    file("in/gone.txt", "Nothing.")
    run(case="c")
    opened, usual = [], read.kind_of
    monkeypatch.setattr(read, "kind_of", lambda source: opened.append(source.name) or usual(source))
    file("in/b.txt", "Mr Varnick stayed.")
    file("in/c.txt", "Brenmark too.")
    Path("in/gone.txt").unlink()
    os.utime("in/a.txt", (0, 0))
    run(case="c")
    assert opened == ["in/b.txt", "in/c.txt"]
    assert model.asked == ["Mr Varnick stayed.", "Brenmark too."]
    run(output="fresh")
    assert out() == out("fresh")


def test_another_policy_or_rule_tags_nothing_again(run, letters, model, out):
    run(case="c")
    run(case="c", labels=["PER", "TOWN"], keep="Ilsa Brenmark", terms={"TOWN": ["Velmora"]})
    assert model.asked == []
    assert out() == {
        "a.txt": b"[PER] met Ilsa Brenmark in [TOWN].",
        "b.txt": b"Mr [PER] left [TOWN] on 1 May 1977.",
    }
    run(case="c", threshold=0.3)
    assert len(model.asked) == 2


def test_a_case_moves_with_its_files(run, letters, model, tmp_path, out):
    run(case="c")
    decide("kept", "Ilsa Brenmark")
    Path("moved").mkdir()
    for name in ("in", "c"):
        shutil.move(name, "moved")
    run("moved/in", case="moved/c")
    assert (model.asked, out()["a.txt"]) == ([], b"[PER] met Ilsa Brenmark in Velmora.")


def test_a_repeated_run_says_the_same_and_writes_nothing(run, file):
    file("in/a.eml", bytes(mail("Odo Varnick. Winter", attachments={"a.pdf": b"torn"})))
    file("in/b.txt", "Café of Odo Varnick".encode("cp1252"))
    results, stamps = [], []
    for _ in range(2):
        with pytest.warns(WidenerWarning, match="read as Windows-1252") as warnings:
            results.append(run(case="c", key="k"))
        assert len(warnings) == 1
        stamps.append([path.stat().st_mtime_ns for path in results[-1].written])
    assert results[0] == results[1] and results[0].unread and stamps[0] == stamps[1]


def test_decisions_are_applied_and_reach_later_files(run, letters, file, out):
    run(case="c", key="k")
    decide("kept", "Ilsa Brenmark", onward=0)
    decide("masked", phrase="Velmora", label="LOC")
    file("in/velmora.txt", "Ms Brenmark saw VELMORA.")
    run(case="c", key="k")
    assert out() == {
        "a.txt": b"[PER-1] met Ilsa Brenmark in [LOC-1].",
        "b.txt": b"Mr [PER-1] left [LOC-1] on [DATE-1].",
        "LOC-1.txt": b"Ms Brenmark saw [LOC-1].",
    }


def test_a_decision_on_a_text_that_changed_lapses_aloud(run, file, out):
    file("in/a.csv", "who\nOdo Varnick\nIlsa Brenmark\n")
    run(case="c")
    decide("kept", "Odo Varnick")
    decide("kept", "Ilsa Brenmark")
    file("in/a.csv", "who\nOdo Varnick\nIlsa Brenmark Jr\n")
    with pytest.warns(WidenerWarning, match="1 decision in the case cannot be applied"):
        run(case="c")
    assert out() == {"a.csv": b"who\nOdo Varnick\n[PER] Jr\n"}


def test_an_added_name_takes_the_number_of_its_surname(run, file, out):
    file("in/a.txt", "Zed Yarrow wrote. Ask Yarrow, or Odo Varnick.")
    run(case="c", numbered=True)
    decide("masked", selection=(1, 22, 28), label="PER")
    decide("masked", phrase="Zed Yarrow", label="PER")
    run(case="c", numbered=True)
    assert out() == {"a.txt": b"[PER-1] wrote. Ask [PER-1], or [PER-2]."}


def test_the_index_shares_a_case_and_follows_its_decisions(run, letters, file, model):
    file("in/c.csv", "who,to\nOdo Varnick,Ilsa Brenmark\n")
    run(case="c")
    decide("removed", "Ilsa Brenmark")
    decide("masked", phrase="Velmora", label="LOC")
    model.asked.clear()
    documents = indexed_documents(Corpus(["in"], ReadOptions()), model, Rules(), Path("c"))
    names = [(one.name, [m.id for m in one.mentions]) for one in index(documents).names]
    assert names == [
        ("Odo Varnick", ["in/a.txt", "in/b.txt", "in/c.csv#2"]),
        ("Velmora", ["in/a.txt", "in/b.txt"]),
    ]
    assert model.asked == []


def test_cells_know_their_columns(run, file):
    file("in/a.csv", "Tenants,,\nname,town,town\nOdo Varnick,Leeds,York\nAda,Hull,Ely\n")
    file("in/b.json", '[{"to": {"name": "Ada"}, "name": ["Odo", "Tea"]}, {"name": "Ilsa"}]')
    file("in/c.xlsx", xlsx(workbook(One=[["name"], ["Ada"]], Two=[["name"], ["Zed"]])))
    run(case="c")
    with store.opened(Path("c")) as case:
        columns = {
            tuple(column): [cell.text for cell in case.passages("col = ? AND role = 'cell'", id)]
            for id, *column in case.run("SELECT id, sheet, number, heading FROM columns")
        }
    assert columns == {
        ("in/a.csv", 1, "name"): ["Odo Varnick", "Ada"],
        ("in/a.csv", 2, "town"): ["Leeds", "Hull"],
        ("in/a.csv", 3, "town"): ["York", "Ely"],
        ("in/b.json", 1, "name"): ["Ada"],
        ("in/b.json", 2, "name"): ["Odo", "Tea", "Ilsa"],
        ("in/c.xlsx#One", 1, "name"): ["Ada"],
        ("in/c.xlsx#Two", 1, "name"): ["Zed"],
    }


def test_a_field_of_any_name_is_searched(run, file):
    file("a.jsonl", jsonl({"text": "Paid.", "field": "Odo Varnick", "heading": "Ilsa Brenmark"}))
    run("a.jsonl", output="b.json")
    assert json.loads(Path("b.json").read_text())[0]["meta"] == {
        "field": "[PER]",
        "heading": "[PER]",
    }


def test_half_a_character_stays_as_it_was(run, file, out):
    file("in/a.json", '{"\\ud83d": "Odo Varnick \\ud83d"}')
    run(case="c")
    assert out() == {"a.json": b'{"\\ud83d": "[PER] \\ud83d"}'}


def test_redact_keeps_the_limits_of_tag(run, file, out):
    message = mail("Odo Varnick")
    for _ in range(12):
        message = mail("See below.", attachments={"old": message})
    file("in/a.eml", bytes(message))
    file("in/b.csv", "text" + ",a" * 2_100_000 + "\nOdo Varnick\n")
    with pytest.warns(UnreadWarning, match="the header is longer than the limit"):
        result = run()
    assert "attached deeper than the limit of 10" in result.unread[0]
    assert out().keys() == {"a.eml"} and out()["a.eml"].count(b"See below") == 11


def test_progress_covers_every_step(run, letters):
    shown = []
    run(keep="Odo Varnick", progress=lambda *state: shown.append(state))
    steps = ["Reading", "Finding", "Resolving", "Deciding", "Writing"]
    assert list(dict.fromkeys(step for step, _, _ in shown)) == steps
    assert all(0 <= done <= total for _, done, total in shown)


KILLED = """
import os, signal, sys
from tests.redaction.listed import Listed
from widener import redact_files
from widener.case import store

store._SECONDS_UNSAVED = 0
calls = iter(range(int(sys.argv[2]), -1, -1))

def progress(step, done, total):
    if step == sys.argv[1] and not next(calls):
        os.kill(os.getpid(), signal.SIGKILL)

model = Listed("Odo Varnick", "Ilsa Brenmark")
redact_files("in", output="out", case="c", key="k", tagger=model, progress=progress)
"""


def test_a_run_that_is_killed_in_every_step_ends_with_the_same_bytes(
    run, file, model, out, request
):
    file("in/a.pdf", pdf(line(72, 700, "Odo Varnick paid.")))
    file("in/b.mbox", mbox(*(bytes(mail("Ilsa Brenmark", f"<p>Odo {i}</p>")) for i in range(3))))
    file("in/c.txt", "Varnick " * 4000)
    file("in/d/Odo Varnick.txt", "Ask Brenmark.")
    run(output="whole", key="whole.key")
    paths = os.pathsep.join([str(request.config.rootpath), *sys.path])
    for step, after in (("Reading", 4), ("Resolving", 12), ("Writing", 3), ("Writing", 9)):
        command = [sys.executable, "-c", KILLED, step, str(after)]
        killed = subprocess.run(command, env=os.environ | {"PYTHONPATH": paths})
        assert killed.returncode == -signal.SIGKILL
        assert not any(b"Varnick" in data for data in out().values())
    run(case="c", key="k")
    assert model.asked == []
    assert (out(), Path("k").read_text()) == (out("whole"), Path("whole.key").read_text())


def test_what_the_model_has_read_outlasts_its_failure(run, file, model, monkeypatch):
    for name in "abc":
        file(f"in/{name}.txt", f"{name} " * 20_000)

    def failing(batches, *_, **__):
        number, documents = next(batches)
        yield number, list(model.tag_many(documents))
        raise KeyboardInterrupt

    monkeypatch.setattr(store, "_SECONDS_UNSAVED", 0)
    with pytest.raises(KeyboardInterrupt):
        run(case="c", runner=failing)
    run(case="c")
    assert [text[0] for text in model.asked] == ["b", "c"]
