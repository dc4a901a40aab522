"""F1 on corpora's own words, and on the same text as people type it: [MODEL [EVERY]]."""

import re
import sys
import textwrap
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import widener
from benchmarks.common import CORPORA, heading, row
from widener.models.running.remembering import RememberingEncoder

SETS = {
    "CoNLL-2003 dev": ("conll2003-en/eng.testa", {"PER", "ORG", "LOC", "MISC"}),
    "EWT dev": ("uner-ewt/en_ewt-ud-dev.iob2", {"PER", "ORG", "LOC"}),
}
_LOOSE_SPACE = re.compile(
    r" (?=[,.;:!?%)]( |$)|n't\b|'(s|re|ve|ll|d|m)\b)|(?<=[($]) ", re.MULTILINE
)


def typed(path: Path, gold: list[widener.Document]) -> list[str]:
    """A sentence to a line: as the corpus records it, or else with its punctuation closed up."""
    recorded = iter(re.findall(r"^# text = (.*)", path.read_text("utf-8"), re.MULTILINE))
    texts = ["\n".join(next(recorded, "") for _ in document.sentences) for document in gold]
    return [
        text
        if "".join(text.split()) == "".join(one.text.split())
        else _LOOSE_SPACE.sub("", one.text)
        for text, one in zip(texts, gold, strict=True)
    ]


def wrapped(text: str) -> str:
    """Whole sentences run together, in 72 columns."""
    paragraphs = re.sub(r"(?<=[.?!])\n", " ", text).split("\n")
    return "\n".join(textwrap.fill(one, 72, break_long_words=False) for one in paragraphs)


def keys(documents: list[widener.Document], labels: set[str]) -> set[tuple]:
    """The entities, placed by counting all characters but spaces."""
    found = set()
    for i, document in enumerate(documents):
        place = [0, *accumulate(not character.isspace() for character in document.text)]
        found |= {(i, place[e.start], place[e.end], e.label) for e in document.entities}
    return {key for key in found if key[-1] in labels}


def main(model: str | None = None, every: str = "1") -> None:
    heading()
    engine = widener.Tagger(model).engine
    for name, (path, labels) in SETS.items():
        gold = list(widener.read(CORPORA / path))
        gold, texts = gold[:: int(every)], typed(CORPORA / path, gold)[:: int(every)]
        shared = replace(engine, encoder=RememberingEncoder(engine.encoder))
        wanted = keys(gold, labels)
        for kind, documents in {
            "its own words": gold,
            "raw, a sentence to a line": map(widener.Document, texts),
            "raw, wrapped": map(widener.Document, map(wrapped, texts)),
        }.items():
            found = keys(list(shared.tag_many(documents)), labels)
            row(f"{name}, {kind}", f"{200 * len(wanted & found) / (len(wanted) + len(found)):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
