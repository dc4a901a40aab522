"""Eight kinds of English that no built-in model is trained on, each in a dev and a test half."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import widener
from benchmarks.common import CORPORA, english
from widener import Document
from widener.align import align
from widener.segment import Segmenter
from widener.tags import span_tags

LABELS = ("PER", "ORG", "LOC")
_OURS = {"Person": "PER", "Organization": "ORG", "Location": "LOC", "Facility": "LOC"}
_CLOSES = re.compile(r"[.,;:!?%)\]]+|['\u2019](s|re|ve|ll|d|m)?|n['\u2019]t", re.IGNORECASE)
_CLAUSES = 25  # sentences in a stretch of an agreement: there are too few to part whole


def panel(half: str) -> dict[str, list[Document]]:
    """Gold documents of PER, ORG and LOC. Choose on "dev", and report "test"."""
    own = slice(("dev", "test").index(half), None, 2)
    news = english("testa" if half == "dev" else "testb")[::4]
    pud = _read("uner-pud/en_pud-ud-test.iob2")
    tweets = [
        *sentences_of(_read("tweebank/dev.bio")),
        *[tweet for tweet in sentences_of(_read("btc/btc.dev")) if "@" not in tweet.text],
    ]
    kinds = {
        "news": news,
        "world news": [_article(d) for d in _read("worldwide", tag_column=2)[own]],
        "web": _read("uner-ewt/en_ewt-ud-dev.iob2")[own],
        "Wikipedia": [d for d in pud if str(d.id).startswith("w")][own],
        "tweets": tweets[own],
        "contracts": [_agreement(d, own) for d in _read("sec-filings/FIN3.txt")],
        "lower case": [_cased(d, str.lower) for d in news],
        "capitals": [_cased(d, str.upper) for d in news],
    }
    return {kind: [_three_labels(d) for d in documents] for kind, documents in kinds.items()}


def raw(document: Document) -> Document:
    """The document as it would be typed: running text, a headline on a line of its own."""
    text, moved = "", {}
    for sentence in document.sentences:
        text += "" if not text else " " if re.search(r"[.!?][\"')]?$", text[-2:]) else "\n\n"
        joined, quoted = True, False
        for (start, end), word in zip(sentence.words, document.words(sentence), strict=True):
            closes = _CLOSES.fullmatch(word) or (word == '"' and quoted)
            text += "" if joined or closes else " "
            moved[start], moved[end] = len(text), len(text) + len(word)
            text += word
            quoted ^= word == '"'
            joined = word in "([$" or (word == '"' and quoted)
    spans = [(moved[e.start], moved[e.end], e.label) for e in document.entities]
    entities = tuple(widener.Entity(a, b, label, text[a:b]) for a, b, label in spans)
    return Document(text, document.id, entities)


def rows_of(document: Document) -> list[tuple[list[str], list[str]]]:
    aligned = align(document, Segmenter())
    return [
        (document.words(sentence), span_tags(spans, len(sentence.words)))
        for sentence, spans in zip(aligned.sentences, aligned.spans, strict=True)
    ]


def from_rows(rows: Iterable[tuple[list[str], list[str]]]) -> Document:
    return Document.from_words(*zip(*rows, strict=True))


def sentences_of(documents: Iterable[Document]) -> Iterator[Document]:
    return (from_rows([row]) for document in documents for row in rows_of(document))


def _read(name: str, **options: object) -> list[Document]:
    return list(widener.read(CORPORA / name, **options))


def _article(document: Document) -> Document:
    return from_rows(rows_of(document)[1:])  # the first line is its address


def _agreement(document: Document, own: slice) -> Document:
    """The corpus labels the defined terms Lender and Borrower as people."""
    terms = ("lender", "borrower")
    names = tuple(e for e in document.entities if e.text.lower() not in terms)
    rows = rows_of(replace(document, entities=names))
    stretches = [rows[i : i + _CLAUSES] for i in range(0, len(rows), _CLAUSES)]
    return from_rows(row for stretch in stretches[own] for row in stretch)


def _cased(document: Document, change) -> Document:
    return from_rows(([change(word) for word in words], tags) for words, tags in rows_of(document))


def _three_labels(document: Document) -> Document:
    entities = (replace(e, label=_OURS.get(e.label, e.label)) for e in document.entities)
    kept = replace(document, entities=tuple(e for e in entities if e.label in LABELS))
    return from_rows(rows_of(kept))
