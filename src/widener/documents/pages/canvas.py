"""A page or a picture that is being masked. Its boxes are in pixels, from the lower left corner."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from widener.documents.edits import Area, Drawing, Edit, Painted, apply, spread
from widener.documents.pages.words import Box, Word
from widener.documents.traced import Traced

Corners = tuple[int, int, int, int]  # as Pillow takes them, from the upper left

MARGIN = 0.04  # around a box, in line heights
_OCR_MARGIN = 0.1  # along the line
_SPACE = 230  # the grey of what stands where something was removed
_UNSEEN = "\0"


class Canvas:
    """For words that were read by OCR, from this very image."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.removed: list[Area] = []
        self.words: list[Word] = []  # those that can be seen in the end, with their stand-ins

    def paint(
        self, traced: Traced[Word | None], edits: Sequence[Edit], drawing: Drawing, start: int = 0
    ) -> Painted:
        """`start` is where the traced text starts in the one that the edits are to."""
        own: dict[Word | None, list[tuple[Edit, int]]] = defaultdict(list)
        for first, end, stand_in in edits:
            places = spread(traced, [(first - start, end - start, stand_in)])
            for i, (word, ((a, b, new),)) in enumerate(places.items(), 1):
                goes_on = word and i < len(places)  # so a hyphen at the line's end goes too
                own[word].append(((a, len(word.text) if word and goes_on else b, new), first))
        covers: list[Word] = []
        starts: list[int | None] = []
        boxes = [self._from_area(area) for area in drawing.boxes]
        for word in filter(None, traced.places()):
            seen, turns = self.seen(word), self.turns(word)
            shares = []
            for (a, b, stand_in), first in own[word]:
                shares.append((a, b, stand_in := stand_in if any(seen[a:b]) else ""))
                if not self.has_ink(word):
                    continue
                _append(covers, Word(stand_in, self.cover(word, a, b), turns), not stand_in)
                starts += [first] * (len(covers) - len(starts))
            box = self.pixels(word.box)
            text = "".join(c if one else _UNSEEN for c, one in zip(word.text, seen, strict=True))
            if any(seen) and not any(one.overlaps(box.middle(turns)) for one in boxes):
                shown = Word(apply(text, shares).replace(_UNSEEN, ""), box, turns)
                _append(self.words, shown, bool(shares) and not shares[0][2])
        self.words = [word for word in self.words if word.text]
        for cover in covers:
            self.image.paste("black", self.corners(cover.box))
        for cover in covers:
            self._label(cover)
        for box in boxes:
            self.image.paste("black", self.corners(box))
        areas = [self.area(self.corners(cover.box)) for cover in covers]
        return Painted(self.image, list(zip(areas, starts, strict=True)), self.removed)

    def pixels(self, box: Box) -> Box:
        return box

    def turns(self, word: Word) -> int:
        return word.turns

    def seen(self, word: Word) -> Sequence[bool]:
        """For each of its characters."""
        return [True] * len(word.text)

    def has_ink(self, word: Word) -> bool:
        """Whether any trace of it may be on the image."""
        return True

    def cover(self, word: Word, start: int, end: int) -> Box:
        """The box that hides a span of a word."""
        box = word.box.turned(word.turns)
        box = box.grown(box.height * _OCR_MARGIN, box.height * MARGIN).turned(-word.turns)
        return _past_ink(self.pixels(box), self.turns(word), self.grey)

    @cached_property
    def grey(self) -> NDArray[np.uint8]:
        return np.asarray(self.image.convert("L"))

    def corners(self, box: Box) -> Corners:
        width, height = self.image.size
        left, right = (min(max(int(x), 0), width) for x in (box.left, box.right))
        top, bottom = (min(max(int(height - y), 0), height) for y in (box.top, box.bottom))
        return left, top, right, bottom

    def area(self, corners: Corners) -> Area:
        return Area(*(at / side for at, side in zip(corners, self.image.size * 2, strict=True)))

    def _from_area(self, area: Area) -> Box:
        width, height = self.image.size
        corners = (area.left, area.top), (area.right, area.bottom)
        points = [(x * width, (1 - y) * height) for x, y in corners]
        return Box.around(Box(*point, *point) for point in points).grown(1, 1)

    def _label(self, cover: Word) -> None:
        box = cover.box.turned(cover.turns)
        size = min(0.65 * box.height, 1.6 * box.width / max(1, len(cover.text)), 100)
        if cover.text and size >= 6 and max(box.width, box.height) <= max(self.image.size):
            label = Image.new("L", (int(box.width), int(box.height)))
            middle = (box.width / 2, box.height / 2)
            ImageDraw.Draw(label).text(middle, cover.text, 255, ImageFont.load_default(size), "mm")
            label = label.rotate(90 * cover.turns, expand=True)
            self.image.paste("white", self.corners(cover.box)[:2], label)


def marked_space(
    size: tuple[int, int], words: str, largest: int = 28, paper: int = _SPACE
) -> Image.Image:
    """What stands where something was removed."""
    width, height = size
    image = Image.new("L", size, paper)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, width - 1, height - 1), outline=0, width=2 if min(size) > 40 else 1)
    if words and (letters := min(0.6 * height, 1.6 * width / len(words), largest)) >= 8:
        pen.text((width / 2, height / 2), words, 0, ImageFont.load_default(letters), "mm")
    return image


def is_given_back(area: Area, given_back: Iterable[Area]) -> bool:
    """Only if all of it is, as far as rounding lets one tell."""
    box = Box(*area).grown(-0.001, -0.001)
    return any(Box.around((Box(*one), box)) == Box(*one) for one in given_back)


def _past_ink(box: Box, turns: int, grey: NDArray[np.uint8]) -> Box:
    """OCR knows only roughly where a word ends, so its box grows until it cuts no letter."""
    pixels = grey[::-1].T if turns % 2 else grey[::-1]  # [across the line, along it]
    start, low, end, high = map(int, (box[1], box[0], box[3], box[2]) if turns % 2 else box)
    reach = (high - low) // 2
    middle = pixels[max(0, low + reach // 2) : high - reach // 2]
    inked = set(np.flatnonzero((middle < 128).any(axis=0)).tolist())
    start = next((at for at in range(start, start - reach, -1) if at not in inked), start - reach)
    end = next((at for at in range(end, end + reach) if at not in inked), end + reach)
    return Box(low, start, high, end) if turns % 2 else Box(start, low, end, high)


def _append(words: list[Word], word: Word, is_rest: bool) -> None:
    """The rest of a name joins its start on the same line, so no gap tells the words' lengths."""
    if is_rest and words and words[-1].turns == word.turns:
        last = words[-1]
        a, b = last.box.turned(word.turns), word.box.turned(word.turns)
        if a.is_level_with(b) and a.distance_to(b) < 2 * a.height:
            words[-1] = Word(last.text + word.text, Box.around((last.box, word.box)), word.turns)
            return
    words.append(word)
