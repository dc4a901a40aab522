"""The words of a scanned page, by RapidOCR, whose models come in its package."""

import importlib.util
from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import sha256
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from widener.documents.pages.words import Box, Word

if TYPE_CHECKING:
    from PIL.Image import Image

CAVEAT = "read by OCR, which can miss a word, and reads no signature or photograph"
DPI = 170  # A4 then fits the 2,000 pixels that RapidOCR reads
_LEGIBLE = 0.7
_SURE = 0.9  # the mean score of text that is the right way up
_SMALLEST = 16  # pixels, across a picture that can hold a line of text
_REMEMBERED = 200  # pictures. A page is read once to be tagged, and again to be masked.

_readings: dict[bytes, list[Word]] = {}
_threads: int | None = None


class _Reading(NamedTuple):
    words: list[Word]
    rotation: int  # of the picture, in degrees
    score: float
    is_sideways: bool


def is_installed() -> bool:
    return importlib.util.find_spec("rapidocr") is not None


def advice() -> str:
    return "" if is_installed() else " (the [ocr] extra reads scans)"


def limit_threads(n: int | None) -> None:
    """For this process, as the engine is. None allows all cores."""
    global _threads
    _threads = n


@cache
def _engine(threads: int | None) -> Any:
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(threads or -1)
    # Its own turning of lines would mirror the words' boxes, so the page is turned instead.
    settings = {"use_cls": False, "return_word_box": True, "text_score": 0, "log_level": "critical"}
    params: dict[str, object] = {f"Global.{name}": value for name, value in settings.items()}
    params["Det.limit_side_len"] = 256  # a small picture that is blown up more is read in bits
    return RapidOCR(
        params=params | {"EngineConfig.onnxruntime.intra_op_num_threads": threads or -1}
    )


def read(image: "Image") -> list[Word]:
    """Their boxes are in pixels, from the lower left."""
    key = sha256(repr(image.size).encode() + image.tobytes()).digest()
    if (words := _readings.get(key)) is None:
        words = _read_any_way_up(image) if min(image.size) >= _SMALLEST else []
        if len(_readings) >= _REMEMBERED:
            _readings.clear()
        _readings[key] = words
    return list(words)


def _read_any_way_up(image: "Image") -> list[Word]:
    reading = _read(image, 0)
    if reading.is_sideways:
        reading = _read(image, 90)
    if reading.words and reading.score < _SURE:
        turned = _read(image, (reading.rotation + 180) % 360)
        reading = max(reading, turned, key=lambda one: one.score)
    return reading.words if reading.score > _LEGIBLE else []


def _read(image: "Image", rotation: int) -> _Reading:
    found = _engine(_threads)(image.rotate(-rotation, expand=True))
    if not getattr(found, "txts", None):
        return _Reading([], rotation, 0, False)
    width, height = np.ptp(found.boxes, axis=1).sum(axis=0)  # boxes: [line, corner, (x, y)]
    score = np.average(found.scores, weights=[len(text) for text in found.txts])
    lines = list(filter(None, _lines(found, partial(_word, image.size, rotation // 90))))
    words = [word for line in _down_columns(_across(lines)) for word in line]
    return _Reading(words, rotation, float(score), height > width)


def _lines(found: Any, place: Callable[[str, Box], Word]) -> Iterator[list[Word]]:
    for text, whole, pieces in zip(found.txts, found.boxes, found.word_results, strict=True):
        # A piece is a word or a character, so boxes are dealt out by the character.
        corners = (corners for piece, _, corners in pieces for _ in piece.replace(" ", ""))
        words = []
        for word in text.split():
            own = [*islice(corners, len(word))] or [whole]
            words.append(
                place(word, Box.of_points((int(x), -int(y)) for one in own for x, y in one))
            )
        yield words


def _word(size: tuple[int, int], turns: int, text: str, box: Box) -> Word:
    """`box` is from the upper left corner of the turned picture."""
    x, _, _, y = Box(0, 0, *size).turned(turns)
    box = Box(box.left + x, box.bottom + y, box.right + x, box.top + y)
    return Word(text, box.turned(-turns), turns)


def _box(line: list[Word]) -> Box:
    return Box.around(word.box for word in line).turned(line[0].turns)


def _across(lines: list[list[Word]]) -> list[list[Word]]:
    """The pieces of a line are found by their tops. Give them from the left."""
    rows: list[list[list[Word]]] = []
    for line in lines:
        if not (rows and _box(rows[-1][0]).is_level_with(_box(line))):
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda one: _box(one).left)]


def _down_columns(lines: list[list[Word]]) -> Iterator[list[Word]]:
    """Lines are found across the page. Give those of a paragraph together, as a PDF draws them."""
    boxes = list(map(_box, lines))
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
