"""What a page is drawn with: text, pictures, rules and other shapes."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from ctypes import c_float, c_int, c_uint, c_ulong
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from widener.documents.pages.canvas import Corners
from widener.documents.pages.words import Box

_MAX_PIXELS = 25_000_000  # of a rendered page: A2 at 250 dpi
_LONG = 30  # points. A stroke or a loop that is shorter may be part of a letter.
_SIMPLE = 24  # points of an outline, such as a box with round corners
_CLUSTER = 4  # characters that one glyph may stand for
_Point = tuple[float, float]


@dataclass
class Objects:
    texts: list[Any] = field(default_factory=list)
    pictures: list[Any] = field(default_factory=list)
    shapes: list[tuple[Any, float]] = field(default_factory=list)  # each with its scale
    picture_area: float = 0
    has_fills: bool = False  # gradients, and pictures too thin to be more than a rule

    @classmethod
    def of(cls, page: pdfium.PdfPage) -> "Objects":
        objects = cls()
        objects._add(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, 1)
        return objects

    def _add(self, holder: Any, count: Any, get: Any, outer: float) -> None:
        for i in range(count(holder)):
            if (kind := raw.FPDFPageObj_GetType(item := get(holder, i))) == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(item)
                continue
            raw.FPDFPageObj_GetMatrix(item, m := raw.FS_MATRIX())
            area = outer * abs(m.a * m.d - m.b * m.c)  # a picture is drawn in a unit square
            if kind == raw.FPDF_PAGEOBJ_FORM:
                self._add(item, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, area)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self.shapes.append((item, math.sqrt(area)))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                raw.FPDFImageObj_GetImagePixelSize(item, width := c_uint(), height := c_uint())
                self.picture_area += area
                if width.value * height.value > 4:
                    self.pictures.append(item)
                else:
                    self.has_fills = True
            else:
                self.has_fills = True

    @property
    def has_background(self) -> bool:
        return bool(self.pictures or self.shapes or self.has_fills)

    def drawings(self) -> list[Any]:
        """The shapes that may be letters or a signature."""
        return [shape for shape, scale in self.shapes if not _is_plain(shape, scale)]

    def is_text_invisible(self) -> bool:
        """Whether most of it is, as OCR leaves it on a scan."""
        modes = list(map(raw.FPDFTextObj_GetTextRenderMode, self.texts))
        return 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) >= len(modes)

    def read_as_drawn(self) -> None:
        """Drop what the file claims that a run of text says, as that need not be what it shows."""
        for text in self.texts:
            for i in range(raw.FPDFPageObj_CountMarks(text)):
                mark = raw.FPDFPageObj_GetMark(text, i)
                has = raw.FPDFPageObjMark_GetParamStringValue
                if has(mark, b"ActualText", None, 0, n := c_ulong()) and n.value > 2 * _CLUSTER:
                    raw.FPDFPageObjMark_RemoveParam(text, mark, b"ActualText")


@contextmanager
def without(objects: Iterable[Any]) -> Iterator[None]:
    """The page is drawn as if it lacked these."""
    for one in (objects := list(objects)):
        raw.FPDFPageObj_SetIsActive(one, False)
    try:
        yield
    finally:
        for one in objects:
            raw.FPDFPageObj_SetIsActive(one, True)


class Renderer:
    def __init__(self, page: pdfium.PdfPage, dpi: int) -> None:
        """A page that is too large for `dpi` gets fewer."""
        self.page, points = page, page.get_size()
        self.scale = min(dpi / 72, math.sqrt(_MAX_PIXELS / max(1, math.prod(points))))
        width, height = (max(1, math.ceil(side * self.scale)) for side in points)
        self.size = width, height
        self._converter = pdfium.PdfPosConv(page, (0, 0, width, height, 0))

    def image(self, part: Corners | None = None) -> Image.Image:
        left, top, right, bottom = part or (0, 0, *self.size)
        size = right - left, bottom - top
        bitmap = pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        raw.FPDF_RenderPageBitmap(bitmap, self.page, -left, -top, *self.size, 0, 0)
        image: Image.Image = bitmap.to_pil()  # a copy, as the order of the colours differs
        bitmap.close()
        return image

    def pixels(self, box: Box) -> Box:
        points = (self._converter.to_bitmap(*point) for point in (box[:2], box[2:]))
        return Box.of_points((x, self.size[1] - y) for x, y in points)

    def points(self, box: Box) -> Box:
        corners = ((int(x), int(self.size[1] - y)) for x, y in (box[:2], box[2:]))
        return Box.of_points(self._converter.to_page(*corner) for corner in corners)


def _is_plain(shape: Any, scale: float) -> bool:
    """Whether it is rules, boxes, or one simple figure such as a bullet."""
    clip = raw.FPDFPageObj_GetClipPath(shape)
    n_clips = raw.FPDFClipPath_CountPaths(clip) if clip else 0
    if any(raw.FPDFClipPath_CountPathSegments(clip, i) > 2 * _SIMPLE for i in range(n_clips)):
        return False  # a box that is seen through a stencil
    raw.FPDFPath_GetDrawMode(shape, fill := c_int(), c_int())
    outlines = _outlines(shape, scale)
    for points in outlines:
        is_square = all(min(abs(a - c), abs(b - d)) < 0.1 for (a, b), (c, d) in pairwise(points))
        box = Box.of_points(points)
        is_long = max(box.width, box.height) > _LONG
        if is_square and (len(points) <= 5 or not fill.value or is_long):
            continue
        is_closed = fill.value or math.dist(points[0], points[-1]) < 0.1
        is_figure = is_closed and (is_long or len(outlines) == 1) and _is_convex(points)
        if not (is_figure or (is_long and len(points) == 2)):
            return False
    return True


def _outlines(shape: Any, scale: float) -> list[list[_Point]]:
    outlines: list[list[_Point]] = []
    x, y = c_float(), c_float()
    for i in range(raw.FPDFPath_CountSegments(shape)):
        segment = raw.FPDFPath_GetPathSegment(shape, i)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append((x.value * scale, y.value * scale))
    return outlines


def _is_convex(points: list[_Point]) -> bool:
    steps = [(c - a, d - b) for (a, b), (c, d) in pairwise(points) if (a, b) != (c, d)]
    turns = [a * d - b * c for (a, b), (c, d) in pairwise(steps)]
    return len(points) <= _SIMPLE and not min(turns, default=0) < -0.1 < 0.1 < max(turns, default=0)
