"""The words of a scanned page, by RapidOCR, whose models come in its package."""

import importlib.util
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium

from widener.documents.pdf.words import Box, Word

DPI = 170  # A4 then fits the 2,000 pixels that RapidOCR reads
_LEGIBLE = 0.7
_SURE = 0.9  # the mean score of text that is the right way up


class _Reading(NamedTuple):
    words: list[Word]
    rotation: int  # of the picture, in degrees
    score: float
    is_sideways: bool


def is_installed() -> bool:
    return importlib.util.find_spec("rapidocr") is not None


def advice() -> str:
    return "" if is_installed() else " (the [ocr] extra reads scans)"


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Its own turning of lines would mirror the words' boxes, so the page is turned instead.
    settings = {"use_cls": False, "return_word_box": True, "text_score": 0, "log_level": "critical"}
    return RapidOCR(params={f"Global.{name}": value for name, value in settings.items()})


def read(page: pdfium.PdfPage, scale: float) -> list[Word]:
    """A page may have been scanned on its side, or upside down."""
    reading = _read(page, scale, 0)
    if reading.is_sideways:
        reading = _read(page, scale, 90)
    if reading.words and reading.score < _SURE:
        turned = _read(page, scale, (reading.rotation + 180) % 360)
        reading = max(reading, turned, key=lambda one: one.score)
    return reading.words if reading.score > _LEGIBLE else []


def _read(page: pdfium.PdfPage, scale: float, rotation: int) -> _Reading:
    bitmap = page.render(scale, rotation, draw_annots=False, may_draw_forms=False)
    found = _engine()(bitmap.to_numpy())
    if not found.txts:
        return _Reading([], rotation, 0, False)
    width, height = np.ptp(found.boxes, axis=1).sum(axis=0)  # boxes: [line, corner, (x, y)]
    score = np.average(found.scores, weights=[len(text) for text in found.txts])
    turns = (page.get_rotation() + rotation) // 90 % 4
    lines = list(_lines(found, bitmap.get_posconv(page), turns))
    words = [word for line in _down_columns(lines) for word in line]
    return _Reading(words, rotation, float(score), height > width)


def _lines(found: Any, converter: pdfium.PdfPosConv, turns: int) -> Iterator[list[Word]]:
    for text, whole, pieces in zip(found.txts, found.boxes, found.word_results, strict=True):
        # A piece is a word or a character, so boxes are dealt out by the character.
        corners = (corners for piece, _, corners in pieces for _ in piece.replace(" ", ""))
        words = []
        for word in text.split():
            own = [*islice(corners, len(word))] or [whole]
            points = [converter.to_page(int(x), int(y)) for box in own for x, y in box]
            words.append(Word(word, Box.around(Box(x, y, x, y) for x, y in points), turns))
        yield words


def _down_columns(lines: list[list[Word]]) -> Iterator[list[Word]]:
    """Lines are found across the page. Give those of a paragraph together, as a PDF draws them."""
    boxes = [Box.around(word.box for word in line).turned(line[0].turns) for line in lines]
    waiting = list(range(len(lines)))
    while waiting:
        taken = [waiting[0]]
        prose = None  # the paragraph's last line of several words
        for i in waiting:
            if prose and boxes[i].distance_to(prose) < 0:
                if boxes[taken[-1]].bottom - boxes[i].top > prose.height / 2:
                    break
                taken.append(i)
            if i == taken[-1] and len(lines[i]) > 3:
                prose = boxes[i]
            elif not prose:
                break
        waiting = [i for i in waiting if i not in taken]
        yield from (lines[i] for i in taken)
