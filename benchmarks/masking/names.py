"""How much of people's names `redact` masks on the panel: python -m benchmarks.masking.names

Each kind of text is one run, so names spread within it.
"""

import argparse
import re
from collections.abc import Sequence
from statistics import mean

import widener
from benchmarks.common import heading, row
from benchmarks.masking.gold import Span
from benchmarks.masking.ours import masks_of
from benchmarks.panel import panel, raw
from widener.labels import PERSON


def share(gold: Sequence[widener.Document], masks: Sequence[Sequence[Span]]) -> float:
    """Per cent of the words of people's names that are masked whole."""
    return 100 * mean(
        covered.issuperset(range(*word.span()))
        for document, own in zip(gold, masks, strict=True)
        for covered in [{at for span in own for at in range(*span)}]
        for entity in document.entities
        if entity.label == PERSON
        for word in re.compile(r"\w+").finditer(document.text, entity.start, entity.end)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["english-detailed", "english"])
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    heading()
    kinds = {kind: list(map(raw, own)) for kind, own in panel(arguments.half).items()}
    row("model", " | ".join([*kinds, "mean"]))
    for model in arguments.models:
        tagger = widener.Tagger(model)
        shares = [
            share(gold, masks_of([one.text for one in gold], tagger=tagger))
            for gold in kinds.values()
        ]
        row(model, " | ".join(f"{one:.1f}" for one in [*shares, mean(shares)]))
