import re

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
