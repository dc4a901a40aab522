"""Corpora in five languages that the paper's set-ups lack."""

from itertools import accumulate

import widener
from benchmarks.common import CORPORA
from benchmarks.panel import from_rows, rows_of
from widener import Document, Entity

_UNIVERSAL = {"da": "da_ddt", "sv": "sv_talbanken", "pt": "pt_bosque", "zh": "zh_gsdsimp"}
LANGUAGES = ("de", *_UNIVERSAL)
_HELD_OUT = (
    5  # one in so many sentences of GermEval's dev set is chosen on, and the rest trained on
)


def corpus(language: str, split: str) -> list[Document]:
    """`split` is "train", "dev" or "test"."""
    if language == "de":
        return _german(split)
    documents = list(widener.read(CORPORA / f"uner/{_UNIVERSAL[language]}-ud-{split}.iob2"))
    return [_unspaced(one) for one in documents] if language == "zh" else documents


def _german(split: str) -> list[Document]:
    """GermEval's outer layer. Its sentences are unrelated, and we have no training set."""
    file = CORPORA / f"germeval/NER-de-{'test' if split == 'test' else 'dev'}.tsv"
    rows = [row for document in widener.read(file, tag_column=3) for row in rows_of(document)]
    return [
        from_rows([row])
        for i, row in enumerate(rows)
        if split == "test" or (i % _HELD_OUT == 0) == (split == "dev")
    ]


def _unspaced(document: Document) -> Document:
    """Chinese as it is written: with a space only between two words in the Latin alphabet."""
    text = document.text
    kept = [
        one != " " or ((around := text[i - 1] + text[i + 1]).isascii() and around.isalnum())
        for i, one in enumerate(text)
    ]
    moved = list(accumulate(kept, initial=0))
    joined = "".join(one for one, keep in zip(text, kept, strict=True) if keep)
    spans = ((moved[e.start], moved[e.end], e.label) for e in document.entities)
    entities = tuple(Entity(a, b, label, joined[a:b]) for a, b, label in spans)
    return Document(joined, document.id, entities)
