"""F1 on each kind of text.

python -m benchmarks.accuracy.kinds [--half dev] [--single] [--words] MODEL...
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import widener
from benchmarks.common import row
from benchmarks.panel import LABELS, panel, raw
from benchmarks.taggers import Spans, tagger

RESULTS = Path(__file__).parents[2] / "build" / "kinds"
# Corpora and taggers differ on these, so they count on neither side.
_NAME = re.compile(r"(?:the\s+)?(.+?)(?:\s*['\u2019]s?|\s*\.)?", re.IGNORECASE | re.DOTALL)


def f1(gold: Sequence[widener.Document], found: Sequence[Spans]) -> float:
    def keys(sides: Sequence[Spans]) -> set[tuple]:
        return {
            (i, *_NAME.fullmatch(gold[i].text, start, end).span(1), label)
            for i, spans in enumerate(sides)
            for start, end, label in spans
            if label in LABELS
        }

    wanted, given = (
        keys([[(e.start, e.end, e.label) for e in d.entities] for d in gold]),
        keys(found),
    )
    return 200 * len(wanted & given) / (len(wanted) + len(given))


def result_path(model: str, half: str = "test", *variant: str) -> Path:
    return RESULTS / f"{'-'.join([Path(model).name, half, *variant])}.json"


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("models", nargs="+")
    parser.add_argument("--half", choices=["dev", "test"], default="test")
    parser.add_argument("--single", action="store_true", help="read without context")
    parser.add_argument("--words", action="store_true", help="give the corpora's own words")
    arguments = parser.parse_args()
    kinds = panel(arguments.half)
    if not arguments.words:
        kinds = {kind: [raw(d) for d in documents] for kind, documents in kinds.items()}
    RESULTS.mkdir(parents=True, exist_ok=True)
    row("model", " | ".join([*kinds, "mean"]))
    for model in arguments.models:
        tag = tagger(model, **{"method": "single"} if arguments.single else {})
        figures = {
            kind: f1(gold, tag(gold if arguments.words else [d.text for d in gold]))
            for kind, gold in kinds.items()
        }
        figures["mean"] = mean(figures.values())
        row(model, " | ".join(f"{figure:.1f}" for figure in figures.values()))
        variant = [name for name in ("single", "words") if getattr(arguments, name)]
        result_path(model, arguments.half, *variant).write_text(json.dumps(figures))
