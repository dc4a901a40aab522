"""What redaction masks of people's names, and of ordinary words, beside Presidio with spaCy lg.

Thresholds are swept on the panel's dev half, from one reading of it. The test half is read once, at
the default threshold. Each kind of text is one run, so names spread within it.
"""

import argparse
import re
import sys
from collections import Counter
from dataclasses import replace
from importlib.util import find_spec
from statistics import mean

import widener
from benchmarks.common import heading
from benchmarks.panel import LABELS, panel, raw
from widener.case.find import trimmed
from widener.context.entities import decide
from widener.pipeline import marks_of
from widener.redaction import THRESHOLD
from widener.redaction.policy import Policy
from widener.rules import Rules

THRESHOLDS = (None, 0.3, 0.1, 0.03, 0.01)
CHOICES = {"--labels PER": ["PER"], "--labels PER,ORG,LOC": LABELS, "all labels": None}


def shares(gold, masked) -> tuple[float, float]:
    """Per cent of the words of people's names wholly masked, and of ordinary words at all."""
    n = Counter()
    for document, spans in zip(gold, masked, strict=True):
        covered = {at for span in spans for at in range(span.start, span.end)}
        labels = {at: e.label for e in document.entities for at in range(e.start, e.end)}
        for word in re.finditer(r"\w+", document.text):
            label, own = labels.get(word.start()), range(*word.span())
            n[label] += 1
            n[label, "masked"] += (all if label else any)(at in covered for at in own)
    return tuple(100 * n[label, "masked"] / max(n[label], 1) for label in ("PER", None))


class Ours:
    def __init__(self, tagger, gold):
        self.engine, rules = tagger.engine, Rules(patterns=True)
        self.scores = list(self.engine.read(widener.Document(one.text) for one in gold))
        self.patterns = [tuple(rules.find(one.text)) for one in gold]

    def tagged(self, threshold):
        engine = self.engine
        return [decide(one, engine.tagset, engine.reading, threshold) for one in self.scores]

    def masked(self, threshold):
        """For each choice of labels, each document's masks."""
        documents = [
            replace(one, entities=tuple(trimmed(one.entities, one.text)), nested=patterns)
            for one, patterns in zip(self.tagged(threshold), self.patterns, strict=True)
        ]
        return {
            name: [[m for m in own if m.stand_in] for own in marks_of(documents, Policy(labels))]
            for name, labels in CHOICES.items()
        }


def presidio():
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # offline
    if not find_spec("en_core_web_lg"):  # Presidio would download it unasked
        sys.exit("Install spaCy's en_core_web_lg first, or pass --half dev.")
    return AnalyzerEngine(nlp_engine=NlpEngineProvider().create_engine())


def table(first: str, figures: dict[object, dict[str, tuple[float, float]]]) -> None:
    columns = list(next(iter(figures.values())))
    print(f"\n| {first} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for name, row in figures.items():
        print(
            f"| {name} | {' | '.join(f'{a:.1f} / {b:.1f}' for a, b in row.values())} |", flush=True
        )


def means(rows):
    return {name: tuple(map(mean, zip(*(r[name] for r in rows), strict=True))) for name in rows[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model")
    parser.add_argument("--half", choices=("dev", "test"), help="only this half")
    parser.add_argument("--sample", type=int, help="about this many characters of each kind")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    heading("presidio-analyzer", "spacy")
    print("Per cent of the words of people's names masked / of ordinary words lost.")
    tagger = widener.Tagger(options.model, threads=options.threads)

    def kinds(half):
        for kind, documents in panel(half).items():
            gold, size = [], 0
            for document in map(raw, documents):
                if not options.sample or size < options.sample:
                    gold.append(document)
                    size += len(document.text)
            yield kind, gold, Ours(tagger, gold)

    if options.half != "test":
        swept = {threshold: [] for threshold in THRESHOLDS}
        for _, gold, ours in kinds("dev"):
            for threshold, rows in swept.items():
                rows.append({name: shares(gold, m) for name, m in ours.masked(threshold).items()})
        table("dev: threshold", {one or "none": means(rows) for one, rows in swept.items()})
    if options.half != "dev":
        analyzer, figures = presidio(), {}
        for kind, gold, ours in kinds("test"):
            theirs = [analyzer.analyze(one.text, "en") for one in gold]
            masked = ours.masked(THRESHOLD) | {
                "Presidio, PERSON": [[r for r in rs if r.entity_type == "PERSON"] for rs in theirs],
                "Presidio, all": theirs,
            }
            figures[kind] = {name: shares(gold, spans) for name, spans in masked.items()}
        table(f"test, at {THRESHOLD}", figures | {"mean": means(list(figures.values()))})


if __name__ == "__main__":
    main()
