"""`study grid`, `table`, `positions` and `order`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from widener.cli.console import progress_bar, say, show
from widener.cli.options import InputOptions, Json, RuntimeOptions, listed
from widener.document import Document
from widener.errors import UsageError, check_at_least, quote, require
from widener.files.atomic import check_output, text_output
from widener.files.json_values import to_json
from widener.options import Decode, Wrap
from widener.training.options import MixedPrecision, TrainOptions

if TYPE_CHECKING:
    from widener.engine import Engine
    from widener.studies.grid import Axes
    from widener.studies.study import Outcome, Study
    from widener.studies.trial import Trial

Setups = Annotated[
    list[str],
    Argument(
        metavar="SETUP...",
        help="english, german, dutch, spanish, spanish-mbert, finnish, or a .toml file.",
    ),
]
Gold = Annotated[list[str], Argument(metavar="GOLD...", help="Annotated files or folders.")]
Values = list[str] | None


@dataclass
class SearchOptions:
    output: Annotated[Path, Option("--output", "-o", help="The folder for trials and results.")]
    corpora: Annotated[Path | None, Option(help="Where a set-up's paths start.")] = None
    base: Annotated[str | None, Option(help="An encoder in place of the set-up's.")] = None
    learning_rate: Annotated[
        Values, Option("--learning-rate", help="[default: 2e-5,3e-5,5e-5]")
    ] = None
    batch_size: Annotated[Values, Option(help="[default: 2,4,8,16]")] = None
    epochs: Annotated[Values, Option(help="[default: 1,2,3,4]")] = None
    seeds: Annotated[int | None, Option(help="Runs of each setting. [default: 5]")] = None
    recipe: Annotated[
        Literal["paper", "packed"] | None, Option(help="For models with context. [default: paper]")
    ] = None
    window: Annotated[int | None, Option(help="Pieces in a window. [default: the recipe's]")] = None
    device: Annotated[
        Literal["cpu", "cuda", "mps"] | None, Option(help="[default: a GPU if there is one]")
    ] = None
    mixed_precision: MixedPrecision = "auto"
    ray: Annotated[bool, Option("--ray", help="Spread the trials over Ray.")] = False
    ray_address: Annotated[str | None, Option(help="A cluster. [default: a local Ray]")] = None
    dry_run: Annotated[bool, Option("--dry-run", help="Say the search's cost, and stop.")] = False
    json: Json = False
    keep_models: Annotated[
        bool, Option("--keep-models", help="Keep the model of each trial that is run.")
    ] = False

    def open(self, names: Sequence[str], *splits: str) -> list[tuple["Study", "Axes"]]:
        """Each study with its axes, all checked and their cost said before any work is done."""
        from widener.studies.grid import open_studies
        from widener.studies.setup import Setup

        if self.keep_models and (self.ray or self.ray_address):
            raise UsageError("Ray's trials leave their models on its nodes: drop --keep-models.")
        asked = {
            "learning_rates": _numbers("--learning-rate", self.learning_rate, float),
            "batch_sizes": _numbers("--batch-size", self.batch_size, int),
            "epochs": _numbers("--epochs", self.epochs, int),
            "seeds": self.seeds,
            "recipe": self.recipe,
        }
        asked = {name: value for name, value in asked.items() if value is not None}
        setups = [Setup.load(name, self.corpora) for name in names]
        options = TrainOptions(
            window=self.window, device=self.device, mixed_precision=self.mixed_precision
        )
        setups = [replace(setup, base=self.base or setup.base) for setup in setups]
        studies = []
        for study, axes in open_studies(setups, self.output, options, splits, asked):
            say(study.cost(axes.trials()))
            studies.append((study, axes))
        return [] if self.dry_run else studies

    def run(self, study: "Study", trials: Sequence["Trial"]) -> dict["Trial", "Outcome"]:
        runner = None
        if self.ray or self.ray_address:
            require("ray", "ray", "--ray")
            from widener.integrations.ray_trials import ray_trials

            runner = partial(ray_trials, address=self.ray_address)
        with progress_bar("Trials") as update:
            return study.run(
                trials, runner, say, lambda done, total: update(done, total, ""), self.keep_models
            )

    def search(self, study: "Study", axes: "Axes") -> dict[str, Any]:
        from widener.studies.grid import summarise
        from widener.studies.study import save

        summary = {"setup": study.name, "axes": asdict(axes)}
        summary |= summarise(axes, self.run(study, axes.trials()))
        save(study.folder / "grid.json", summary)
        return summary


def _numbers(option: str, values: Values, kind: Callable[[str], float]) -> list[float] | None:
    try:
        return [kind(value) for value in listed(values)] if values else None
    except ValueError:
        raise UsageError(f"{option} is {quote(values)}; give numbers, with commas.") from None


def grid(setups: Setups, options: SearchOptions) -> None:
    """Search for each method's best setting on dev. Run it again to resume."""
    from widener.studies.grid import grid_markdown
    from widener.studies.study import FORMAT

    for study, axes in options.open(setups, "train", "dev"):
        summary = {"format": FORMAT} | options.search(study, axes)
        show(to_json(summary) if options.json else grid_markdown(study.name, summary) + "\n")


