"""Which of several overlapping finds becomes the entity."""

from collections.abc import Iterable

from widener.document import SURE, Entity
from widener.labels import TREE

_RANKS = {"term": 0, "pattern": 1}


def settle(entities: Iterable[Entity]) -> tuple[tuple[Entity, ...], tuple[Entity, ...]]:
    """Those that stay, and those that lie inside or across them, each in the text's order.

    The longest span wins. Of two as long, a term beats a pattern, and a pattern the model; after
    that, the one that is given first. But a pattern gives way to a narrower label for the same
    span, as a DATE does to the model's BIRTH.
    """
    entities = list(entities)
    likely = (e for e in entities if e.score is None or e.score >= SURE)
    narrowed = {(e.start, e.end, parent) for e in likely for parent in TREE.lineage(e.label)[1:]}

    def rank(entity: Entity) -> tuple[int, int]:
        wider = (
            entity.found_by == "pattern" and (entity.start, entity.end, entity.label) in narrowed
        )
        return entity.start - entity.end, 3 if wider else _RANKS.get(entity.found_by or "", 2)

    ranked = sorted(entities, key=rank)
    taken = bytearray(max((entity.end for entity in ranked), default=0) + 1)
    seen: set[tuple[int, int, str]] = set()
    kept: list[Entity] = []
    nested: list[Entity] = []
    for entity in ranked:
        start, end = entity.start, entity.end
        if (start, end, entity.label) in seen:
            continue
        seen.add((start, end, entity.label))
        if taken[start] or taken[end - 1]:  # what came before is no shorter, so it covers an end
            nested.append(entity)
        else:
            taken[start:end] = b"\1" * (end - start)
            kept.append(entity)
    return _in_order(kept), _in_order(nested)


def _in_order(entities: list[Entity]) -> tuple[Entity, ...]:
    return tuple(sorted(entities, key=lambda e: (e.start, -e.end)))
