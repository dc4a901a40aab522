"""The paper's claim on a small encoder: python -m benchmarks.accuracy.claim FOLDER [RECIPE...]

Runs `widener study` for each recipe, going on where it stopped. With none named it runs both,
prints the figures and draws docs/positions.png.
"""

import csv
import subprocess
import sys
from pathlib import Path
from statistics import fmean, stdev

from matplotlib.figure import Figure

import widener
from benchmarks.common import CORPORA, WIDENER, english, heading, row
from widener.scoring.scores import key
from widener.studies.grid import lead_of, lead_text
from widener.studies.study import load

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EVERY = 6  # of the training documents
WINDOW, SEEDS = 128, 2
# An epoch of `paper` has each sentence in some six windows, and one of the others has it in one.
EPOCHS = {"paper": 1, "packed": 4}
DEV = CORPORA.resolve() / "conll2003-en/eng.testa"


def study(*arguments: object) -> None:
    subprocess.run([*WIDENER, "study", *map(str, arguments)], check=True, stdout=sys.stderr)


def first_model(folder: Path, recipe: str) -> Path:
    return next((folder / recipe / "models").glob(f"*_{recipe}_*_s0"))


def run(folder: Path, recipe: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    widener.write(english("train")[::EVERY], folder / f"{recipe}.jsonl")
    setup = folder / f"{recipe}.toml"
    setup.write_text(f'base = "{ENCODER}"\ntrain = "{recipe}.jsonl"\ndev = "{DEV}"\n')
    axes = [
        "--learning-rate",
        2e-4,
        "--batch-size",
        8,
        "--epochs",
        EPOCHS[recipe],
        "--seeds",
        SEEDS,
    ]
    study(
        "grid", setup, "-o", folder, "--recipe", recipe, "--window", WINDOW, "--keep-models", *axes
    )
    if not (folder / recipe / "positions.csv").exists():
        model = first_model(folder, recipe)
        part = ["--window", WINDOW, "--every", 2]
        study("positions", DEV, "-m", model, *part, "-o", folder / recipe)


def runs(folder: Path, study: str, recipe: str, method: str) -> list[dict]:
    trials = sorted((folder / study / "trials").glob(f"*_{recipe}_*.json"))
    return [load(trial)["methods"][method] for trial in trials]


def table(folder: Path) -> None:
    single = runs(folder, "packed", "single", "single")
    rows = {
        ("single", "single"): single,
        ("single, 1 epoch", "single"): runs(folder, "paper", "single", "single"),
    }
    for recipe in EPOCHS:
        rows |= {(recipe, m): runs(folder, recipe, recipe, m) for m in ("first", "cmv", "cmv-sum")}
    row("recipe | reading", "pieces | minutes | dev F1 | over Single | over First")
    for (recipe, method), own in rows.items():
        f1, first = [100 * one["f1"] for one in own], rows.get((recipe, "first"), own)
        cells = [
            f"{fmean(one['training_pieces'] for one in own):,.0f}",
            f"{fmean(one['training_seconds'] for one in own) / 60:.1f}",
            f"{fmean(f1):.2f} ({stdev(f1):.2f})",
            *("" if own is other else lead_text(lead_of(own, other)) for other in (single, first)),
        ]
        row(f"{recipe} | {method}", " | ".join(cells))


def disagreement(folder: Path, recipe: str) -> None:
    """Voting can mend only what the windows disagree on."""
    gold = english("testa")
    tagger = widener.Tagger(
        first_model(folder, recipe), method="cmv", window=WINDOW, decode="argmax"
    )
    entities = [
        (entity.agreement not in (None, 1), key(entity) not in set(map(key, wanted.entities)))
        for wanted, found in zip(gold, tagger.tag_many(gold), strict=True)
        for entity in found.entities
    ]
    disputed = fmean(split for split, _ in entities)
    agreed = fmean(not split for split, wrong in entities if wrong)
    row(recipe, f"{disputed:.1%} of entities disputed; all windows agree on {agreed:.1%} of errors")


def plot(folder: Path, path: Path) -> None:
    figure = Figure(figsize=(7.2, 3.4), layout="constrained")
    axes = figure.subplots()
    for colour, recipe in enumerate(EPOCHS):
        with (folder / recipe / "positions.csv").open() as file:
            f1 = {one["position"]: 100 * float(one["f1"]) for one in csv.DictReader(file)}
        dashes = (4 * colour, (4, 4))  # out of step, since the two may lie on each other
        axes.axhline(f1.pop(""), linestyle=dashes, color=f"C{colour}", label=f"{recipe}, CMV")
        axes.plot(list(map(int, f1)), list(f1.values()), "o-", color=f"C{colour}", label=recipe)
    axes.set(
        xlabel="piece at which the sentence starts", ylabel="dev F1", xticks=list(map(int, f1))
    )
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    heading("onnxruntime", "torch")
    folder, chosen = Path(sys.argv[1]), sys.argv[2:]
    for recipe in chosen or EPOCHS:
        run(folder, recipe)
    if not chosen:
        table(folder)
        for recipe in EPOCHS:
            disagreement(folder, recipe)
        plot(folder, Path(__file__).parents[2] / "docs/positions.png")
