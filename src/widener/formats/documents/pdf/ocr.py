"""The words of a scanned page, by RapidOCR, whose models come in its package."""

import importlib.util
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pypdfium2 as pdfium

from widener.formats.documents.pdf.words import Box, Word

DPI = 170  # A4 then fits the 2,000 pixels that RapidOCR reads
_SURE = 0.9  # the mean score of text that is the right way up


def is_installed() -> bool:
    return importlib.util.find_spec("rapidocr") is not None


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Its own turning of lines would mirror the words' boxes, so the page is turned instead.
    settings = {"use_cls": False, "return_word_box": True, "log_level": "critical"}
    return RapidOCR(params={f"Global.{name}": value for name, value in settings.items()})


def read(page: pdfium.PdfPage, scale: float) -> list[Word]:
    best: list[Word] = []
    most = 0.0
    for rotation in (0, 90, 270, 180):
        bitmap = page.render(scale, rotation, draw_annots=False, may_draw_forms=False)
        found = _engine()(bitmap.to_numpy())
        if not found.txts and not rotation:  # lines are found whichever way they run
            break
        if not found.txts:
            continue
        sizes = np.ptp(found.boxes, axis=1)  # [line, (width, height)]
        lengths = np.array([len(text) for text in found.txts])
        sure = float(lengths @ (np.array(found.scores) * (sizes[:, 0] > sizes[:, 1] / 1.5)))
        if sure > most:
            turns = (page.get_rotation() + rotation) // 90 % 4
            best, most = list(_words(found, bitmap.get_posconv(page), turns)), sure
        if sure > _SURE * lengths.sum():
            break
    return best


def _words(found: Any, converter: pdfium.PdfPosConv, turns: int) -> Iterator[Word]:
    for text, pieces in zip(found.txts, found.word_results, strict=True):
        # A piece is a word or a character, so boxes are dealt out by the character.
        corners = (corners for piece, _, corners in pieces for _ in piece.replace(" ", ""))
        for word in text.split():
            points = [converter.to_page(*xy) for own in islice(corners, len(word)) for xy in own]
            yield Word(word, Box.around(Box(x, y, x, y) for x, y in points), turns)
