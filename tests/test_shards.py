import subprocess
import time

import pytest

from tests.helpers import WIDENER, jsonl, parsed
from widener import read


def texts(n):
    return jsonl(*({"id": i, "text": f"Ilsa saw Odo {i} today. " * 8} for i in range(n)))


def test_a_killed_job_goes_on_and_gives_each_document_once(tiny, cli, file, tmp_path):
    corpus, folder = file("a.jsonl", texts(1000)), tmp_path / "out"
    command = ["tag", corpus, "-m", tiny("bert"), "--shards", folder, "--shard-size", "10"]
    with subprocess.Popen([*WIDENER, *command]) as process:
        while process.poll() is None and not (folder / "shard-000002.jsonl").exists():
            time.sleep(0.002)
        process.kill()
    done = {path: path.stat().st_ino for path in folder.glob("shard-*")}
    assert 3 <= len(done) < 100
    assert "has not finished" in cli("inspect", folder).err
    assert f"100 shards, of which {len(done)} were done" in cli(*command).err
    assert {path: path.stat().st_ino for path in done} == done
    assert (
        "".join(path.read_text() for path in sorted(folder.glob("*.jsonl")))
        == cli(*command[:4]).out
    )
    assert not list(folder.glob(".*.partial"))


def test_a_job_of_one_is_reported_in_the_singular(tiny, cli, file, tmp_path):
    command = ["tag", file("a.jsonl", texts(1)), "-m", tiny("bert"), "--shards", tmp_path / "out"]
    cli(*command)
    assert "1 document in 1 shard, of which 1 was done before." in cli(*command).err


def test_a_change_of_model_options_or_input_is_refused(tiny, cli, file, tmp_path):
    command = ["tag", file("a.jsonl", texts(3)), "--shards", tmp_path / "out", "-m"]
    assert (
        cli(*command, tiny("bert")).status
        == cli(*command, tiny("bert"), "--threads", 1).status
        == 0
    )
    assert "another model" in cli(*command, tiny("roberta")).err
    assert "another option decode" in cli(*command, tiny("bert"), "--decode", "argmax").err
    assert "another option rules" in cli(*command, tiny("bert"), "--patterns").err
    file("a.jsonl", texts(3).replace("Odo", "Oda"))
    assert "another input" in cli(*command, tiny("bert")).err


def test_bad_records_stop_the_job_unless_they_are_skipped(tiny, cli, file, tmp_path):
    corpus = file(
        "in/a.jsonl", texts(3).encode() + b'{"text": 5}\nM\x81ller\n{"id": 3, "text": "last"}\n'
    ).parent
    file("in/b.txt", b"\x81")
    command = ["tag", corpus, "-m", tiny("bert"), "--shards", tmp_path / "out", "--shard-size", 2]
    stopped = cli(*command)
    assert (stopped.status, "line 4" in stopped.err) == (1, True)
    for _ in range(2):
        assert "bad records skipped: 3" in cli(*command, "--on-error", "skip").err
    rejects = parsed((tmp_path / "out/rejects.jsonl").read_text())
    assert [reject["record"] for reject in rejects] == [{"text": 5}, "M\udc81ller", None]
    assert "line 5: byte 0x81" in rejects[1]["reason"]
    assert [document.id for document in read(tmp_path / "out")] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "options",
    [
        "--shards out --wrap corpus",
        "--shards out -o b.jsonl",
        "--ray",
        "--shards .",
        "- --shards out",
    ],
)
def test_bad_usage(cli, file, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    assert cli("tag", file("a.txt", "a"), *options.split()).status == 2


def test_a_list_of_terms_counts_by_its_content(tiny, cli, file, tmp_path):
    command = ["tag", file("a.jsonl", texts(1)), "-m", tiny("bert"), "--shards", tmp_path / "out"]
    assert cli(*command, "--terms", f"CLIENT={file('a.txt', 'Odo')}").status == 0
    assert '"CLIENT"' in (tmp_path / "out/shard-000000.jsonl").read_text()
    assert cli(*command, "--terms", f"CLIENT={file('b.txt', 'Odo')}").status == 0
    assert "option rules" in cli(*command, "--terms", f"CLIENT={file('a.txt', 'Ilsa')}").err


def test_a_damaged_document_is_named_and_the_others_are_tagged(tiny, cli, file, tmp_path):
    file("in/a.pdf", b"%PDF-1.4 and no more")
    folder = file("in/b.txt", "Ilsa").parent
    result = cli("tag", folder, "-m", tiny("bert"), "--shards", tmp_path / "out")
    assert (result.status, "a.pdf" in result.err) == (1, True)
    assert [document.text for document in read(tmp_path / "out")] == ["Ilsa"]


def test_a_link_to_itself_is_named_and_the_others_are_tagged(tiny, cli, file, tmp_path):
    file("in/a.jsonl", texts(3))
    (tmp_path / "in/loop.jsonl").symlink_to("loop.jsonl")
    options = "-m", tiny("bert"), "--on-error", "skip", "--shards", tmp_path / "out"
    assert "3 documents in 1 shard" in cli("tag", tmp_path / "in", *options).err
    assert "loop.jsonl" in (tmp_path / "out/rejects.jsonl").read_text()
