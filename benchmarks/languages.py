"""The default recipe on the paper's corpora: python -m benchmarks.languages FOLDER [SETUP...]

Models are kept in FOLDER, and a run that was stopped goes on from its checkpoint.
"""

import sys
import time
from pathlib import Path

import widener
from benchmarks.common import CORPORA, heading, n_words, readings_of, row
from widener.studies.setup import Setup

MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
BASES = {"english": "google-bert/bert-base-cased"} | dict.fromkeys(
    ("spanish", "dutch", "finnish"), MULTILINGUAL
)


class Shown(widener.Monitor):
    def say(self, message: str) -> None:
        print(message, file=sys.stderr)


def measure(name: str, folder: Path) -> None:
    setup = Setup.load(name, CORPORA)
    if not (folder / "config.json").exists():
        widener.train(
            setup.read("train"),
            dev=setup.read("dev"),
            base=BASES[name],
            output=folder,
            language=setup.language,
            options=widener.TrainOptions(epochs=2, resume=True),
            monitor=Shown(),
        )
    test, tagger = setup.read("test"), widener.Tagger(folder)
    began = time.perf_counter()
    scores, pieces = readings_of(tagger, test, {name: {}})[name]
    rate = n_words(test) / (time.perf_counter() - began)
    row(name, f"F1 {100 * scores.f1:.2f}, {pieces:,} pieces, {rate:,.0f} words/s")


if __name__ == "__main__":
    heading("onnxruntime", "torch")
    for chosen in sys.argv[2:] or BASES:
        measure(chosen, Path(sys.argv[1], chosen))
