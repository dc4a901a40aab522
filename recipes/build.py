"""Trains a recipe into build/, and packs it if it ships: python -m recipes.build NAME"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import widener
from benchmarks.common import CORPORA
from recipes.detailed.corpora import write_corpora
from recipes.packing import pack
from recipes.prepare import BUILD, prepare
from recipes.unlabelled import unlabelled

RECIPES = Path(__file__).parent
# The models that ship, and how they are read, as chosen on dev.
# More votes would gain tenths, at a multiple of the time.
READINGS = {
    "english": {"votes": 1},
    "english-detailed": {"rank": 32, "votes": 1, "mention_vote": 0.3},
    "english-fast": {"window": 192, "votes": 1, "mention_vote": 0.3},
    "english-large": {"window": 384, "votes": 1, "mention_vote": 0.3},
    "multilingual": {"votes": 1, "mention_vote": 0.5},
}


class Printer(widener.Monitor):
    def say(self, message: str) -> None:
        print(message, flush=True)

    def step(self, done: int, total: int, loss: float) -> None:
        if done % 50 == 0:
            self.say(f"Step {done:,} of {total:,}, loss {loss:.4f}")


def plan(name: str) -> dict[str, Any]:
    """What a recipe leaves open is as for english, whose corpora are too large for a teacher."""
    common, own = (widener.read_plan(RECIPES / f"{one}.toml") for one in ("english", name))
    corpora = own["documents"] or [replace(one, taught=False) for one in common["documents"]]
    if name == "english-large":  # its first stage has read the news three times
        corpora[0] = replace(corpora[0], weight=0.25)
    return common | own | {"documents": corpora, "options": replace(own["options"], resume=True)}


def train(name: str) -> Path:
    """Goes on from where an earlier attempt stopped. An earlier stage is trained first."""
    folder = BUILD.parent / name
    if (folder / "config.json").exists():
        return folder
    own = plan(name)
    if Path(own["base"]).parent.name == BUILD.parent.name:
        train(Path(own["base"]).name)
        own = plan(name)  # which now finds the folder
    widener.train(**own, output=folder, monitor=Printer())
    return folder


if __name__ == "__main__":
    (name,) = sys.argv[1:]
    os.environ["WIDENER_CORPORA"] = str(CORPORA.resolve())
    prepare()
    if name.startswith("english-detailed"):
        write_corpora(BUILD)
    if "unlabelled" in plan(name):
        widener.write(map(widener.Document, unlabelled()), BUILD / "unlabelled.jsonl")
    trained = train(name)
    if name in READINGS:
        pack(trained, name, **READINGS[name])
