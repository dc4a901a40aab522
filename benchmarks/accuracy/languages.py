"""The default recipe on the paper's corpora.

python -m benchmarks.accuracy.languages FOLDER [SETUP...]

Models are kept in FOLDER, and a run that was stopped goes on from its checkpoint.
"""

import sys
import time
from pathlib import Path

import widener
from benchmarks.common import CORPORA, heading, n_words, readings_of, row
from widener.studies.setup import Setup

MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
ENCODERS = {
    "english": "google-bert/bert-base-cased",
    "spanish": MULTILINGUAL,
    "dutch": MULTILINGUAL,
    "finnish": MULTILINGUAL,
}
EPOCHS = {"finnish": 1}  # its one epoch has nearly as many updates as the default three of English


class Shown(widener.Monitor):
    def say(self, message: str) -> None:
        print(message, file=sys.stderr)


def measure(name: str, folder: Path) -> None:
    setup = Setup.load(name, CORPORA)
    if not (folder / "config.json").exists():
        widener.train(
            setup.read("train"),
            dev=setup.read("dev"),
            base=ENCODERS[name],
            output=folder,
            language=setup.language,
            options=widener.TrainOptions(epochs=EPOCHS.get(name), resume=True),
            monitor=Shown(),
        )
    test, tagger = setup.read("test"), widener.Tagger(folder)
    began = time.perf_counter()
    scores, pieces = readings_of(tagger, test, {name: {}})[name]
    rate = n_words(test) / (time.perf_counter() - began)
    row(name, f"F1 {100 * scores.f1:.2f}, {pieces:,} pieces, {rate:,.0f} words/s")
    row("by label", ", ".join(f"{k} {100 * one.f1:.1f}" for k, one in scores.labels.items()))


if __name__ == "__main__":
    heading("onnxruntime", "torch")
    for chosen in sys.argv[2:] or ENCODERS:
        measure(chosen, Path(sys.argv[1], chosen))
