import re
from dataclasses import replace

from widener import Document, Entity


def marked(text, id=None, **more):
    """A document from a text such as "Mr [Varnick] of [Quorix|ORG]". PER needs no label."""
    plain, entities = "", []
    for i, part in enumerate(re.split(r"\[([^\]]*)\]", text)):
        if i % 2:
            part, _, label = part.partition("|")
            entities.append(Entity(len(plain), len(plain) + len(part), label or "PER", part))
        plain += part
    return Document(plain, id, tuple(entities), **more)


def guessed(text, id=None, score=0.9):
    """As `marked`, with the entities as a model would give them."""
    document = marked(text, id)
    return replace(document, entities=tuple(replace(e, score=score) for e in document.entities))
