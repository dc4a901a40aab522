"""F1 for PER, ORG and LOC in German, Danish, Swedish, Portuguese and Chinese.

python -m benchmarks.accuracy.more_languages dev|test MODEL [LANGUAGE...]
"""

import sys
from dataclasses import replace

import widener
from benchmarks.common import heading, row
from benchmarks.more_languages import LANGUAGES, corpus
from benchmarks.panel import LABELS
from widener.scoring.bootstrap import interval
from widener.scoring.pairing import pair_up
from widener.scoring.scores import count

_GERMAN_STEP = 4  # every so many sentences are read, of a test set that is far the largest


def only_names(document: widener.Document) -> widener.Document:
    return replace(document, entities=tuple(e for e in document.entities if e.label in LABELS))


if __name__ == "__main__":
    split, model, *chosen = sys.argv[1:]
    heading("onnxruntime")
    for language in chosen or LANGUAGES:
        step = _GERMAN_STEP if (language, split) == ("de", "test") else 1
        gold = [only_names(one) for one in corpus(language, split)[::step]]
        found = widener.Tagger(model, language=language).tag_many(gold)
        pairs = list(pair_up(gold, [only_names(one) for one in found]))
        low, high = (100 * interval(pairs)[end] for end in ("low", "high"))
        row(language, f"{100 * count(pairs).f1:.2f} ({low:.1f} to {high:.1f})")
