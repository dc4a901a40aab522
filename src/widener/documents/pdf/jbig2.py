"""Black text as JBIG2 (ITU-T T.88): each shape once, and then where it stands.

Only shapes that agree in every pixel are shared, so no letter can turn into another. No library on
PyPI writes this format, and fax coding alone takes three times the space.
"""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from PIL import Image, TiffImagePlugin

from widener.documents.pages.patches import Mask, runs

_Shape = tuple[int, int, bytes]  # height, width and pixels
_END_BITS = 24  # of the mark after a fax, which PDFium would take for what comes next
_DEEPEST = 8  # cuts, across and down in turn


class _Table:
    """One of the standard's Huffman tables, whose ranges follow each other."""

    def __init__(self, low: int, ranges: str, *ends: int) -> None:
        """A range is its code's length and its bits. `ends`: below them, above, and no value."""
        lengths, self._ranges = [], []
        for one in ranges.split():
            length, bits = map(int, one.split(":"))
            lengths.append(length)
            self._ranges.append((low, bits))
            low += 1 << bits
        lengths += ends
        self._high, self._codes, code = low, [""] * len(lengths), 0
        for length in range(1, max(lengths) + 1):
            code <<= 1
            for i in (i for i, own in enumerate(lengths) if own == length):
                self._codes[i], code = _bits(code, length), code + 1
        self.end = self._codes[-1]

    def __call__(self, value: int) -> str:
        if value < self._ranges[0][0]:
            return self._codes[-3] + _bits(self._ranges[0][0] - 1 - value, 32)
        for (low, bits), code in zip(self._ranges, self._codes, strict=False):
            if value < low + (1 << bits):
                return code + _bits(value - low, bits)
        return self._codes[-2] + _bits(value - self._high, 32)


def _bits(value: int, n: int) -> str:
    return f"{value:0{n}b}" if n else ""


_SIZE = _Table(0, "1:4 2:8 3:16", 0, 3, 0)  # B.1
_WIDTH = _Table(0, "1:0 2:0 3:0 4:3 5:6", 0, 6, 6)  # B.2
_HEIGHT = _Table(1, "1:0 2:0 3:0 4:3 5:6", 0, 5, 0)  # B.4
_FIRST = _Table(-2048, "5:10 4:9 4:8 4:7 5:6 5:5 4:5 2:7 3:7 3:8 4:9 4:10", 6, 6, 0)  # B.6
_NEXT = _Table(  # B.8
    -15, "9:3 8:1 8:1 9:0 7:0 4:0 2:1 5:0 6:0 3:4 6:1 4:4 4:5 5:6 5:7 6:7 7:8 6:10", 9, 9, 2
)
_DOWN = _Table(1, "1:0 2:1 4:0 4:1 5:1 5:2 6:2 7:2 7:3 7:4 7:5 7:6", 0, 7, 0)  # B.11


def encoded(ink: Mask) -> bytes:
    """The segments of a page, as a PDF embeds them."""
    height, width = ink.shape
    places: dict[_Shape, list[tuple[int, int]]] = defaultdict(list)
    for x, y, shape in _pieces(ink, 0, 0, 0):
        places[len(shape), shape.shape[1], shape.tobytes()].append((y + len(shape) - 1, x))
    page = _segment(0, 48, struct.pack(">4IBH", width, height, 0, 0, 1, 0))
    if not (shapes := sorted(places)):
        return page
    found = sorted((*at, i, one[1]) for i, one in enumerate(shapes) for at in places[one])
    region = struct.pack(">4IBHHI", width, height, 0, 0, 0, 1, 0, len(found))
    text = _segment(2, 6, region + _placed(found, len(shapes)), refers_to=b"\1")
    return page + _segment(1, 0, _dictionary(shapes)) + text


def _pieces(ink: Mask, x: int, y: int, depth: int) -> Iterator[tuple[int, int, Mask]]:
    """Cut along white space: into columns, lines and letters."""
    for top, bottom in runs(np.asarray(ink.any(axis=1))):
        band = ink[top:bottom]
        spans = list(runs(np.asarray(band.any(axis=0))))
        # For each span, the rows that have ink.
        rows = np.logical_or.reduceat(band, [left for left, _ in spans], axis=1)
        firsts, ends = rows.argmax(axis=0), len(band) - rows[::-1].argmax(axis=0)
        is_whole = rows.sum(axis=0) == ends - firsts
        each = zip(spans, firsts.tolist(), ends.tolist(), is_whole.tolist(), strict=True)
        for (left, right), first, end, whole in each:
            piece = band[first:end, left:right]
            if whole or piece.size < 400 or depth == _DEEPEST:
                yield x + left, y + top + first, piece
            else:
                yield from _pieces(piece, x + left, y + top + first, depth + 1)


def _dictionary(shapes: list[_Shape]) -> bytes:
    parts, last_height = [struct.pack(">HII", 1, len(shapes), len(shapes))], 0
    for height, own in groupby(shapes, lambda shape: shape[0]):
        bits, row, last_width = [_HEIGHT(height - last_height)], [], 0
        for _, width, pixels in own:
            bits.append(_WIDTH(width - last_width))
            row.append(np.frombuffer(pixels, bool).reshape(height, width))
            last_width = width
        fax = _fax(np.hstack(row))
        parts += [_bytes([*bits, _WIDTH.end, _SIZE(len(fax))]), fax]
        last_height = height
    return b"".join([*parts, _bytes([_SIZE(0), _SIZE(len(shapes))])])  # all are exported


def _placed(found: list[tuple[int, int, int, int]], n_shapes: int) -> bytes:
    """Each is a bottom row, a left column, a shape's number and its width."""
    n_bits = max(1, (n_shapes - 1).bit_length())  # every shape's code has this length
    lengths = [_bits(int(i in (0, n_bits)), 4) for i in range(35)] + ["1"] * n_shapes
    bits, last_y, first_x = [_DOWN(1)], -1, 0
    for y, strip in groupby(found, lambda one: one[0]):
        bits.append(_DOWN(y - last_y))
        last_y, reached = y, None
        for _, x, number, width in strip:
            bits += [_FIRST(x - first_x) if reached is None else _NEXT(x - reached)]
            bits += [_bits(number, n_bits)]
            first_x, reached = x if reached is None else first_x, x + width - 1
        bits.append(_NEXT.end)
    return _bytes(lengths) + _bytes(bits)


def _fax(ink: Mask) -> bytes:
    Image.fromarray(ink).save(
        tiff := io.BytesIO(), "TIFF", compression="group4", strip_size=1 << 30
    )
    with TiffImagePlugin.TiffImageFile(io.BytesIO(data := tiff.getvalue())) as stored:
        (start,) = stored.tag_v2[TiffImagePlugin.STRIPOFFSETS]
        (size,) = stored.tag_v2[TiffImagePlugin.STRIPBYTECOUNTS]
    bits = np.unpackbits(np.frombuffer(data, np.uint8, size, start))
    return np.packbits(bits[: np.flatnonzero(bits)[-1] + 1 - _END_BITS]).tobytes()


def _bytes(bits: list[str]) -> bytes:
    return np.packbits(np.frombuffer("".join(bits).encode(), np.uint8) & 1).tobytes()


def _segment(number: int, kind: int, data: bytes, refers_to: bytes = b"") -> bytes:
    head = struct.pack(">IBB", number, kind, len(refers_to) << 5) + refers_to
    return head + struct.pack(">BI", 1, len(data)) + data
