"""How the data's labels stand to the base's, as one reading of the data by the base shows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from widener.document import Document, Entity
from widener.engine import Engine
from widener.labels import LABELS, TREE
from widener.models.model import Model
from widener.segment import Segmenter
from widener.tagger import TagOptions
from widener.training.tag.corpora import OUTSIDE, choices

# What the data and the base call one name. None is for the side that does not have it.
Meeting = tuple[str | None, str | None]
_CROWDED = 0.9  # the share of an old label's finds that the new ones take
_LEAST_FINDS = 20  # for that share to say anything


@dataclass(frozen=True)
class Kinship:
    parents: Mapping[str, str] = field(default_factory=dict)  # of new labels, among the base's
    replaced: frozenset[str] = frozenset()  # the base's labels that give way to the data's
    is_scheme: bool = False  # whether the new labels are most of the work, and no mere addition
    crowded: tuple[str, ...] = ()  # kept parents, of which the data has hardly any other example

    def described(self) -> Iterator[str]:
        for old in sorted({*self.parents.values()}):
            new = ", ".join(sorted(x for x, parent in self.parents.items() if parent == old))
            yield f"{old} is {'replaced' if old in self.replaced else 'refined'} by {new}."
            if old in self.crowded:
                yield (
                    f"The data has hardly any other {old}, so the model may tag every {old} as "
                    f"{new}. Add passages with some that are not."
                )
        if rest := self.replaced - {*self.parents.values()}:
            yield f"The model will not have {', '.join(sorted(rest))}."


def read_by(
    base: Model, documents: Sequence[Document], segmenter: Segmenter, threads: int | None
) -> Iterator[Meeting]:
    reading = replace(TagOptions().reading_of(base), votes=1)
    engine = Engine.of(base, base.encoder("tag", threads=threads), reading, segmenter)
    for marked, found in zip(documents, engine.tag_many(documents), strict=True):
        yield from meetings(marked, found)


def meetings(marked: Document, found: Document) -> Iterator[Meeting]:
    """Each marked span with the find that covers most of it, and each find that none touches."""
    finds, touched = found.entities or (), set()
    for span in marked.entities or ():
        near = [one for one in finds if _shared(one, span) > 0]
        touched.update(near)
        best = max(near, key=lambda one: _shared(one, span), default=None)
        called = best.label if best else None
        yield from ((x, called) for x in choices(span.label) if x != OUTSIDE)
    if not marked.partial:
        yield from ((None, one.label) for one in finds if one not in touched)


def kinship(met: Iterable[Meeting], old: Collection[str], own: Collection[str]) -> Kinship:
    """`old` are the base's labels, and `own` the data's."""
    new = sorted({*own} - {*old})
    called: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    lead = Counter[str]()  # for each old label: its finds that are marked, less the others
    new_lead = 0  # the names that have a new label, less all others
    for label, find in met:
        called[label][find] += 1
        new_lead += 1 if label in new else -1
        if find:
            lead.update(dict.fromkeys(TREE.lineage(find), 1 if label else -1))
    renamed = {x: one for x in new for one in sorted(old) if _is_renaming(x, one)}
    parents = {
        x: parent
        for x in new  # the tree has the last word on a built-in label
        for kin in [TREE.among(x, old) if x in LABELS else _commonest(called[x])]
        if (parent := renamed.get(x, kin))
    }
    # Labels that are only added replace nothing: a file of ships may hold no other MISC.
    is_scheme = len(new) > 1 and new_lead > 0
    gone = {
        one
        for one in old
        if not TREE.among(one, own)
        and (lead[one] >= 0 if one in renamed.values() else is_scheme and lead[one] > 0)
    }
    replaced = frozenset(x for x in {*old} - {*own} if TREE.among(x, gone))
    crowded = [
        one
        for one in sorted({*parents.values()} - replaced)
        if (n := sum(finds[one] for finds in called.values())) >= _LEAST_FINDS
        and sum(called[x][one] for x in new) > _CROWDED * n
    ]
    return Kinship(parents, replaced, is_scheme, tuple(crowded))


def _is_renaming(label: str, old: str) -> bool:
    """As `person` is of PER, and `country` of COUNTRY."""
    are_roots = TREE.lineage(label) == [label] and TREE.lineage(old) == [old]
    return label.upper() == old.upper() or (are_roots and TREE.kind(label) == TREE.kind(old))


def _commonest(finds: Counter[str | None]) -> str | None:
    return max(finds, key=finds.__getitem__, default=None)


def _shared(one: Entity, other: Entity) -> int:
    return min(one.end, other.end) - max(one.start, other.start)
