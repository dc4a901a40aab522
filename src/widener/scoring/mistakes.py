"""A system's errors, each of one kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from widener.document import Entity
from widener.scoring.pairing import Pair
from widener.scoring.scores import key

Kind = Literal["missed", "spurious", "wrong label", "wrong boundary"]


@dataclass(frozen=True)
class Mistake:
    kind: Kind
    gold: tuple[Entity, ...]
    predicted: tuple[Entity, ...]


def mistakes(pair: Pair) -> Iterator[Mistake]:
    """Every entity that is not right stands in one mistake, with those that it overlaps."""
    right = set(map(key, pair.gold.entities or ())) & set(map(key, pair.predicted))
    sides = [(e, True) for e in pair.gold.entities or ()] + [(e, False) for e in pair.predicted]
    cluster: list[tuple[Entity, bool]] = []
    end = 0
    for entity, is_gold in sorted(sides, key=lambda side: side[0].start):
        if key(entity) in right:
            continue
        if cluster and entity.start >= end:
            yield _mistake(cluster)
            cluster = []
        cluster.append((entity, is_gold))
        end = max(end, entity.end)
    if cluster:
        yield _mistake(cluster)


def _mistake(cluster: list[tuple[Entity, bool]]) -> Mistake:
    gold, predicted = (
        tuple(entity for entity, is_gold in cluster if is_gold == side) for side in (True, False)
    )
    if not predicted or not gold:
        return Mistake("missed" if gold else "spurious", gold, predicted)
    same_span = len({(entity.start, entity.end) for entity, _ in cluster}) == 1
    return Mistake("wrong label" if same_span else "wrong boundary", gold, predicted)
