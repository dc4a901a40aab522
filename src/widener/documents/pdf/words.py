"""A word on a page, and its box."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        left, bottom, right, top = zip(*boxes, strict=True)
        return cls(min(left), min(bottom), max(right), max(top))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: "Box") -> bool:
        """Whether the middle of either is within the other's height."""
        (_, bottom, _, top), (_, low, _, high) = self, other
        return bottom <= (low + high) / 2 <= top or low <= (bottom + top) / 2 <= high

    def distance_to(self, other: "Box") -> float:
        """The horizontal gap, which is negative where one is over the other."""
        return max(other.left - self.right, self.left - other.right)

    def turned(self, turns: int) -> "Box":
        """After so many quarter turns clockwise about the origin."""
        if not turns % 4:
            return self
        return Box(self.bottom, -self.right, self.top, -self.left).turned(turns - 1)


@dataclass(eq=False, slots=True)
class Word:
    text: str
    box: Box  # in the page's own coordinates
    turns: int = 0  # how many quarter turns clockwise make it upright
    characters: range = range(0)  # PDFium's numbers for them; none if it was read by OCR
