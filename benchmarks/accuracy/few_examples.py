"""Labels of one's own from about a hundred sentences, with no options.

python -m benchmarks.accuracy.few_examples [BASE [TASK...]]

The tasks are CrossNER's fields, `wnut` and `finnish`. `product`, `band` and `writer` add one label.
"""

import sys
import time
from dataclasses import replace
from statistics import mean
from tempfile import TemporaryDirectory

import widener
from benchmarks.common import CORPORA, english, heading, row
from widener import Document

FIELDS = ("ai", "literature", "music", "politics", "science")
ADDED = {"product": "ai", "band": "music", "writer": "literature"}  # each label, and its field
TASKS = {
    "english-fast": (*FIELDS, "wnut", *ADDED),
    "english": (*FIELDS, "band"),
    "multilingual": ("finnish",),
}
N_SENTENCES = 100


def read(name: str) -> list[Document]:
    return list(widener.read(CORPORA / name))


def spread(documents: list[Document]) -> list[Document]:
    """Sentences at even steps through a corpus, with or without entities."""
    rows = [(d.words(sentence), sentence.tags) for d in documents for sentence in d.sentences]
    chosen = rows[:: len(rows) // N_SENTENCES][:N_SENTENCES]
    return [Document.from_words(*zip(*chosen, strict=True))]


def only(label: str, documents: list[Document]) -> list[Document]:
    def kept(document: Document) -> tuple:
        return tuple(replace(e, label=label.upper()) for e in document.entities if e.label == label)

    return [replace(document, entities=kept(document)) for document in documents]


def splits(task: str) -> tuple[list[Document], list[Document]]:
    if task == "wnut":  # its test set is not among the corpora
        return spread(read("wnut17/train.conll")), read("wnut17/dev.conll")
    if task == "finnish":
        return spread(read("turku/train.tsv")), read("turku/test.tsv")
    train, test = (read(f"crossner/{ADDED.get(task, task)}.{x}.txt") for x in ("train", "test"))
    return (only(task, train), only(task, test)) if task in ADDED else (train, test)


def tagged(model: str, documents: list[Document]) -> list[Document]:
    return list(widener.Tagger(model, precision="int8", threads=1).tag_many(documents))


def measure(base: str, task: str, folder: str) -> float:
    """Labels that the model keeps from its base, and that the corpus lacks, are not scored."""
    train, test = splits(task)
    began = time.process_time()
    options = widener.TrainOptions(threads=1)
    record = widener.train(train, base=base, output=folder, options=options)
    seconds = time.process_time() - began
    kept = {*record["labels"]} - {e.label for document in test for e in document.entities}
    scores = widener.score(test, tagged(folder, test), ignore=kept)
    row(f"{base}, {task}", f"F1 {100 * scores.f1:.1f}, trained in {seconds:.0f} CPU seconds")
    if task in ADDED:
        news = english("testa")[::6]
        before, after = tagged(base, news), tagged(folder, news)
        for name, found, names in (
            ("before", before, {}),
            ("after", after, {}),
            ("after, with the new label as its parent", after, record["parents"]),
        ):
            f1 = widener.score(news, found, label_map=names).f1
            row(f"the old labels on news, {name}", f"F1 {100 * f1:.1f}")
    else:
        row("by label", ", ".join(f"{k} {100 * one.f1:.0f}" for k, one in scores.labels.items()))
        row("kept and not scored", ", ".join(sorted(kept)) or "none")
    return scores.f1


if __name__ == "__main__":
    heading("onnxruntime", "torch")
    for base in sys.argv[1:2] or TASKS:
        figures = {}
        for task in sys.argv[2:] or TASKS[base]:
            with TemporaryDirectory() as folder:
                figures[task] = measure(base, task, folder)
        if figures.keys() >= {*FIELDS}:
            row(f"{base}, mean of the fields", f"F1 {100 * mean(map(figures.get, FIELDS)):.1f}")
