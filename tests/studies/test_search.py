import json
import shutil
from pathlib import Path

import pytest

from tests.training.corpus import riddles
from widener import Tagger, score, write
from widener.studies.grid import Axes, final_trials, summarise, table_markdown, table_rows
from widener.studies.setup import Setup
from widener.studies.trial import Bench, Trial, methods_of
from widener.training.loop import Loop

AXES = ["--learning-rate", "1e-9,2e-3", "--batch-size", 16, "--epochs", 3, "--seeds", 1]
MACHINE = ["--window", 64, "--device", "cpu", "--mixed-precision", "no"]


@pytest.fixture
def setup(base, tmp_path):
    for seed, (split, size) in enumerate({"train": 300, "dev": 40, "test": 50}.items()):
        write(riddles(size, seed), tmp_path / f"{split}.conll")
    path = tmp_path / "riddles.toml"
    files = "".join(f'{split} = "{split}.conll"\n' for split in ("train", "dev", "test"))
    path.write_text(f"base = {json.dumps(str(base))}\n{files}")
    return path


def test_the_search_and_then_the_table(setup, cli, tmp_path):
    folder = tmp_path / "out"
    search = cli("study", "grid", setup, "-o", folder, *AXES, *MACHINE, "--json")
    n_pieces = 2 * 3 * 600 * (11 + 6)  # rates, epochs, sentences; with a neighbour and alone
    assert search.err.startswith(f"riddles: 4 of 4 trials to run, training on {n_pieces:,} pieces.")
    summary = json.loads(search.out)
    assert summary == json.loads((folder / "riddles/grid.json").read_text())
    assert summary["best"]["cmv"]["setting"]["learning_rate"] == 2e-3
    assert summary["best"]["cmv"]["mean"] > 0.9 > 0.7 > summary["best"]["single"]["mean"]

    table = cli("study", "table", setup, "-o", folder, *MACHINE)
    assert "0 of 4 trials to run" in table.err
    assert table.out == (folder / "table.md").read_text()
    cmv, first, single = json.loads((folder / "table.json").read_text())["rows"]
    for column in ("f1", "f1_train_dev"):
        assert min(cmv[column]["mean"], first[column]["mean"]) > 0.9 > single[column]["mean"]
    trial = next((folder / "riddles/trials").glob("train+dev_test_paper*"))
    assert json.loads(trial.read_text())["methods"]["cmv"]["gold"] == 50
    assert not list(folder.rglob("*.safetensors"))


def test_a_kept_model_gives_its_trials_score_and_leads_have_intervals(setup, cli, tmp_path):
    command = ["study", "grid", setup, "--learning-rate", 2e-3, *AXES[2:], *MACHINE, "-o", tmp_path]
    assert "CMV over Single +" in cli(*command, "--keep-models").out
    summary = json.loads((tmp_path / "riddles/grid.json").read_text())
    lead = summary["leads"][1]
    assert (lead["of"], lead["over"]) == ("cmv", "single")
    assert 0 < lead["low"] < lead["mean"] < lead["high"]
    (model,) = (tmp_path / "riddles/models").glob("*single*")
    tagger, gold = Tagger(model, precision="fp32", decode="argmax"), riddles(40, 1)
    assert score(gold, tagger.tag_many(gold)).f1 == summary["best"]["single"]["mean"]
    assert "drop --keep-models" in cli(*command, "--keep-models", "--ray").err


def test_a_stopped_search_goes_on_to_the_same_result(setup, cli, tmp_path, monkeypatch):
    command = ["study", "grid", setup, "--learning-rate", 2e-3, *AXES[2:], *MACHINE, "--json", "-o"]
    whole = cli(*command, tmp_path / "whole")
    update, steps = Loop._update, []

    def stopping(self, step):
        steps.append(step)
        if len(steps) == 120:  # in the second trial: each has 114 steps
            raise KeyboardInterrupt
        return update(self, step)

    monkeypatch.setattr(Loop, "_update", stopping)
    assert cli(*command, tmp_path / "stopped").status != 0
    resumed = cli(*command, tmp_path / "stopped")
    assert "1 of 2 trials to run" in resumed.err
    assert (resumed.out, len(steps)) == (whole.out, 120 + 114)

    write(riddles(40, 9), tmp_path / "dev.conll")
    assert "began with another dev" in cli(*command, tmp_path / "stopped").err


