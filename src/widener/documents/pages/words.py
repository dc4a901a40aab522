"""A word on a page, and its box."""

from collections.abc import Iterable, Sequence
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

    @classmethod
    def of_points(cls, points: Iterable[tuple[float, float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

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

    def overlaps(self, other: "Box") -> bool:
        return self.distance_to(other) < 0 and other.bottom < self.top and self.bottom < other.top

    def grown(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.bottom - y, self.right + x, self.top + y)

    def middle(self, turns: int) -> "Box":
        """Of a word's box, the band where the small letters stand."""
        left, bottom, right, top = self.turned(turns)
        height = top - bottom
        return Box(left, bottom + 0.22 * height, right, bottom + 0.6 * height).turned(-turns)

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
    characters: Sequence[int] = ()  # PDFium's numbers for them; none if it was read by OCR
    slant: int = 0  # in degrees, of a line that is neither level nor upright
    along: Box | None = None  # its box as seen along such a line
