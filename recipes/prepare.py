"""Writes the corpora that the recipes derive from the public ones."""

from dataclasses import replace
from pathlib import Path

import widener
from benchmarks.common import CORPORA, english
from benchmarks.more_languages import LANGUAGES, corpus
from benchmarks.panel import from_rows, panel, rows_of
from recipes.contracts import agreements
from recipes.tables import tables

BUILD = Path(__file__).parent.parent / "build" / "data"
# CrossNER's labels that are ours. Some of those under "?" are organisations, and some are not.
_FIELDS = {
    "PER": "person politician writer musicalartist scientist researcher",
    "ORG": "organisation politicalparty band university",
    "LOC": "location country",
    "MISC": "album award book event poem song",
    "?": "academicjournal astronomicalobject conference election magazine",
}


def in_our_labels(field: widener.Document) -> widener.Document:
    ours = {theirs: label for label, own in _FIELDS.items() for theirs in own.split()}
    entities = (replace(e, label=ours[e.label]) for e in field.entities if e.label in ours)
    return replace(field, entities=tuple(entities))


def with_handles_open(words: list[str], tags: list[str]) -> tuple[list[str], list[str]]:
    """The Broad Twitter Corpus parts "@" from a handle and labels both, which Tweebank does not."""
    rows: list[tuple[str, str]] = []
    for word, tag in zip(words, tags, strict=True):
        if rows and rows[-1][0] in ("@", "#"):
            mark = rows.pop()[0]
            word, tag = mark + word, "B-?"
        rows.append((word, tag))
    return [word for word, _ in rows], [tag for _, tag in rows]


def prepare() -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    tweets = (row for d in widener.read(CORPORA / "btc/btc.train") for row in rows_of(d))
    widener.write((from_rows([with_handles_open(*row)]) for row in tweets), BUILD / "btc.jsonl")
    files = [f for split in ("train", "dev") for f in sorted(CORPORA.glob(f"crossner/*.{split}.*"))]
    fields = (in_our_labels(field) for file in files for field in widener.read(file))
    widener.write(fields, BUILD / "crossner.jsonl")
    for language in LANGUAGES:
        widener.write(corpus(language, "train"), BUILD / f"train-{language}.jsonl")

    names = {(e.label, e.text) for d in english("train") for e in d.entities if e.text.istitle()}
    people = sorted(text for label, text in names if label == "PER" and " " in text)
    places = sorted(text for label, text in names if label == "LOC" and "." not in text)
    widener.write(agreements(400, people, places), BUILD / "contracts.jsonl")
    firms = sorted(text for label, text in names if label == "ORG")
    teams = sorted({*places} & {*firms})  # named after their towns
    cells = {"PER": people, "LOC": places + 5 * teams, "ORG": [one for one in firms if " " in one]}
    widener.write(tables(350, cells), BUILD / "tables.jsonl")

    dev = panel("dev")
    sample = [d for kind in ("world news", "web", "Wikipedia", "tweets") for d in dev[kind][::3]]
    widener.write(sample, BUILD / "dev.jsonl")
    widener.write(english("testa")[::4], BUILD / "dev-news.jsonl")
    spanish, dutch = (widener.read(CORPORA / f"conll2002/{x}.testa") for x in ("esp", "ned"))
    sample = [from_rows(rows_of(next(iter(spanish)))[:400]), *list(dutch)[::4]]
    widener.write(sample, BUILD / "dev-languages.jsonl")


if __name__ == "__main__":
    prepare()
