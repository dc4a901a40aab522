"""A new PDF whose pages are pictures, with invisible words that can be searched and copied."""

import ctypes
import io
import re
from typing import Self

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageChops, ImageFont

from widener.documents.pdf.words import Word

_STAMPS = re.compile(rb"/CreationDate ?\(D:[^)]*\)"), re.compile(rb"/ID ?\[<\w+> ?<\w+>\]")
_GLYPH = 40  # any letter's shape will do, as none is drawn
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


class PicturedPdf:
    def __init__(self, alphabet: str) -> None:
        """`alphabet` has every character that the words will have."""
        self._pdf = pdfium.PdfDocument.new()
        self._codes = {c: code for code, c in enumerate(sorted({" ", *alphabet}), 1)}
        meanings = "\n".join(
            f"1 beginbfchar <{code:04X}> <{c.encode('utf-16-be').hex()}> endbfchar"
            for c, code in self._codes.items()
        )
        font = ImageFont.load_default(10).font_bytes  # type: ignore[union-attr]
        glyphs = _GLYPH.to_bytes(2) * (len(self._codes) + 1)
        self._font = raw.FPDFText_LoadCidType2Font(
            self._pdf, *_array(font), _CMAP.format(meanings).encode(), *_array(glyphs)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        raw.FPDFFont_Close(self._font)
        self._pdf.close()

    def add(self, size: tuple[float, float], image: Image.Image, words: list[Word]) -> None:
        """`size` is in points, and the words' boxes are in pixels from the lower left."""
        page = self._pdf.new_page(*size)
        grey = image.convert("L")
        is_grey = not ImageChops.difference(image, grey.convert("RGB")).getbbox()
        (grey if is_grey else image).save(jpeg := io.BytesIO(), "JPEG", quality=70)
        picture = pdfium.PdfImage.new(self._pdf)
        picture.load_jpeg(jpeg, inline=True)
        picture.set_matrix(pdfium.PdfMatrix().scale(*size))
        page.insert_obj(picture)
        for word in words:
            raw.FPDFPage_InsertObject(page, self._text(word, size[0] / image.width))
        page.gen_content()
        page.close()

    def _text(self, word: Word, points_per_pixel: float) -> object:
        text = raw.FPDFPageObj_CreateTextObj(self._pdf, self._font, 1)
        codes = [self._codes.get(c, self._codes[" "]) for c in word.text + " "]
        raw.FPDFText_SetCharcodes(text, (ctypes.c_uint32 * len(codes))(*codes), len(codes))
        raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        left, _, right, _ = bounds = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(text, *bounds)
        box = word.box.turned(word.turns)
        width = max(1, box.width + 0.2 * box.height)  # with its space
        matrix = (
            pdfium.PdfMatrix()
            .scale(width / (right.value - left.value), 0.8 * box.height)
            .translate(box.left, box.bottom + 0.2 * box.height)
            .rotate(90 * word.turns, ccw=True)
            .scale(points_per_pixel, points_per_pixel)
        )
        raw.FPDFPageObj_SetMatrix(text, matrix.to_raw())
        return text

    def data(self) -> bytes:
        self._pdf.save(out := io.BytesIO())
        # PDFium stamps a file with the time and a random id. The offsets of objects must stay.
        data = out.getvalue()
        for stamp in _STAMPS:
            data = stamp.sub(lambda found: b" " * len(found[0]), data)
        return data


def _array(data: bytes) -> tuple[object, int]:
    return (ctypes.c_uint8 * len(data)).from_buffer_copy(data), len(data)
