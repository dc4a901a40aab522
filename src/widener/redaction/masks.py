"""A stretch of text to mask, and what becomes of stretches that overlap."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol

from widener.document import SURE, Entity
from widener.labels import TREE

Status = Literal[
    "masked",
    "kept",  # a name, left in the text
    "removed",  # no name at all
    "open",  # left in the text, with a doubt
]


is_person = lru_cache(TREE.is_person)


class Mask(NamedTuple):
    """A case stores the fields up to `doubt` for a find, and all but the last for a mark."""

    start: int
    end: int
    label: str
    text: str
    score: float | None = None
    found_by: str | None = None  # as an entity's, or "mention" for a known name met again
    doubt: str | None = None  # why a person should look at it
    person: bool = False  # whatever its label: a client from a list of terms may be one
    spelling: str = ""  # the name as it is usually typed, if the text is Odo_Varnick, say
    title: str = ""  # that stands before a person
    name: int = -1  # the same for all spellings of a name
    status: Status = "masked"
    decided: bool = False  # by a person
    reason: str = ""  # that they gave, for the log
    stand_in: str = ""

    @classmethod
    def over(cls, entity: Entity) -> "Mask":
        unsure = entity.score is not None and entity.score < SURE
        doubt = "the model is unsure" if unsure else None
        span = entity.start, entity.end, entity.label, entity.text
        return cls(*span, entity.score, entity.found_by, doubt, is_person(entity.label))

    def moved(self, text: str, start: int, end: int) -> "Mask":
        if (start, end) == (self.start, self.end):
            return self
        return self._replace(start=start, end=end, text=text[start:end], spelling="")


def disjoint(masks: Iterable[Mask], text: str) -> list[Mask]:
    """The same characters, each under one mask. Of equal spans, the first given stays."""
    result: list[Mask] = []
    for mask in sorted(masks, key=lambda mask: (mask.start, -mask.end)):
        reached = result[-1].end if result else 0
        if mask.end <= reached:
            continue
        if mask.start < reached and mask.label == result[-1].label:
            result[-1] = result[-1].moved(text, result[-1].start, mask.end)
        else:
            result.append(mask.moved(text, max(mask.start, reached), mask.end))
    return result


class _Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def cover(masks: Iterable[_Stretch], size: int) -> bytearray:
    """For each of a text's first `size` characters, whether it is under one of the masks."""
    covered = bytearray(size)
    for mask in masks:
        covered[mask.start : mask.end] = b"\1" * (min(mask.end, size) - mask.start)
    return covered


def clear_of(taken: Iterable[Mask], others: Iterable[Mask]) -> list[Mask]:
    """The others that share no character with those taken."""
    others = list(others)
    covered = cover(taken if others else (), max((one.end for one in others), default=0))
    return [one for one in others if not any(covered[one.start : one.end])]


def joined(masks: Iterable[Mask], text: str) -> list[Mask]:
    """With a name whose words were found apart as one span, and so one stand-in."""
    result: list[Mask] = []
    for mask in masks:
        if result and _goes_on(last := result[-1], mask, text):
            result[-1] = last.moved(text, last.start, mask.end)._replace(
                doubt=last.doubt or mask.doubt
            )
        else:
            result.append(mask)
    return result


def _goes_on(last: Mask, mask: Mask, text: str) -> bool:
    if last.label != mask.label or text[last.end : mask.start] not in ("", " ", "\xa0", "-"):
        return False
    if " " in mask.text and " " in last.text:  # two full names in a list
        return False
    if " " in last.spelling and mask.spelling:  # a known name is complete, and another follows
        return False
    return any(one.doubt or (one.person and one.found_by == "mention") for one in (last, mask))