def test_ray_gives_the_trials_of_one_process(setup, cli, tmp_path):
    command = ["study", "grid", setup, "--learning-rate", 2e-3, *AXES[2:], *MACHINE, "--json", "-o"]
    plain, spread = cli(*command, tmp_path / "a"), cli(*command, tmp_path / "b", "--ray")
    assert spread.status == 0, spread.err
    for method, best in json.loads(plain.out)["best"].items():
        # Another number of threads rounds otherwise, which may tip a guess of the single model.
        ours = json.loads(spread.out)["best"][method]["mean"]
        assert ours == pytest.approx(best["mean"], abs=0.2 if method == "single" else 0)


def test_a_dry_run_of_the_papers_grid_trains_nothing(setup, cli, tmp_path, monkeypatch):
    monkeypatch.delattr(Bench, "run")
    result = cli("study", "table", setup, "-o", tmp_path / "out", "--dry-run")
    assert (result.status, result.out) == (0, "")
    assert "480 of 480 trials" in result.err
    assert not (tmp_path / "out").exists()


def test_settings_are_chosen_by_their_mean_and_the_table_has_deviations():
    axes = Axes((1e-5, 2e-5), (8,), (1,), seeds=2)
    f1 = {  # for each learning rate, for each seed
        "single": [(0.5, 0.5), (0.85, 0.85)],
        "first": [(0.8, 0.8), (0.7, 0.7)],
        "cmv": [(0.99, 0.7), (0.9, 0.92)],
    }

    def outcome(trial):
        def of(method):
            value = f1.get(method, f1["cmv"])[trial.setting.learning_rate > 1e-5][trial.seed]
            return {"precision": 1, "recall": 0.5, "f1": value + 0.01 * trial.with_dev}

        return {method: of(method) for method in methods_of(trial.setting.recipe)}

    summary = summarise(axes, {trial: outcome(trial) for trial in axes.trials()})
    rates = [summary["best"][method]["setting"]["learning_rate"] for method in f1]
    assert rates == [2e-5, 1e-5, 2e-5]
    assert (summary["cmv_beats_first"], summary["first_beats_single"]) == (2, 1)
    assert summary["leads"] == []  # these trials, like the first release's, have no tallies
    trials = final_trials(summary, 2)
    assert len(trials) == 12 and all(isinstance(t, Trial) and t.scored_on == "test" for t in trials)
    rows = table_rows("en", summary, 2, {trial: outcome(trial) for trial in trials})
    assert table_markdown(rows).splitlines()[2] == (
        "| en, CMV | 100.00 (0.00) | 50.00 (0.00) | 91.00 (1.41) | 92.00 (1.41) |"
    )


@pytest.mark.parametrize(
    ("name", "wrap"),
    [(name, "document") for name in ("english", "german", "dutch", "finnish")]
    + [("spanish", "corpus"), ("spanish-mbert", "corpus")],
)
def test_the_papers_setups_say_where_to_get_a_missing_corpus(name, wrap, cli, tmp_path):
    assert Setup.load(name, Path()).wrap == wrap
    result = cli("study", "grid", name, "--corpora", tmp_path, "-o", tmp_path)
    assert result.status == 1 and "is missing" in result.err and "https://" in result.err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("base = ", "not TOML"),
        ("wrap = 'line'", "Give document or corpus"),
        ("epochs = '3'", "'epochs' is not a key"),
        ("language = 3", "Give text in quotes"),
        ("format = 2", "Upgrade widener"),
    ],
)
def test_a_bad_setup_is_refused(setup, cli, tmp_path, change, message):
    bad = Path(shutil.copy(setup, tmp_path / "bad.toml"))
    bad.write_text(f"{bad.read_text()}{change}\n")
    result = cli("study", "grid", bad, "-o", tmp_path / "out")
    assert result.status == 1 and message in result.err and result.err.count("\n") == 1
