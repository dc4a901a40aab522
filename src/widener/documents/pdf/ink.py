"""Which of a page's words can be seen, and where it has ink that no word accounts for.

The page is drawn with and without its objects, and the pictures are compared. So it does not matter
how a word is hidden, or how a name is drawn.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray
from PIL import Image, ImageChops

from widener.documents.edits import Drawing
from widener.documents.pages import patches
from widener.documents.pages.canvas import MARGIN, Canvas, Corners, is_given_back, marked_space
from widener.documents.pages.patches import Mask
from widener.documents.pages.words import Box, Word
from widener.documents.pdf.objects import Renderer, without
from widener.documents.pdf.page import Page
from widener.files.options import Pictures

DPI = 200
_TRACE, _LEGIBLE = 2, 16  # of 255: differences that could be brought out, and that the eye sees
_SMALLEST = 12  # points. What is smaller both ways is a tick or a bullet.
_RULE = 30  # points
_MOST_CONTESTED = 3_000  # words, each of which is drawn by itself


class PageCanvas(Canvas):
    def __init__(self, page: Page, pictures: Pictures, drawing: Drawing) -> None:
        self._page, self._renderer = page, Renderer(page.own, DPI)
        super().__init__(self._renderer.image())
        self._boxes = {word: self._renderer.pixels(word.box) for word in page.words}
        if page.is_scan:
            self._seen = {word: [self._has_strokes(word)] * len(word.text) for word in page.words}
            return
        self._behind = Image.new("RGB", self.image.size, "white")
        if page.objects.has_background:
            with without(page.objects.texts):
                self._behind = self._renderer.image()
        self._text = _difference(self.image, self._behind)
        self._seen = dict(self._judged())
        self._remove(pictures, drawing)

    def pixels(self, box: Box) -> Box:
        return self._renderer.pixels(box)

    def turns(self, word: Word) -> int:
        return int(word.turns - self._page.own.get_rotation() // 90) % 4

    def seen(self, word: Word) -> Sequence[bool]:
        return self._seen[word]

    def has_ink(self, word: Word) -> bool:
        is_in_picture = self._page.is_scan or not word.characters
        return is_in_picture or bool(self._text[self._at(self._around(word))].any())

    def cover(self, word: Word, start: int, end: int) -> Box:
        if not word.characters:
            return super().cover(word, start, end)
        characters = word.characters
        if len(characters) == len(word.text):
            characters = characters[start:end]
        boxes = [self._letter(i, loose) for i in characters for loose in (True, False)]
        whole, box = word.box.turned(word.turns), Box.around(boxes).turned(word.turns)
        box = box._replace(bottom=min(box.bottom, whole.bottom), top=max(box.top, whole.top))
        margin = box.height * MARGIN
        return self.pixels(box.grown(margin, margin).turned(-word.turns))

    def _letter(self, index: int, loose: bool = False) -> Box:
        return Box(*self._page.letters.get_charbox(index, loose))

    def _at(self, box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = self.corners(box)
        return slice(top, bottom), slice(left, right)

    def _band(self, word: Word) -> tuple[slice, slice]:
        return self._at(self._boxes[word].middle(self.turns(word)))

    def _is_unbroken(self, word: Word, ink: Mask, widest: float) -> bool:
        """Whether the middle of a word has no gap in its ink of more than so many line heights."""
        turns = self.turns(word)
        inked = np.flatnonzero(ink.any(axis=turns % 2)).tolist()
        box = self._boxes[word].turned(turns)
        gaps = (b - a for a, b in zip([0, *inked], [*inked, box.width], strict=True))
        return bool(inked) and max(gaps) <= widest * box.height

    def _has_strokes(self, word: Word) -> bool:
        """Of a word on a scan, which may have been blacked out since it was read."""
        band = self.grey[self._band(word)]
        if not band.size:
            return False
        edges = np.abs(np.diff(band.astype(np.int16), axis=1 - self.turns(word) % 2)) > _LEGIBLE
        return self._is_unbroken(word, edges, 1.5)

    def _judged(self) -> Iterator[tuple[Word, list[bool]]]:
        drawn = [word for word in self._page.words if word.characters]
        claims = np.zeros(self._text.shape, np.uint8)
        for word in (word for word in drawn if not word.slant):
            claims[self._band(word)] += 1
        ink, n_contested = self._text > _LEGIBLE, 0
        for word in self._page.words:
            band = self._band(word)
            if not word.characters:
                yield word, [True] * len(word.text)
            elif word.slant or np.count_nonzero(claims[band] > 1) > claims[band].size / 8:
                n_contested += 1  # the ink in its place may be another word's
                own = self._own_ink(word) if n_contested <= _MOST_CONTESTED else None
                yield (
                    word,
                    self._by_letter(word, own) if own is not None else [False] * len(word.text),
                )
            elif self._is_unbroken(word, ink[band], 0.25):
                yield word, [True] * len(word.text)
            else:
                yield word, self._by_letter(word, ink[self._at(self._around(word))])

    def _around(self, word: Word) -> Box:
        box = self._boxes[word]
        margin = 0.15 * min(box.width + 9, box.height + 9)
        return box.grown(margin, margin)

    def _own_ink(self, word: Word) -> Mask | None:
        left, top, right, bottom = part = self.corners(self._around(word))
        if left >= right or top >= bottom:
            return None
        before = self._renderer.image(part)
        texts = (raw.FPDFText_GetTextObject(self._page.letters, i) for i in word.characters)
        with without(filter(None, texts)):
            return _difference(before, self._renderer.image(part)) > _LEGIBLE

    def _by_letter(self, word: Word, ink: Mask) -> list[bool]:
        """A letter is seen if its ink reaches over most of it. `ink` is that around the word."""
        x, y, _, _ = self.corners(self._around(word))
        seen = []
        for i in word.characters:
            left, top, right, bottom = self.corners(self.pixels(self._letter(i)))
            own = ink[
                max(0, top - y) : max(0, bottom - y + 1), max(0, left - x) : max(0, right - x + 1)
            ]
            rows, columns = np.flatnonzero(own.any(axis=1)), np.flatnonzero(own.any(axis=0))
            seen.append(
                bool(len(rows))
                and rows[-1] - rows[0] + 1 >= 0.5 * (bottom - top)
                and len(columns) >= 0.5 * (right - left)
            )
        return seen if len(seen) == len(word.text) else [all(seen)] * len(word.text)

    def _remove(self, pictures: Pictures, drawing: Drawing) -> None:
        objects = self._page.objects
        words = [word for word, seen in self._seen.items() if any(seen)]
        foreign = self._text > _TRACE
        for word in words:
            foreign[self._at(self._around(word))] = False
        for at in (self._at(self.pixels(box)) for box in self._page.unmapped):
            foreign[at] = self._text[at] > _TRACE
        plain = rest = self._behind
        if gone := objects.drawings() + objects.pictures:
            with without(objects.texts + gone):
                plain = rest = self._renderer.image()
            if objects.pictures and pictures != "remove":
                with without(objects.texts + gone[: -len(objects.pictures)]):
                    rest = self._renderer.image()
            foreign |= _difference(self._behind, rest) > _TRACE
        rules = np.asarray(plain.convert("L"))
        if objects.shapes or objects.has_fills:  # a pattern or a bar code is made of plain shapes
            foreign |= (busy := patches.busy(rules))
            rules = np.where(busy, 255, rules)
        for word in (word for word in words if not word.characters):
            foreign[self._at(self._around(word))] = False
        original = self.image.copy() if foreign.any() else self.image
        found = patches.around(foreign, _SMALLEST * self._renderer.scale)
        found = [one for one in found if not is_given_back(self.area(one), drawing.given_back)]
        self.removed = list(map(self.area, found))
        for corners in found:
            self._clear(corners, original, rules, words)

    def _clear(
        self, corners: Corners, original: Image.Image, rules: NDArray[np.uint8], words: list[Word]
    ) -> None:
        """Leave a marked space, with the rules that cross it and the words that were read in it."""
        left, top, right, bottom = corners
        whole = Box(left, self.image.height - bottom, right, self.image.height - top)
        inside = [word for word in words if self._boxes[word].overlaps(whole)]
        is_free = not any(
            self._boxes[word].middle(self.turns(word)).overlaps(whole) for word in inside
        )
        # On white, as a page that has no grey takes a fifth of the space.
        space = marked_space((right - left, bottom - top), "Removed" * is_free, paper=255)
        self.image.paste(space, corners)
        before, own = original.crop(corners), rules[top:bottom, left:right]
        shown = (own < 200) & (np.abs(np.asarray(before.convert("L"), np.int16) - own) < _LEGIBLE)
        crossing = patches.long_runs(shown, int(_RULE * self._renderer.scale))
        self.image.paste(Image.fromarray(own), corners, Image.fromarray(crossing))
        for word in inside:
            place = self.corners(self._boxes[word])
            if not word.characters:
                self.image.paste(original.crop(place), place)
            elif (ink := self._text[self._at(self._boxes[word])]).any():
                strength = Image.fromarray((ink * (255 / ink.max())).astype(np.uint8))
                is_dark = np.median(np.asarray(self.image.crop(place).convert("L"))) < 128
                self.image.paste("white" if is_dark else "black", place, strength)


def _difference(a: Image.Image, b: Image.Image) -> NDArray[np.uint8]:
    return np.asarray(ImageChops.difference(a, b).convert("L"))
