"""What earlier releases stored still opens."""

import hashlib
import json

import pytest
import torch

from tests.helpers import jsonl
from tests.training.corpus import riddles
from widener import Monitor, TrainingCorpus, TrainOptions, read, train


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
    monkeypatch.setattr("widener.migrations.FIRST_DEFAULT_MODEL", str(tiny("bert")))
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


def test_a_job_from_before_encodings_were_detected_goes_on_in_utf_8(tiny, cli, file, tmp_path):
    path = file("a.jsonl", b'{"text": "Ilsa"}\n{"text": "M\xfcller"}\n{"text": "Odo"}\n')
    command = ["tag", path, "-m", tiny("bert"), "--shards", tmp_path / "out", "--shard-size", 1]
    command += ["--on-error", "skip"]
    cli(*command, "--encoding", "utf-8-sig")  # which is what such a job recorded
    (tmp_path / "out/shard-000001.jsonl").unlink()
    assert "2 shards, of which 1 was done" in cli(*command).err
    assert [document.text for document in read(tmp_path / "out")] == ["Ilsa", "Odo"]


class Notes(Monitor):
    def __init__(self, stop_at=None):
        self.said, self.stop_at = "", stop_at

    def say(self, message):
        self.said += message

    def step(self, done, total, loss):
        if done == self.stop_at:
            raise KeyboardInterrupt


def test_a_run_that_began_before_labels_were_kept_goes_on_without_them(tiny, tmp_path, monkeypatch):
    base = tiny("bert", labels=("O", "B-PER", "B-ORG", "B-LOC"))  # the data has no LOC

    def run(monitor, **more):
        options = TrainOptions(epochs=1, batch_size=2, checkpoint_minutes=0, resume=True)
        train(
            riddles(12),
            base=base,
            output=tmp_path,
            recipe="single",
            options=options,
            monitor=monitor,
            **more,
        )

    with monkeypatch.context() as earlier, pytest.raises(KeyboardInterrupt):
        earlier.setattr("widener.training.tag.api.may_fit_to_data", lambda _: False)
        run(Notes(stop_at=3), keep_labels=False)
    checkpoint = tmp_path / "unfinished/checkpoint.pt"
    state = torch.load(checkpoint, weights_only=True)
    del state["identity"]["weights"]
    torch.save(state, checkpoint)
    run(resumed := Notes())
    assert "fills them in" not in resumed.said
    assert (tmp_path / "model.safetensors").exists()


def test_a_run_that_began_with_fixed_defaults_goes_on_with_them(tiny, tmp_path, monkeypatch):
    def run(monitor):
        data = TrainingCorpus(riddles(12), rename={"PER": "person", "ORG": "company"})
        options = TrainOptions(epochs=2, checkpoint_minutes=0, resume=True)
        return train(
            [data],
            base=tiny("bert"),
            output=tmp_path,
            keep_labels=False,
            options=options,
            monitor=monitor,
        )

    with monkeypatch.context() as earlier, pytest.raises(KeyboardInterrupt):
        earlier.setattr("widener.training.tag.api.may_fit_to_data", lambda _: False)
        run(Notes(stop_at=2))
    record = run(resumed := Notes())
    assert "Resuming after step 1" in resumed.said
    assert record["labels"] == ["ORG", "PER", "company", "person"]
    assert record["learning_rate"] == 1e-4
