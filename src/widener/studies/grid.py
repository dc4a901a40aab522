"""The search on dev, and Table 2 from the settings that it chose."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from widener.errors import UsageError, check_at_least
from widener.migrations import has_tallies
from widener.scoring.bootstrap import lead
from widener.studies.setup import Setup
from widener.studies.study import Outcome, Study, load
from widener.studies.trial import Setting, Trial, methods_of
from widener.training.options import Recipe, TrainOptions

TABLE_METHODS = {"cmv": "CMV", "first": "First", "single": "Single"}
_COLUMNS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "f1_train_dev": "F1 train+dev",
}


@dataclass(frozen=True)
class Axes:
    """By default, the paper's."""

    learning_rates: Sequence[float] = (2e-5, 3e-5, 5e-5)
    batch_sizes: Sequence[int] = (2, 4, 8, 16)
    epochs: Sequence[int] = (1, 2, 3, 4)
    seeds: int = 5
    recipe: Recipe = "paper"  # of the models with context; each has a twin without

    def __post_init__(self) -> None:
        check_at_least("--seeds", self.seeds, 1)
        if not self.settings(self.recipe):
            raise UsageError("Each axis needs a value.")
        for _, rate, batch_size, epochs in self.settings(self.recipe):
            TrainOptions(learning_rate=rate, batch_size=batch_size, epochs=epochs)

    def settings(self, recipe: Recipe) -> list[Setting]:
        points = product(self.learning_rates, self.batch_sizes, self.epochs)
        return [Setting(recipe, *point) for point in dict.fromkeys(points)]

    def trials(self) -> list[Trial]:
        settings = self.settings(self.recipe) + self.settings("single")
        return [Trial(setting, seed) for seed in range(self.seeds) for setting in settings]


def open_studies(
    setups: Sequence[Setup],
    folder: Path,
    options: TrainOptions,
    splits: Sequence[str],
    asked: Mapping[str, Any],
) -> Iterator[tuple[Study, Axes]]:
    """Each set-up's study, with the axes that are `asked` for, or else the usual ones."""
    if len({setup.name for setup in setups}) < len(setups):
        raise UsageError("Two set-ups have the same name, and would share a folder. Rename one.")
    for setup in setups:
        # A table follows the search that was made for it.
        searched = folder / setup.name / "grid.json"
        stored = load(searched)["axes"] if "test" in splits and searched.exists() else {}
        axes = Axes(**{**stored, **asked})
        yield Study(setup, folder, options, splits), axes


def summarise(axes: Axes, outcomes: Mapping[Trial, Outcome]) -> dict[str, Any]:
    """Each method's F1 at each setting, its best setting, and how often one beats another."""
    recipes: tuple[Recipe, ...] = ("single", axes.recipe)
    rows: dict[str, list[dict[str, Any]]] = {
        method: [
            {"setting": setting._asdict()}
            | _spread([outcomes[Trial(setting, seed)][method]["f1"] for seed in range(axes.seeds)])
            for setting in axes.settings(recipe)
        ]
        for recipe in recipes
        for method in methods_of(recipe)
    }

    def wins(ours: str, theirs: str) -> int:
        return sum(a["mean"] > b["mean"] for a, b in zip(rows[ours], rows[theirs], strict=True))

    best = {method: max(own, key=lambda row: row["mean"]) for method, own in rows.items()}
    runs = {
        method: [outcomes[Trial(Setting(**row["setting"]), n)][method] for n in range(axes.seeds)]
        for method, row in best.items()
    }
    leads = [
        {"of": a, "over": b} | lead_of(runs[a], runs[b])
        for a, b in combinations(TABLE_METHODS, 2)
        if all(map(has_tallies, runs[a] + runs[b]))
    ]
    return {
        "best": best,
        "leads": leads,
        "settings": len(rows["single"]),
        "cmv_beats_first": wins("cmv", "first"),
        "first_beats_single": wins("first", "single"),
        "f1": rows,
    }


def lead_of(ours: Sequence[dict[str, Any]], theirs: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """One method's lead in mean F1 over another, with the bootstrap's interval for all seeds."""
    own, other = (np.sum([run["tallies"] for run in runs], axis=0) for runs in (ours, theirs))
    mean = fmean(run["f1"] for run in ours) - fmean(run["f1"] for run in theirs)
    return {"mean": mean} | lead(own, other)


def lead_text(one: Mapping[str, Any]) -> str:
    return "{:+.2f} ({:+.2f} to {:+.2f})".format(*(100 * one[k] for k in ("mean", "low", "high")))


def grid_markdown(name: str, summary: dict[str, Any]) -> str:
    rows = [
        [f"{name}, {method}", *map(str, list(best["setting"].values())[1:]), _cell(best)]
        for method, best in summary["best"].items()
    ]
    leads = ", ".join(
        f"{TABLE_METHODS[one['of']]} over {TABLE_METHODS[one['over']]} {lead_text(one)}"
        for one in summary.get("leads", ())
    )
    return markdown(["", "Learning rate", "Batch", "Epochs", "Dev F1"], rows) + (
        f"\n\nCMV beats First in {summary['cmv_beats_first']} of {summary['settings']} settings, "
        f"and First beats Single in {summary['first_beats_single']}."
        + (f"\nLeads at the best settings, with 95% intervals: {leads}." if leads else "")
    )


def final_trials(summary: dict[str, Any], seeds: int) -> list[Trial]:
    """Those that Table 2 needs. Methods that chose the same setting share their models."""
    chosen = dict.fromkeys(Setting(**summary["best"][one]["setting"]) for one in TABLE_METHODS)
    return [
        Trial(setting, seed, "test", with_dev)
        for with_dev, setting, seed in product((False, True), chosen, range(seeds))
    ]


def table_rows(
    name: str, summary: dict[str, Any], seeds: int, outcomes: Mapping[Trial, Outcome]
) -> list[dict[str, Any]]:
    rows = []
    for method in TABLE_METHODS:
        setting = Setting(**summary["best"][method]["setting"])
        row = {"setup": name, "method": method, "setting": setting._asdict()}
        for column in _COLUMNS:
            measure = column.removesuffix("_train_dev")
            trials = [Trial(setting, seed, "test", measure != column) for seed in range(seeds)]
            row[column] = _spread([outcomes[trial][method][measure] for trial in trials])
        rows.append(row)
    return rows


def table_markdown(rows: Sequence[dict[str, Any]]) -> str:
    cells = [
        [f"{row['setup']}, {TABLE_METHODS[row['method']]}", *(_cell(row[c]) for c in _COLUMNS)]
        for row in rows
    ]
    return markdown(["", *_COLUMNS.values()], cells)


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    escaped = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *escaped))


def _spread(values: Sequence[float]) -> dict[str, Any]:
    deviation = stdev(values) if len(values) > 1 else None
    return {"mean": fmean(values), "deviation": deviation, "seeds": list(values)}


def _cell(spread: dict[str, Any]) -> str:
    deviation = "" if spread["deviation"] is None else f" ({100 * spread['deviation']:.2f})"
    return f"{100 * spread['mean']:.2f}{deviation}"
