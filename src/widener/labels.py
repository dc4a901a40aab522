"""The tree of labels: what each is a kind of, how its mentions are grouped, and what it gives away.

A label counts as its parent too. No other module says which labels are people or things.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from widener.errors import UsageError

PERSON, ORGANISATION, PLACE, OTHER = "PER", "ORG", "LOC", "MISC"
EMAIL, PHONE = "EMAIL", "PHONE"

# People and things have names, with shorter forms. A value is the same only as a whole. A detail
# is ordinary words, which say something of a person in one text and nothing in the next.
Grouping = Literal["people", "things", "values", "details"]
# Whether it points to one person, does so together with others, or is public knowledge.
Exposure = Literal["direct", "indirect", "public"]


class _Label(NamedTuple):
    parent: str | None
    grouping: Grouping
    exposure: Exposure


_LABELS = {
    PERSON: _Label(None, "people", "direct"),
    ORGANISATION: _Label(None, "things", "indirect"),
    PLACE: _Label(None, "things", "indirect"),
    OTHER: _Label(None, "things", "indirect"),
    EMAIL: _Label(None, "values", "direct"),
    PHONE: _Label(None, "values", "direct"),
    "URL": _Label(None, "values", "direct"),
    "IP": _Label(None, "values", "direct"),
    "IBAN": _Label(None, "values", "direct"),
    "CARD": _Label(None, "values", "direct"),
    "ADDRESS": _Label(None, "values", "direct"),
    "ID": _Label(None, "values", "direct"),
    "SECRET": _Label(None, "values", "direct"),
    "DATE": _Label(None, "values", "indirect"),
    "BIRTH": _Label("DATE", "values", "direct"),
    "AGE": _Label(None, "details", "direct"),
    "JOB": _Label(None, "details", "indirect"),
    "HEALTH": _Label(None, "details", "indirect"),
    "MONEY": _Label(None, "details", "indirect"),
    "GROUP": _Label(OTHER, "details", "indirect"),
    "AUTHORITY": _Label(ORGANISATION, "things", "public"),
    "COUNTRY": _Label(PLACE, "things", "public"),
    "LAW": _Label(OTHER, "things", "public"),
    "PRODUCT": _Label(OTHER, "things", "public"),
    "LANGUAGE": _Label(OTHER, "things", "public"),
}
LABELS = tuple(_LABELS)

# What other models and corpora call them. This decides grouping, and never what is masked.
_SYNONYMS = {
    **dict.fromkeys([PERSON, "PERS", "PERSON", "PERSON NAME", "NAME"], PERSON),
    **dict.fromkeys(
        [ORGANISATION, "ORGANIZATION", "ORGANISATION", "COMPANY", "CORPORATION"], ORGANISATION
    ),
    **dict.fromkeys([PLACE, "LOCATION", "GPE"], PLACE),
}


@dataclass(frozen=True)
class Tree:
    """The built-in labels, and any of a user's own with their `parents`."""

    parents: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for label, parent in self.parents.items():
            if label in _LABELS:
                raise UsageError(f"{label} is a built-in label, so it cannot be given a parent.")
            passed = {label}
            while parent in self.parents and parent not in passed:
                passed.add(parent)
                parent = self.parents[parent]
            if parent not in _LABELS:
                raise UsageError(
                    f"The parents of {label} lead to no built-in label. "
                    f"Choose from {', '.join(LABELS)}."
                )

    def lineage(self, label: str) -> list[str]:
        """The label, its parent, and so on."""
        parent = _LABELS[label].parent if label in _LABELS else self.parents.get(label)
        return [label, *(self.lineage(parent) if parent else ())]

    def among(self, label: str, labels: Collection[str]) -> str | None:
        """The nearest of `labels` that this one counts as."""
        return next((one for one in self.lineage(label) if one in labels), None)

    def kind(self, label: str) -> str:
        """Mentions of one kind may be grouped: a court with any ORG, and a PERSON with a PER."""
        root = self.lineage(label)[-1]
        return _SYNONYMS.get(root.upper(), root)

    def grouping(self, label: str) -> Grouping:
        known = _LABELS.get(self.among(label, _LABELS) or self.kind(label))
        return known.grouping if known else "things"

    def is_person(self, label: str) -> bool:
        return self.kind(label) == PERSON


TREE = Tree()
kind_of = lru_cache(TREE.kind)
grouping_of = lru_cache(TREE.grouping)


def exposed(*exposures: Exposure) -> frozenset[str]:
    """The built-in labels that give so much away."""
    return frozenset(name for name, label in _LABELS.items() if label.exposure in exposures)
