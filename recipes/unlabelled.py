"""The text that the teachers of the small models read: each source's passages richest in names.

Half of the sources are NLTK's, in the folder NLTK_DATA.
"""

import csv
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, takewhile
from pathlib import Path
from xml.etree import ElementTree

import widener
from benchmarks.accuracy.parties import contracts
from benchmarks.common import CORPORA, english
from benchmarks.panel import from_rows, panel, raw, sentences_of

_PASSAGE = 80  # words, after which a passage ends with its paragraph or sentence
_SHARED = 8  # words in a row that mark a passage as a copy of held-out text


def write_texts(folder: Path) -> None:
    kinds = {
        "general": general(),
        "general-richest": general(0.3),
        "business": business(),
        "business-richest": business(0.45),
    }
    for name, texts in kinds.items():
        if not (path := folder / f"{name}.jsonl").exists():
            widener.write(map(widener.Document, texts), path)


def general(share: float = 1) -> Iterator[str]:
    """News, Wikipedia, tweets and fiction: 776,000 words, or the richest `share` of them."""
    return _chosen(_sources(Path(os.environ["NLTK_DATA"], "corpora")), share)


def business(share: float = 1) -> Iterator[str]:
    """Contracts, mail, judgments and meetings, but for those that are held out."""
    return _chosen(_business_sources(), share)


def _chosen(sources: Iterable[tuple[int, Iterable[str]]], share: float) -> Iterator[str]:
    for n_words, passages in sources:
        fresh = [p for p in dict.fromkeys(passages) if _barred().isdisjoint(_runs(p))]
        yield from richest(fresh, round(share * n_words))


@cache
def _barred() -> set[tuple[str, ...]]:
    held_out = [d for half in ("dev", "test") for kind in panel(half).values() for d in kind]
    return {run for d in (*held_out, *english("testa"), *english("testb")) for run in _runs(d.text)}


def richest(passages: list[str], n_words: int) -> list[str]:
    """A capitalised word counts for more the fewer passages have it, in any case."""
    words = {passage: set(re.findall(r"[^\W\d]{2,}", passage)) for passage in passages}
    counts = Counter(word.lower() for own in words.values() for word in own)

    def worth(passage: str) -> float:
        names = sorted(word.lower() for word in words[passage] if word[0].isupper())
        return sum(counts[name] ** -0.5 for name in names) / (len(passage.split()) + 10)

    ranked = sorted(filter(str.strip, passages), key=worth, reverse=True)
    totals = accumulate(len(passage.split()) for passage in ranked)
    return ranked[: sum(1 for _ in takewhile(n_words.__ge__, totals))]


def _sources(nltk: Path) -> Iterator[tuple[int, Iterable[str]]]:
    """The most words to take from each, and its passages."""
    fields = sorted(CORPORA.glob("crossner/*.test.txt"))
    yield 85_000, _sentences(fields)
    yield 50_000, _sentences(sorted(CORPORA.glob("wnut17/*.conll")))
    xquad = json.loads((CORPORA / "xquad/xquad.en.json").read_text("utf-8"))["data"]
    yield 25_000, (p["context"] for article in xquad for p in article["paragraphs"])
    yield 55_000, (row[3] for row in _rows("mrpc/*.txt", delimiter="\t", quoting=csv.QUOTE_NONE))
    yield 20_000, (row[0] for row in _rows("stsb/*.csv"))
    yield 15_000, _tagged(_texts(CORPORA, "litbank/entities/*.txt", "utf-8"), "")

    premises = (
        t for file in sorted(nltk.glob("rte/*.xml")) for t in ElementTree.parse(file).iter("t")
    )
    yield 85_000, (" ".join("".join(premise.itertext()).split()) for premise in premises)
    stories = re.findall(r"<TEXT>(.*?)</TEXT>", "".join(_texts(nltk, "ieer/*_*")), re.DOTALL)
    yield 40_000, _prose((re.sub("<.*?>", "", story) for story in stories), r"\n\t")
    # "vs" marks the tables of earnings, which are all alike.
    stories = [s.replace("&lt;", "<") for s in _texts(nltk, "reuters/*/*") if " vs " not in s]
    yield 70_000, _prose((story.replace("\n", "\n    ", 1) for story in stories), r"\n {4}")
    yield 30_000, _prose("\n\n".join(_texts(nltk, "abc/*.txt")).split("\n\n"), r"\n")
    yield 60_000, _tagged(_texts(nltk, "brown/c[abce]??"), r"/[^/\s]+(?!\S)")
    yield 130_000, _tagged(_texts(nltk, "masc_tagged/written/*", "utf-8"), r"_[^_\s]+(?!\S)")


def _business_sources() -> Iterator[tuple[int, Iterable[str]]]:
    yield 110_000, _as_typed(one.text for one in contracts("train"))
    yield 60_000, _as_typed(one.text for one in widener.read(CORPORA / "enron"))
    judgments = json.loads((CORPORA / "tab/train.json").read_text("utf-8"))
    yield 50_000, _as_typed(one["text"] for one in judgments)
    yield 20_000, _as_typed(_texts(CORPORA, "meetings/*.txt", "utf-8"))


def _as_typed(texts: Iterable[str]) -> Iterator[str]:
    """Passages that keep their layout, and end with a line or a sentence."""
    passage = re.compile(rf"(?s)(?:\S+\s+){{0,{_PASSAGE}}}.*?(?:\n|[a-z]{{4}}\.\s|$)")
    return (one.strip() for text in texts for one in passage.findall(text))


def _texts(folder: Path, pattern: str, encoding: str = "latin-1") -> list[str]:
    files = sorted(folder.glob(pattern))
    if not files:
        raise FileNotFoundError(folder / pattern)
    return [file.read_text(encoding) for file in files]


def _rows(pattern: str, **dialect: object) -> Iterator[list[str]]:
    for text in _texts(CORPORA, pattern, "utf-8-sig"):
        yield from csv.reader(text.strip().split("\n"), **dialect)


def _sentences(files: list[Path]) -> Iterator[str]:
    return (raw(one).text for file in files for one in sentences_of(widener.read(file)))


def _prose(texts: Iterable[str], between_paragraphs: str) -> Iterator[str]:
    for text in texts:
        for passage in _passages(re.split(between_paragraphs, _mended(text))):
            yield "\n\n".join(" ".join(words) for words in passage)


def _tagged(texts: Iterable[str], tag: str) -> Iterator[str]:
    """From a sentence to a line, split into words that may each end in a `tag`."""
    for text in texts:
        for passage in _passages(_mended(re.sub(tag, "", text)).splitlines()):
            yield raw(from_rows((words, ["O"] * len(words)) for words in passage)).text


def _passages(parts: Iterable[str]) -> Iterator[list[list[str]]]:
    passage: list[list[str]] = []
    for words in filter(None, map(str.split, parts)):
        passage.append(words)
        if sum(map(len, passage)) >= _PASSAGE:
            yield passage
            passage = []
    if passage:
        yield passage


def _mended(text: str) -> str:
    """Undoes what the corpora's tokenisers did to quotes, apostrophes and semicolons."""
    text = re.sub("``|''|[\u201c\u201d]", '"', text).replace("; ;", ";")
    return re.sub(r"['\u2019] (s|t|re|ve|ll|d|m)\b", r"'\1", text)


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"[a-z]+", text.lower())
    return zip(*(words[i:] for i in range(_SHARED)), strict=False)
