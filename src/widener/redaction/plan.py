"""What to mask in the documents of a run, and what to put there."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from widener.document import Document
from widener.documents.edits import Edit, apply
from widener.errors import InputError
from widener.names.grouping import group
from widener.names.phrases import squeeze
from widener.redaction.keeping import Keeping
from widener.redaction.key import Entry, Key, stand_in, stand_in_pattern
from widener.redaction.known import KnownNames
from widener.redaction.numbering import Numbering, naming, with_masks
from widener.redaction.spans import Mask, disjoint, is_person, joined
from widener.rules import PATTERN_LABELS, Rules

__all__ = ["Mask", "Plan", "Policy", "is_reviewed", "own_meta"]


@dataclass(frozen=True)
class Policy:
    labels: Collection[str] | None = None  # None is all
    keep: Collection[str] = ()
    numbered: bool = False
    key: Key | None = None  # shares the numbers among documents, and gains their names
    rules: Rules = field(default_factory=lambda: Rules(patterns=True))  # for loose strings

    def chooses(self, label: str) -> bool:
        return self.labels is None or label in self.labels


def is_reviewed(document: Document) -> bool:
    """Whether a person has settled its entities, so that nothing may be added to them."""
    return document.meta.get("reviewed") is True and document.entities is not None


def own_meta(document: Document) -> dict[str, Any]:
    """Its fields, without those that a review added."""
    added = ("reviewed", "kept") if is_reviewed(document) else ()
    return {key: value for key, value in document.meta.items() if key not in added}


class Plan:
    """Takes documents with entities. It knows them by identity, so ask about the same objects."""

    def __init__(self, documents: Iterable[Document], policy: Policy) -> None:
        self.policy = policy
        self._documents = list(documents)
        self.keeping = Keeping(policy.keep)
        self._spared: dict[int, list[Mask]] = {id(one): [] for one in self._documents}
        self._masks: dict[int, list[Mask]] = {}
        self._loose: dict[tuple[str, str], set[str]] = defaultdict(set)  # stand-ins, by spelling
        entries = list(policy.key or ())
        labels = {one.label for d in self._documents for one in d.entities or ()}
        self.stand_ins = stand_in_pattern(
            {"PER", "ORG", "LOC", "MISC", *PATTERN_LABELS, *policy.rules.labels, *labels}
            | {entry.label for entry in entries}
        )

        chosen = [self._chosen(document) for document in self._documents]
        known = (
            Mask(0, 0, entry.label, one, person=entry.person)
            for entry in entries
            for one in entry.variants
            if policy.chooses(entry.label)
        )
        self._known = KnownNames(
            chain.from_iterable([*chosen, known]),
            (document.text for document in self._documents),
        )
        spans = list(map(self._spread, self._documents, chosen))
        self._settle(spans, entries)

    def masks(self, document: Document) -> list[Mask]:
        """In order, and with no overlaps."""
        return self._masks[id(document)]

    def spared(self, document: Document) -> list[Mask]:
        """What stays in the text: kept names, and with a doubt, words that may be a known name."""
        return self._spared[id(document)]

    def edits(self, document: Document) -> list[Edit]:
        return [(mask.start, mask.end, mask.stand_in) for mask in self.masks(document)]

    def masked(self, document: Document) -> str:
        return apply(document.text, self.edits(document))

    def find(self, text: str) -> list[Edit]:
        """The edits to a loose string, such as an id, a link's target or a file's name."""
        found = [Mask.over(entity) for entity in self.policy.rules.find(text)]
        found += [m for m, masked in self._known.mentions(text, code=" " not in text) if masked]
        masks = disjoint((mask for mask in found if self.policy.chooses(mask.label)), text)
        edits = []
        for mask in self._outside_stand_ins(masks, text):
            if not self.keeping.always_spares(mask.text):
                given = self._loose.get((mask.label, squeeze(mask.text)), ())
                new = next(iter(given)) if len(given) == 1 else stand_in(mask.label)
                edits.append((mask.start, mask.end, new))
        return edits

    def _chosen(self, document: Document) -> list[Mask]:
        if document.entities is None:
            raise InputError(f"{document.place}: there are no entities to redact. Tag it first.")
        entities = document.spans
        masks = [Mask.over(entity) for entity in entities if self.policy.chooses(entity.label)]
        if is_reviewed(document):
            kept = document.meta.get("kept")
            kept = kept if isinstance(kept, list) else []
            chosen: list[Mask] = []
            for mask in masks:
                spared = [mask.start, mask.end] in kept
                (self._spared[id(document)] if spared else chosen).append(replace(mask, doubt=None))
            return chosen
        # A client from a list of terms is a person too, if the model says so.
        people = {(one.start, one.end, "term") for one in entities if is_person(one.label)}
        return [
            replace(mask, person=True) if (mask.start, mask.end, mask.found_by) in people else mask
            for mask in self._outside_stand_ins(masks, document.text)
        ]

    def _outside_stand_ins(self, masks: list[Mask], text: str) -> list[Mask]:
        """So that a masked text may be masked again."""
        taken = {
            at: found for found in self.stand_ins.finditer(text) for at in range(*found.span())
        }
        return [m for m in masks if m.start not in taken or m.end > taken[m.start].end()]

    def _spread(self, document: Document, chosen: list[Mask]) -> list[Mask]:
        """The chosen spans, with every other mention of a known name."""
        text = document.text
        if is_reviewed(document):
            return disjoint(chosen, text)
        mentions: list[Mask] = []
        left: list[Mask] = []
        for mask, masked in self._known.mentions(text):
            if mask.doubt and document.meta.get("heading"):  # programs depend on a column's name
                masked = False
            if self.policy.chooses(mask.label):
                (mentions if masked else left).append(mask)
        sure = {(mask.start, mask.end) for mask in mentions if not mask.doubt}
        own = [
            replace(mask, doubt=None) if (mask.start, mask.end) in sure and mask.person else mask
            for mask in map(self._known.relabelled, chosen)
        ]
        spans = disjoint([*own, *self._outside_stand_ins(mentions, text)], text)
        covered = {at for mask in spans for at in range(mask.start, mask.end)} if left else ()
        self._spared[id(document)] += [m for m in disjoint(left, text) if m.start not in covered]
        return joined(spans, text)

    def _settle(self, spans: list[list[Mask]], entries: list[Entry]) -> None:
        """Group the spans into names, spare those to keep, and give the others their stand-ins."""
        documents, kept = self._documents, self.keeping.documents
        earlier = [naming(e.name, "PER" if e.person else e.label, e.title) for e in entries]
        own = map(with_masks, (document.text for document in documents), spans)
        groups = group(chain(own, kept, earlier))
        others = [name for (name,) in groups[len(documents) :]]
        self.keeping.grouped(others[: len(kept)])
        numberings = self._numberings(zip(entries, others[len(kept) :], strict=True))
        for document, masks, names, numbering in zip(
            documents, spans, groups, numberings, strict=False
        ):
            text, spared = document.text, self._spared[id(document)]
            named = [replace(mask, name=name) for mask, name in zip(masks, names, strict=True)]
            self._masks[id(document)] = masked = []
            for mask, keep in zip(named, self.keeping.spares(named, text), strict=True):
                if keep:
                    spared.append(replace(mask, doubt=None))
                    continue
                new = numbering.stand_in(mask, text) if numbering else stand_in(mask.label)
                masked.append(replace(mask, stand_in=new))
                if self.policy.key is not None:
                    self._loose[mask.label, squeeze(mask.text)].add(new)
            spared.sort(key=lambda mask: mask.start)

    def _numberings(self, earlier: Iterable[tuple[Entry, int]]) -> Sequence[Numbering | None]:
        """One for each document: with a key the same for all, and else the same for a row."""
        key, documents = self.policy.key, self._documents
        if key is None and not self.policy.numbered:
            return [None] * len(documents)
        scopes: defaultdict[object, Numbering] = defaultdict(lambda: Numbering(Key()))
        shared = None if key is None else Numbering(key, earlier)
        numberings = [
            shared or scopes[id(d) if d.id is None else (d.source, d.id)] for d in documents
        ]
        for document, numbering in zip(documents, numberings, strict=True):
            for label, number in self.stand_ins.findall(document.text):
                numbering.key.reserve(label, int(number or 0))
        return numberings
