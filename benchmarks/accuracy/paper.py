"""A model on the paper's corpora.

python -m benchmarks.accuracy.paper dev SETUP MODEL [WAY...]
    Tries ways of reading.
python -m benchmarks.accuracy.paper test SETUP MODEL [VOTES MENTION [WINDOW]]
    Reads once, in that way or else as the model records.
"""

import json
import sys
from dataclasses import replace

import widener
from benchmarks.accuracy.kinds import RESULTS, result_path
from benchmarks.common import CORPORA, heading, row
from widener.labels import LABELS, ORGANISATION, OTHER, PERSON, PLACE, TREE
from widener.scoring.bootstrap import interval
from widener.scoring.pairing import Pair
from widener.scoring.scores import count
from widener.studies.rereading import repredict
from widener.studies.setup import Setup
from widener.training.tag.calibration import MENTION_WEIGHTS

WAYS = {
    "single": {"method": "single"},
    "1 vote": {"votes": 1},
    "2 votes": {"votes": 2},
    "384 pieces": {"votes": 1, "window": 384},
}


def by_file(setup: Setup, split: str, model: str, changes: dict) -> dict[str, dict]:
    """Each reading's pairs, for each file and for all of them."""
    engine = widener.Tagger(model, precision="int8").engine
    readings = {name: replace(engine.reading, **own) for name, own in changes.items()}
    results = {}
    for path in getattr(setup, split):
        found = repredict(engine, list(widener.read(path)), readings)
        results[path.name] = {name: in_corpus(pairs) for name, (pairs, _) in found.items()}
    if len(results) > 1:
        results["both"] = {n: [p for own in results.values() for p in own[n]] for n in readings}
    return results


def in_corpus(pairs: list[Pair]) -> list[Pair]:
    """A label that the corpus lacks counts as its parent, or if it is of no name, not at all."""
    gold = {entity.label for pair in pairs for entity in pair.gold.entities}
    known = gold | {PERSON, ORGANISATION, PLACE, OTHER}

    def scored(entity: widener.Entity) -> widener.Entity | None:
        if label := TREE.among(entity.label, known):
            return replace(entity, label=label)
        return None if entity.label in LABELS else entity

    return [replace(p, predicted=tuple(filter(None, map(scored, p.predicted)))) for p in pairs]


def f1(pairs: list[Pair]) -> str:
    return f"{100 * count(pairs).f1:.2f}"


def labels(pairs: list[Pair]) -> str:
    return ", ".join(f"{name} {100 * one.f1:.1f}" for name, one in count(pairs).labels.items())


def on_dev(setup: Setup, model: str, *chosen: str) -> None:
    ways = chosen or WAYS
    changes = {(way, w): WAYS[way] | {"mention_vote": w} for way in ways for w in MENTION_WEIGHTS}
    row("mention vote", " | ".join(map(str, MENTION_WEIGHTS)))
    for file, pairs in by_file(setup, "dev", model, changes).items():
        for way in ways:
            row(f"{file}, {way}", " | ".join(f1(pairs[way, w]) for w in MENTION_WEIGHTS))
        row(f"{file}, {way}, 0.5", labels(pairs[way, 0.5]))


def on_test(setup: Setup, model: str, *chosen: str) -> None:
    kinds = {"votes": int, "mention_vote": float, "window": int}
    change = {name: kinds[name](value) for name, value in zip(kinds, chosen, strict=False)}
    for file, readings in by_file(setup, "test", model, {"chosen": change}).items():
        pairs = readings["chosen"]
        low, high = (100 * interval(pairs)[end] for end in ("low", "high"))
        row(file, f"{f1(pairs)} ({low:.1f} to {high:.1f}) | {labels(pairs)}")
    RESULTS.mkdir(parents=True, exist_ok=True)
    result_path(model, setup.name).write_text(json.dumps({"f1": float(f1(pairs))}))


if __name__ == "__main__":
    heading("onnxruntime")
    split, name, *rest = sys.argv[1:]
    {"dev": on_dev, "test": on_test}[split](Setup.load(name, CORPORA), *rest)
