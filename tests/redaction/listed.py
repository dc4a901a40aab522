"""Stands in for a model, so that a test says just which mentions are found."""

import re
from dataclasses import replace

from widener import Document, Entity, Rules, Tagger
from widener.documents.edits import apply
from widener.tagger import as_document


def marked(text, **more):
    """A document from "{Odo Varnick} joined {Quorix|ORG|0.4}"; a mark with no label is PER."""
    entities, plain = [], ""
    for i, part in enumerate(re.split(r"[{}]", text)):
        said, *rest = part.split("|") if i % 2 else [part]
        if i % 2:
            label, score = rest[0] if rest else "PER", float(rest[1]) if rest[1:] else None
            entities.append(Entity(len(plain), len(plain) + len(said), label, said, score))
        plain += said
    return Document(plain, entities=tuple(entities), **more)


def masked_text(document, marks):
    return apply(document.text, [(m.start, m.end, m.stand_in) for m in marks if m.stand_in])


class Listed(Tagger):
    labels = ("LOC", "ORG", "PER")
    rules = Rules()

    def __init__(self, *people):
        self.pattern = re.compile("|".join(people))
        self.asked = []

    def tag_many(self, documents, *, progress=None, threshold=None):
        for document in map(as_document, documents):
            self.asked.append(document.text)
            found = self.pattern.finditer(document.text)
            yield replace(
                document, entities=tuple(Entity(*m.span(), "PER", m[0], 0.99) for m in found)
            )
