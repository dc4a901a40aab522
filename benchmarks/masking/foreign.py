"""Text in other languages: how often `redact` notices it, and how much of its names it masks.

python -m benchmarks.masking.foreign noticing|names dev|test
"""

import json
import sys
import warnings
from collections.abc import Iterator

import regex

import widener
from benchmarks.common import CORPORA, row
from benchmarks.masking import ours
from benchmarks.more_languages import LANGUAGES, corpus
from benchmarks.panel import panel, raw, sentences_of
from widener import Document
from widener.options import MASKING_MODEL, MULTILINGUAL_MODEL
from widener.redaction.finding.foreign import foreign_parts
from widener.tagger import TagOptions

_WORD = regex.compile(r"\p{Han}|[\p{L}--\p{Han}]+", regex.VERSION1)
_N_TEXTS = 200
_ENGLISH = "Thank you for your letter. We have passed it on, and this is what they wrote back:"


def sentences(language: str, split: str) -> list[Document]:
    half = "a" if split == "dev" else "b"
    files = {"es": f"conll2002/esp.test{half}", "nl": f"conll2002/ned.test{half}"}
    files["fi"] = f"turku/{split}.tsv"
    if language == "zh":
        return corpus(language, split)
    read = widener.read(CORPORA / files[language]) if language in files else corpus(language, split)
    return [raw(one) for one in sentences_of(read)]


def texts(own: list[Document], n_words: int) -> Iterator[Document]:
    """Whole sentences, up to the first that brings a text to so many words."""
    text, entities = "", []
    for one in own:
        at = len(text)
        entities += [
            widener.Entity(e.start + at, e.end + at, e.label, e.text) for e in one.entities
        ]
        text += one.text + " "
        if len(_WORD.findall(text)) >= n_words:
            yield Document(text, entities=tuple(entities))
            text, entities = "", []


def english(split: str) -> dict[str, list[str]]:
    def read(*names: str) -> list[str]:
        return [one.text for name in names for one in widener.read(CORPORA / name)]

    mail = sorted(path for path in (CORPORA / "enron").rglob("*") if path.is_file())
    people = [
        entity.text
        for language in ("es", "nl", "fi", "de", "pt")
        for one in sentences(language, split)
        for entity in one.entities
        if entity.label == "PER"
    ]
    cells = widener.read("recipes/written/later/cells.txt", lines="document")
    records = "".join(read_text(f"recipes/written/later/records-{n}.txt") for n in (1, 2))
    whole = {
        "mail": [read_text(path) for path in mail],
        "openings of contracts": read("cuad/contracts.jsonl"),
        "meetings": [read_text(path) for path in sorted(CORPORA.glob("meetings/*.txt"))],
        "judgments": read("tab/unmarked.jsonl"),
        "biographies": [
            one["text"] for one in json.loads(read_text(CORPORA / "biographies/biographies.json"))
        ],
        "logs, tables and forms": unmarked(records).split("\n=== "),
        "cells": [unmarked(one.text) for one in cells],
        "lists of 50 foreign names": [
            "\n".join(people[at : at + 50]) for at in range(0, len(people), 50)
        ],
    }
    own = slice(("dev", "test").index(split), None, 2)
    kinds = {kind: [raw(one).text for one in documents] for kind, documents in panel(split).items()}
    return {kind: found[own] for kind, found in whole.items()} | kinds


def read_text(path: object) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:  # noqa: PTH123
        return file.read()


def unmarked(text: str) -> str:
    return regex.sub(r"\[\[|\|[A-Z]+\]\]", "", text)


def noticing(split: str) -> None:
    row("language", "noticed (and named rightly) in 10 words | 25 | 100 | 25 amid English")
    for language in ("es", "nl", "fi", *LANGUAGES):
        own, figures = sentences(language, split), []
        for n_words, around in ((10, ""), (25, ""), (100, ""), (25, _ENGLISH)):
            found = [
                {part.language for part in foreign_parts(f"{around}\n{one.text}\n{around}")}
                for one in list(texts(own, n_words))[:_N_TEXTS]
            ]
            noticed, right = sum(map(bool, found)), sum(language in one for one in found)
            figures.append(f"{100 * noticed / len(found):.1f} ({100 * right / len(found):.1f})")
        row(language, " | ".join(figures))
    for kind, own in english(split).items():
        row(kind, f"{sum(any(foreign_parts(text)) for text in own)} of {len(own)}")


def names(split: str) -> None:
    warnings.simplefilter("ignore", widener.WidenerWarning)
    own = {
        one: list(texts(sentences(one, split), 150))[::3][:8] for one in ("es", "fi", "de", "zh")
    }
    everything = [one.text for documents in own.values() for one in documents]
    row("model", "language | words of people masked | of other names | other words masked")
    for model in (MASKING_MODEL, MULTILINGUAL_MODEL, None):
        masks = iter(ours.masks_of(everything, tagger=TagOptions(model, threads=1), policy="all"))
        for language, documents in own.items():
            tally: dict[str, list[bool]] = {"PER": [], "name": [], "other": []}
            for document in documents:
                masked = {at for span in next(masks) for at in range(*span)}
                kinds = {at: e.label for e in document.entities for at in range(e.start, e.end)}
                for word in _WORD.finditer(document.text):
                    kind = kinds.get(word.start(), "other")
                    tally[kind if kind in tally else "name"].append(word.start() in masked)
            shares = (f"{100 * sum(one) / len(one):.1f} of {len(one)}" for one in tally.values())
            row(model or "the default", " | ".join([language, *shares]))


if __name__ == "__main__":
    {"noticing": noticing, "names": names}[sys.argv[1]](sys.argv[2])
