"""The time and memory that tagging takes outside the encoder, which a stand-in replaces here."""

import random
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

import widener
from benchmarks.common import english, heading, n_words, process, row
from widener.engine import Engine
from widener.models.model import Model
from widener.segment import Segmenter
from widener.tagger import TagOptions

RUNS = [
    "a",
    "A. ",
    "a-",
    "a-A",
    "a-\n",
    "A\n",
    "\t",
    " ",
    "'",
    "!",
    "(",
    "\u0301\u0316",
    "\u200b",
    "🎉",
]


class Names:
    """Takes every seventh piece of the vocabulary for a name."""

    def __init__(self, tags: list[str]) -> None:
        self._rows = 9 * np.eye(len(tags), dtype=np.float32)[[tags.index("B-PER"), tags.index("O")]]

    def stream(self, requests: Iterable) -> Iterator:
        for key, inputs in requests:
            yield key, [self._rows[np.sign(window.ids % 7)] for window in inputs]


def stand_in() -> Engine:
    model = Model.find(None, "tag")
    reading = TagOptions().reading_of(model)
    return Engine.of(model, Names(model.checkpoint.labels), replace(reading, method="packed"))


def cpu_seconds(engine: Engine, texts: list[str]) -> float:
    began = time.process_time()
    for _ in engine.tag_many(map(widener.Document, texts)):
        pass
    return time.process_time() - began


def one_document(n_characters: int) -> str:
    texts = [document.text.replace("\n", " ") for document in english("testa")]
    return " ".join(random.Random(0).choices(texts, k=n_characters // 1000))[:n_characters]


def main() -> None:
    heading()
    engine, documents = stand_in(), english("testa")
    texts = [document.text for document in documents]
    sentences = [text[one.start : one.end] for text in texts for one in Segmenter().split(text)]
    cpu_seconds(engine, texts)  # fills the cache of words
    for name, own in (("documents", texts), ("texts of one sentence", sentences)):
        row(
            f"microseconds a word, {name}",
            f"{1e6 * cpu_seconds(engine, own) / n_words(documents):.1f}",
        )
    growth = {
        run: cpu_seconds(engine, ["e" + run * 30_000]) / cpu_seconds(engine, ["e" + run * 3_000])
        for run in RUNS
    }
    worst = max(growth, key=growth.get)
    row("time for a run ten times as long, at worst", f"{growth[worst]:.0f}x ({worst!a})")
    _, peak = process(sys.executable, "-m", "benchmarks.engine", 10_000_000)
    row("peak memory, 10 MB in one document", f"{peak:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:]:
        cpu_seconds(stand_in(), [one_document(int(sys.argv[1]))])
    else:
        main()
