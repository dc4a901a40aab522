"""F1 on corpora's own words, and on the same text as widener splits it: [MODEL [EVERY]]."""

import re
import sys
import textwrap
from dataclasses import replace

import widener
from benchmarks.common import CORPORA, heading, row
from widener.models.remembering import RememberingEncoder

SETS = {
    "CoNLL-2003 dev": ("conll2003-en/eng.testa", {"PER", "ORG", "LOC", "MISC"}),
    "EWT dev": ("uner-ewt/en_ewt-ud-dev.iob2", {"PER", "ORG", "LOC"}),
}


def wrapped(text: str) -> str:
    """Whole sentences run together in 72 columns. Offsets stay, as spaces become line ends."""
    wrapper = textwrap.TextWrapper(73, drop_whitespace=False, break_long_words=False)
    wrapper.break_on_hyphens = wrapper.expand_tabs = wrapper.replace_whitespace = False
    paragraphs = re.sub(r"(?<=[.?!])\n", " ", text).split("\n")
    return "\n".join(
        re.sub(" \0|\0 ", "\n", "\0".join(wrapper.wrap(p))).replace("\0", "") for p in paragraphs
    )


def f1(gold: list[widener.Document], found: list[widener.Document], labels: set[str]) -> str:
    wanted, given = (
        {
            (i, entity.start, entity.end, entity.label)
            for i, document in enumerate(documents)
            for entity in document.entities
            if entity.label in labels
        }
        for documents in (gold, found)
    )
    return f"{200 * len(wanted & given) / (len(wanted) + len(given)):.2f}"


def main(model: str | None = None, every: str = "1") -> None:
    heading()
    engine = widener.Tagger(model).engine
    for name, (path, labels) in SETS.items():
        gold = list(widener.read(CORPORA / path))[:: int(every)]
        shared = replace(engine, encoder=RememberingEncoder(engine.encoder))
        for kind, documents in {
            "its own words": gold,
            "raw, a sentence to a line": [widener.Document(one.text) for one in gold],
            "raw, wrapped": [widener.Document(wrapped(one.text)) for one in gold],
        }.items():
            row(f"{name}, {kind}", f1(gold, list(shared.tag_many(documents)), labels))


if __name__ == "__main__":
    main(*sys.argv[1:])
