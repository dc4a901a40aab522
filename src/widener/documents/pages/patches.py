"""Finding things in a mask of pixels."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from widener.documents.pages.canvas import Corners

Mask = NDArray[np.bool_]

_CELL = 8  # pixels
_REACH = 1, 2  # in cells, down and across: ink that is within twice this is one patch
_TILE = 16  # pixels
_EDGE = 32  # of 255


def runs(line: Mask) -> Iterator[tuple[int, int]]:
    ends = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return zip(ends[::2], ends[1::2], strict=True)


def around(mask: Mask, smallest: float) -> list[Corners]:
    """A box for each patch, but for those that are under `smallest` both ways."""
    if not mask.any():
        return []
    cells = np.asarray(Image.fromarray(mask).convert("L").reduce(_CELL)) > 0
    boxes = []
    for top, bottom, left, right in _components(_spread(cells, *_REACH)):
        part = mask[top * _CELL : bottom * _CELL, left * _CELL : right * _CELL]
        ys = np.flatnonzero(part.any(axis=1)) + top * _CELL
        xs = np.flatnonzero(part.any(axis=0)) + left * _CELL
        if max(np.ptp(xs), np.ptp(ys)) >= smallest:
            boxes.append((int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1))
    return boxes


def _components(cells: Mask) -> Iterator[tuple[int, int, int, int]]:
    rows = [list(runs(row)) for row in cells]
    for first, row in enumerate(rows):
        while row:
            found = [(first, *row.pop())]
            for y, start, end in found:  # which grows
                for near in (y for y in (y - 1, y + 1) if first <= y < len(rows)):
                    for run in [run for run in rows[near] if run[0] < end and start < run[1]]:
                        rows[near].remove(run)
                        found.append((near, *run))
            ys, starts, ends = zip(*found, strict=True)
            yield first, max(ys) + 1, min(starts), max(ends)


def _spread(cells: Mask, down: int, across: int) -> Mask:
    padded = np.pad(cells, ((down, down), (across, across)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * down + 1, 2 * across + 1))
    spread: Mask = np.asarray(windows.any(axis=(2, 3)))
    return spread


def long_runs(mask: Mask, length: int) -> Mask:
    """The pixels that are in a straight run of this length, down or across."""
    found = np.zeros_like(mask)
    for lines, out in ((mask, found), (mask.T, found.T)):
        for i in np.flatnonzero(lines.sum(axis=1) >= length):
            for start, end in runs(lines[i]):
                out[i, start:end] |= end - start >= length
    return found


def busy(grey: NDArray[np.uint8]) -> Mask:
    """Where there is more detail than rules and boxes have."""
    n_rows, n_columns = ((side - 1) // _TILE for side in grey.shape)
    found = np.zeros(grey.shape, bool)
    if not (n_rows and n_columns):
        return found
    height, width = n_rows * _TILE, n_columns * _TILE
    own = grey[:height, :width]
    level, upright = (  # [row, column, y, x]: where the grey changes downwards, and across
        (np.maximum(own, other) - np.minimum(own, other) > _EDGE)
        .reshape(n_rows, _TILE, n_columns, _TILE)
        .swapaxes(1, 2)
        for other in (grey[1 : height + 1, :width], grey[:height, 1 : width + 1])
    )
    at = np.nonzero(np.asarray(upright.any(axis=2)).any(axis=2))  # few tiles have any edge
    across, down = level[at].sum(axis=2), upright[at].sum(axis=1)  # [tile, line]
    short = np.minimum((across % _TILE).sum(axis=1), (down % _TILE).sum(axis=1))
    is_dense = (short > 0.04 * _TILE**2) | (down.sum(axis=1) > 0.2 * _TILE**2)
    tiles = np.zeros((n_rows, n_columns), bool)
    tiles[at] = is_dense & (upright[at].any(axis=2).sum(axis=1) > _TILE / 2)  # not a dashed line
    tiles = _spread(~_spread(~tiles, 0, 2), 2, 4) & _spread(tiles, 1, 1)  # five in a row
    found[:height, :width] = tiles.repeat(_TILE, 0).repeat(_TILE, 1)
    return found
