"""A trial: one model trained, and scored with every method that suits it."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from widener.document import Document
from widener.engine import Engine
from widener.models.model import Model
from widener.options import Method, Reading, Wrap
from widener.scoring.bootstrap import tallies
from widener.scoring.scores import count
from widener.segment import Segmenter
from widener.studies.rereading import repredict
from widener.training.options import Monitor, Recipe, TrainOptions
from widener.training.tag.api import train


class Setting(NamedTuple):
    recipe: Recipe
    learning_rate: float
    batch_size: int
    epochs: int


class Trial(NamedTuple):
    setting: Setting
    seed: int
    scored_on: str = "dev"
    with_dev: bool = False  # whether it trains on the dev set too

    @property
    def name(self) -> str:
        recipe, rate, batch_size, epochs = self.setting
        data = "train+dev" if self.with_dev else "train"
        return f"{data}_{self.scored_on}_{recipe}_lr{rate!r}_b{batch_size}_e{epochs}_s{self.seed}"


def methods_of(recipe: Recipe) -> tuple[Method, ...]:
    return ("single",) if recipe == "single" else ("first", "cmv", "cmv-sum", "packed")


@dataclass(frozen=True)
class Bench:
    """All that a trial needs, on whichever machine it runs."""

    base: str
    splits: dict[str, list[Document]]
    language: str
    wrap: Wrap
    options: TrainOptions

    def training_data(self, with_dev: bool) -> Sequence[Document]:
        return self.splits["train"] + (self.splits["dev"] if with_dev else [])

    def run(self, trial: Trial, folder: Path, monitor: Monitor | None = None) -> dict[str, Any]:
        """Each method's scores. Goes on from what an interrupted run left in `folder`."""
        from widener.training.hardware import best_device

        recipe, rate, batch_size, epochs = trial.setting
        if not (folder / "config.json").exists():
            chosen: dict[str, Any] = {
                "batch_size": batch_size,
                "epochs": epochs,
                "seed": trial.seed,
            }
            train(
                self.training_data(trial.with_dev),
                base=self.base,
                output=folder,
                recipe=recipe,
                wrap=self.wrap,
                language=self.language,
                options=replace(
                    self.options, learning_rate=rate, resume=True, overwrite=True, **chosen
                ),
                monitor=monitor,
            )
        model = Model.find(folder, "tag")
        device = self.options.device or best_device()
        # The paper's reading: the window of training, the best tag of each word, no mention vote.
        paper = Reading(window=model.settings.training["window"], wrap=self.wrap, decode="argmax")
        encoder = model.encoder("tag", "fp32", device, cache=folder / "graphs")
        engine = Engine.of(model, encoder, paper, Segmenter(self.language))
        readings = {method: replace(paper, method=method) for method in methods_of(recipe)}
        found = repredict(engine, self.splits[trial.scored_on], readings)
        training = {
            f"training_{key}": model.settings.training[key] for key in ("pieces", "seconds")
        }
        return {
            name: count(pairs).as_dict()
            | {"pieces": pieces, **training, "tallies": tallies(pairs).tolist()}
            for name, (pairs, pieces) in found.items()
        }


def keep(folder: Path, place: Path) -> None:
    shutil.rmtree(folder / "graphs", ignore_errors=True)
    shutil.rmtree(place, ignore_errors=True)
    place.parent.mkdir(exist_ok=True)
    folder.rename(place)


def discard(folder: Path) -> None:
    """Remove a trial's model, so that a kill half way leaves nothing that looks finished."""
    (folder / "config.json").unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
