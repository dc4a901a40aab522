import os
import subprocess
import sys
from pathlib import Path

from widener import Document, write
from widener.files.atomic import text_output

KILLED = """
import os, pathlib, sys
from widener.files.atomic import text_output
with text_output(pathlib.Path(sys.argv[1])) as file:
    file.write("secret")
    file.flush()
    os._exit(9)
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_what_a_kill_leaves_is_private_and_is_cleared_by_the_next_run(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "a.jsonl"], check=False)
    (left,) = tmp_path.iterdir()
    assert (left.name.endswith(".partial"), left.stat().st_mode & 0o077) == (True, 0)
    write([Document("a")], tmp_path / "b.jsonl")
    assert names(tmp_path) == ["b.jsonl"]


def test_a_running_writer_is_left_alone(tmp_path):
    with text_output(tmp_path / "a.txt") as file:
        write([Document("a")], tmp_path / "b.jsonl")
        file.write("whole")
    assert (names(tmp_path), (tmp_path / "a.txt").read_text()) == (["a.txt", "b.jsonl"], "whole")


def test_an_earlier_releases_leftover_is_cleared_once_it_is_old(file, tmp_path):
    os.utime(file(".widener-old.partial", "a"), (0, 0))
    file(".widener-new.partial", "a")
    write([Document("a")], tmp_path / "b.jsonl")
    assert names(tmp_path) == [".widener-new.partial", "b.jsonl"]


def test_output_gets_the_usual_permissions_or_those_it_had(file, tmp_path):
    usual = file("plain", "").stat().st_mode
    file("kept.jsonl", "").chmod(0o600)
    for name in ("new.jsonl", "kept.jsonl"):
        write([Document("a")], tmp_path / name)
    assert (tmp_path / "new.jsonl").stat().st_mode == usual
    assert (tmp_path / "kept.jsonl").stat().st_mode & 0o777 == 0o600


def test_an_empty_folder_is_replaced_without_renaming_onto_it(tmp_path, monkeypatch):
    def as_on_windows(path, target):
        if target.is_dir():
            raise PermissionError(13, "Access is denied")
        path.rename(target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    (tmp_path / "brat").mkdir()
    write([Document("a", "x", ())], tmp_path / "brat", format="brat")
    assert names(tmp_path / "brat") == ["x.ann", "x.txt"]
