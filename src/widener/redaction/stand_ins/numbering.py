"""One name, one number."""

from collections.abc import Iterable, Sequence

from widener.document import Document, Entity
from widener.documents.edits import apply
from widener.labels import PERSON
from widener.names.people import TITLES, title_before
from widener.names.phrases import squeeze
from widener.redaction.masks import Mask
from widener.redaction.stand_ins.key import Entry, Key


class Numbering:
    def __init__(self, key: Key, earlier: Iterable[tuple[Entry, int]] = ()) -> None:
        """`earlier` pairs each entry of the key with the name that it was grouped with."""
        self.key = key
        self._entries: dict[tuple[str, int], Entry] = {}
        self._by_spelling: dict[tuple[str, str, str], Entry] = {}
        for entry, name in earlier:
            self._entries.setdefault((entry.label, name), entry)
            self._by_spelling.setdefault((entry.label, entry.title, squeeze(entry.name)), entry)

    def entry(self, mask: Mask) -> Entry:
        """That of its name, which is new if the key has none."""
        name = mask.label, mask.name
        if name not in self._entries:
            # A surname that several share is in no one's group, and must still keep its number.
            spelt = self._by_spelling
            same = spelt and spelt.get((mask.label, mask.title, squeeze(mask.text)))
            self._entries[name] = same or self.key.new(mask.label)
        return self._entries[name]

    def note(self, mask: Mask) -> None:
        """Let the key know how this mention was written."""
        entry = self.entry(mask)
        entry.add(mask.spelling or mask.text)
        entry.person |= bool(mask.person)
        if not TITLES.get(entry.title.lower()):  # one that gives a gender says the most
            entry.title = mask.title or entry.title


def titled(mask: Mask, text: str) -> Mask:
    title = mask.person and title_before(text, mask.start)[0].rstrip(".").capitalize()
    return mask._replace(title=title) if title else mask


def with_masks(text: str, masks: Sequence[Mask]) -> Document:
    """What grouping is to see: each name in its usual spelling, and people under one label."""
    entities, shift = [], 0
    for mask in masks:
        said, start = mask.spelling or mask.text, mask.start + shift
        entities.append(
            Entity(start, start + len(said), PERSON if mask.person else mask.label, said)
        )
        shift += len(said) - len(mask.text)
    respelt = apply(text, ((m.start, m.end, m.spelling) for m in masks if m.spelling))
    return Document(respelt, entities=tuple(entities))


def naming(name: str, label: str, title: str = "") -> Document:
    """A document of one name, to learn which group that falls in."""
    text = f"{title} {name}".lstrip()
    return Document(text, entities=(Entity(len(text) - len(name), len(text), label, name),))
