"""Trains a recipe into build/, and packs it if it ships: python -m recipes.build NAME"""

import os
import random
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import widener
from benchmarks.common import CORPORA
from recipes.cutting import cut
from recipes.detailed.corpora import write_corpora
from recipes.packing import narrow_adapter, pack
from recipes.prepare import BUILD, prepare
from recipes.unlabelled import general, write_texts
from widener.models.weights.checkpoint import SETTINGS_FILE
from widener.segment import Segmenter

RECIPES = Path(__file__).parent
# The models that ship, and how they are read, as chosen on dev.
# More votes would gain tenths, at a multiple of the time.
READINGS = {
    "english": {"rank": 20, "votes": 1, "mention_vote": 0.3},
    "english-detailed": {"rank": 32, "votes": 1, "mention_vote": 0.3},
    "english-fast": {"window": 192, "votes": 1, "mention_vote": 0.3},
    "english-large": {"window": 384, "votes": 1, "mention_vote": 0.3},
    "english-tiny": {"window": 128, "votes": 1, "mention_vote": 0.3},
    "multilingual": {"votes": 1, "mention_vote": 0.3},
}
# How often an epoch reads CoNLL-2003. The first stage of english-large has read it three times.
_NEWS = {"english-large": 0.25, "english-tiny": 1}
_TINY = (0, 1, 2), 320  # the layers of english-fast that it keeps, and their feed-forward width


class Printer(widener.Monitor):
    def say(self, message: str) -> None:
        print(message, flush=True)

    def step(self, done: int, total: int, loss: float) -> None:
        if done % 50 == 0:
            self.say(f"Step {done:,} of {total:,}, loss {loss:.4f}")


def plan(name: str) -> dict[str, Any]:
    """What a recipe leaves open is as for a stage of english, whose corpora no teacher reads."""
    stage = "english-middle" if name == "english-tiny" else "english-start"
    common, own = (widener.read_plan(RECIPES / f"{one}.toml") for one in (stage, name))
    corpora = own["documents"] or [replace(one, taught=False) for one in common["documents"]]
    if name in _NEWS:
        corpora[0] = replace(corpora[0], weight=_NEWS[name])
    return common | own | {"documents": corpora, "options": replace(own["options"], resume=True)}


def train(name: str) -> Path:
    """Goes on from where an earlier attempt stopped. What it starts from is made first."""
    folder = BUILD.parent / name
    if (folder / "config.json").exists():
        return folder
    if name == "english-tiny-cut":
        cut("english-fast", *_TINY, list(general())[::40], folder)
        return folder
    if name == "multilingual-cut":  # so that the last stage makes up for what the cut loses
        middle = train("multilingual-middle")
        folder.mkdir(exist_ok=True)
        shutil.copyfile(middle / SETTINGS_FILE, folder / SETTINGS_FILE)
        narrow_adapter(middle, folder, sample_of("multilingual-middle"))
        return folder
    own = plan(name)
    for earlier in (Path(own.get(role) or "") for role in ("base", "teacher")):
        if earlier.parent.name == BUILD.parent.name:
            train(earlier.name)
    if name.startswith(("english-middle", "english-detailed")):
        write_corpora(BUILD, train("english-start"))
    if "unlabelled" in own:
        write_texts(BUILD)
    widener.train(**plan(name), output=folder, monitor=Printer())  # which now finds the folders
    return folder


def sample_of(name: str) -> list[list[list[str]]]:
    """Ten stretches of each of a recipe's corpora, as the words of their sentences."""
    draw, segmenter, texts = random.Random(0), Segmenter(), []
    for corpus in plan(name)["documents"]:
        for document in draw.choices(list(corpus.documents), k=10):
            sentences = [document.words(one) for one in segmenter.each(document)]
            start = draw.randrange(max(len(sentences) - 12, 1))
            texts.append(sentences[start : start + 24])
    return texts


if __name__ == "__main__":
    (name,) = sys.argv[1:]
    os.environ["WIDENER_CORPORA"] = str(CORPORA.resolve())
    prepare()
    trained = train(name)
    if name in READINGS:
        sample = sample_of(name) if name in ("english", "multilingual") else ()
        pack(trained, name, sample=sample, **READINGS[name])
