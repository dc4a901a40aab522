import hashlib
import json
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
        "in/a.jsonl", texts(3).encode() + b'{"text": 5}\nM\xfcller\n{"id": 3, "text": "last"}\n'
    ).parent
    file("in/b.txt", b"\xff")
    command = ["tag", corpus, "-m", tiny("bert"), "--shards", tmp_path / "out", "--shard-size", 2]
    stopped = cli(*command)
    assert (stopped.status, "line 4" in stopped.err) == (1, True)
    for _ in range(2):
        assert "bad records skipped: 3" in cli(*command, "--on-error", "skip").err
    rejects = parsed((tmp_path / "out/rejects.jsonl").read_text())
    assert [reject["record"] for reject in rejects] == [{"text": 5}, "M\udcfcller", None]
    assert "line 5: byte 0xFC" in rejects[1]["reason"]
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


def first_release_job(model, inputs):
    """The job's file as the first release wrote it, for shards of one document."""

    def digest(files):
        each = (hashlib.sha256(path.read_bytes()).digest() for path in files)
        return hashlib.sha256(b"".join(each)).hexdigest()

    unset = "precision window votes position wrap vote_weights decode mention_vote format"
    unset += " word_column tag_column tag_names text_field"
    options = dict.fromkeys(unset.split()) | {"method": "auto", "language": "en", "lines": "prose"}
    options |= {"encoding": "utf-8-sig", "offsets": "auto", "to": "jsonl", "scheme": "iob2"}
    names = hashlib.sha256(json.dumps([str(path) for path in inputs]).encode()).hexdigest()
    job = {
        "format": 1,
        "finished": False,
        "model": digest([model / "model.safetensors", *sorted(model.glob("*.json"))]),
        "input": [names, digest(inputs)],
        "options": options | {"shard_size": 1},
    }
    return json.dumps(job)


def test_a_job_of_the_first_release_goes_on_as_it_began(tiny, cli, file, tmp_path, monkeypatch):
    monkeypatch.setattr("widener.shards.EARLIER_DEFAULT", str(tiny("bert")))
    inputs = [file("in/a.txt", "Ilsa"), file("in/c.html", "<p>we saw Odo</p>")]
    file("in/b.pdf", "passed over then")
    file("out/.widener-job.json", first_release_job(tiny("bert"), inputs))
    file("out/shard-000000.jsonl", jsonl({"format": 1, "text": "Ilsa", "entities": []}))
    command = ["tag", tmp_path / "in", "--shards", tmp_path / "out", "--shard-size", 1]
    for _ in range(2):
        assert "2 shards, of which 1 was done" in cli(*command).err
        last = tmp_path / "out/shard-000001.jsonl"
        assert last.read_text() == cli("tag", inputs[1], "--from", "text", "-m", tiny("bert")).out
        last.unlink()
    file("out/shard-000000.jsonl", jsonl({"text": "Il"}, {"text": "sa"}))
    assert "found other documents" in cli(*command).err