def table(setups: Setups, options: SearchOptions) -> None:
    """The paper's Table 2: the search, unless it is done, then its choices on the test set."""
    from widener.studies.grid import final_trials, table_markdown, table_rows
    from widener.studies.study import FORMAT, save

    rows = []
    for study, axes in options.open(setups, "train", "dev", "test"):
        summary = options.search(study, axes)
        trials = final_trials(summary, axes.seeds)
        say(study.cost(trials))
        rows += table_rows(study.name, summary, axes.seeds, options.run(study, trials))
    if rows:
        save(options.output / "table.json", {"rows": rows})
        with text_output(options.output / "table.md") as file:
            file.write(table_markdown(rows) + "\n")
        show(to_json({"format": FORMAT, "rows": rows}) if options.json else table_markdown(rows))


@dataclass(kw_only=True)
class ProbeOptions(RuntimeOptions):
    model: Annotated[str, Option("--model", "-m", help="A tagger trained with context.")]
    decode: Annotated[Decode, Option(help="The paper's is argmax.")] = "argmax"
    every: Annotated[int, Option(help="Use only every Nth document.")] = 1

    def prepare(
        self, paths: Sequence[str], source: InputOptions, **reading: Any
    ) -> tuple["Engine", list[Document]]:
        from widener.studies.rereading import probe_engine
        from widener.tagger import TagOptions

        check_at_least("--every", self.every, 1)
        gold = list(source.corpus(paths).whole())[:: self.every]
        options = self.runtime | asdict(source.segmenter) | reading
        return probe_engine(TagOptions(self.model, decode=self.decode, **options), gold), gold


def positions(
    gold: Gold,
    *,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the plot and the CSV.")],
    step: Annotated[int, Option(help="Pieces from one position to the next.")] = 32,
    wrap: Annotated[Wrap | None, Option(help="[default: document]")] = None,
    probe: ProbeOptions,
    source: InputOptions,
) -> None:
    """The paper's Figure 2: F1 by where a sentence starts in its window."""
    from widener.studies.positions import by_position, plot, write_csv

    require("matplotlib", "torch", "The plot")
    check_at_least("--step", step, 1)
    engine, documents = probe.prepare(gold, source, method="cmv", wrap=wrap)
    output.mkdir(parents=True, exist_ok=True)
    check_output(output / "positions.csv", source.corpus(gold).files)
    with progress_bar("Reading") as update:
        results = by_position(engine, documents, step, lambda done, total: update(done, total, ""))
    write_csv(results, output / "positions.csv")
    plot(results, output / "positions.png")
    write_csv(results, None)


def order(
    gold: Gold,
    *,
    method: Literal["first", "cmv", "cmv-sum", "packed"] = "packed",
    seed: int = 0,
    json: Json = False,
    probe: ProbeOptions,
    source: InputOptions,
) -> None:
    """F1 with context in its true order, shuffled, and drawn from other documents."""
    from widener.studies.grid import markdown
    from widener.studies.order import by_order
    from widener.studies.study import FORMAT

    engine, documents = probe.prepare(gold, source, method=method, wrap="document")
    with progress_bar("Reading") as update:
        results = by_order(engine, documents, seed, lambda done, total: update(done, total, ""))
    if json:
        figures = {name: scores.as_dict() for name, scores in results.items()}
        show(to_json({"format": FORMAT, "method": method, "seed": seed, "context": figures}))
        return
    rows = [
        [name, *(f"{100 * one:.2f}" for one in (scores.precision, scores.recall, scores.f1))]
        for name, scores in results.items()
    ]
    show(markdown(["Context", "Precision", "Recall", "F1"], rows))
