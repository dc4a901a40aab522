"""A new PDF whose pages are pictures, with invisible words that can be searched and copied.

It is written a page at a time, which PDFium cannot do, and holds only what is spelt out here.
"""

import io
import zlib
from collections.abc import Iterator
from itertools import count

import numpy as np
from PIL import Image, ImageChops, ImageFont

from widener.documents.pages.words import Word
from widener.documents.pdf import jbig2
from widener.documents.pdf.letters import RIGHT_TO_LEFT

_CATALOG, _PAGES, _FONT = 1, 2, 3
_GLYPH = 40  # any letter's shape will do, as none is drawn
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""
_TURNS = (1, 0), (0, 1), (-1, 0), (0, -1)  # the cosine and sine of each
_DARK = 150  # below the middle a thin stroke would break


class PicturedPdf:
    """Each method gives the file's next bytes."""

    def __init__(self) -> None:
        self._codes = {" ": 1}
        self._numbers = count(_FONT + 1)
        self._offsets: dict[int, int] = {}
        self._pages: list[int] = []
        self._size = 0

    def start(self) -> bytes:
        self._size = len(head := b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n")
        return head

    def page(self, size: tuple[float, float], image: Image.Image, words: list[Word]) -> bytes:
        """`size` is in points, and the words' boxes are in pixels from the lower left."""
        page, picture, content = (next(self._numbers) for _ in range(3))
        self._pages.append(page)
        (width, height), (n_across, n_down) = size, image.size
        coding, data = _coded(image)
        drawn = (
            f"{width / n_across:.6f} 0 0 {height / n_down:.6f} 0 0 cm "
            f"q {n_across} 0 0 {n_down} 0 0 cm /P Do Q BT 3 Tr /F 1 Tf\n"
            f"{''.join(map(self._text, words))}ET"
        )
        return (
            self._object(
                page,
                f"/Type/Page/Parent {_PAGES} 0 R/MediaBox[0 0 {width:.3f} {height:.3f}]"
                f"/Contents {content} 0 R"
                f"/Resources<</XObject<</P {picture} 0 R>>/Font<</F {_FONT} 0 R>>>>",
            )
            + self._object(
                picture, f"/Subtype/Image/Width {n_across}/Height {n_down}{coding}", data
            )
            + self._packed(content, drawn.encode())
        )

    def end(self) -> Iterator[bytes]:
        yield from self._font()
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        yield self._object(_PAGES, f"/Type/Pages/Count {len(self._pages)}/Kids[{kids}]")
        yield self._object(_CATALOG, f"/Type/Catalog/Pages {_PAGES} 0 R")
        n = len(self._offsets) + 1
        table = "".join(f"{self._offsets[number]:010} 00000 n \n" for number in range(1, n))
        yield (
            f"xref\n0 {n}\n0000000000 65535 f \n{table}"
            f"trailer\n<</Size {n}/Root {_CATALOG} 0 R>>\nstartxref\n{self._size}\n%%EOF\n"
        ).encode()

    def _text(self, word: Word) -> str:
        is_backward = RIGHT_TO_LEFT.search(word.text) and not any(map(str.isdigit, word.text))
        text = word.text[::-1] if is_backward else word.text  # a PDF holds it as it is seen
        codes = [self._codes.setdefault(c, len(self._codes) + 1) for c in text + " "]
        box = word.box.turned(word.turns)
        along = 2 * max(1, box.width) / len(text)  # a letter is half as wide
        up, x, y = round(0.8 * box.height) or 1, round(box.left), round(box.bottom + box.height / 5)
        cos, sin = _TURNS[word.turns]
        matrix = along * cos, along * sin, -up * sin, up * cos, x * cos - y * sin, x * sin + y * cos
        numbers = " ".join(f"{round(one, 1) + 0:g}" for one in matrix)
        return f"{numbers} Tm<{''.join(f'{code:04X}' for code in codes)}>Tj\n"

    def _font(self) -> Iterator[bytes]:
        meanings, glyphs, shapes, described = (next(self._numbers) for _ in range(4))
        pairs = "\n".join(
            f"1 beginbfchar <{code:04X}> <{c.encode('utf-16-be', 'replace').hex()}> endbfchar"
            for c, code in self._codes.items()
        )
        yield self._packed(meanings, _CMAP.format(pairs).encode())
        yield self._packed(glyphs, _GLYPH.to_bytes(2) * (len(self._codes) + 1))
        font: bytes = ImageFont.load_default(10).font_bytes  # type: ignore[union-attr]
        yield self._packed(shapes, font, f"/Length1 {len(font)}")
        yield self._object(
            described,
            "/Type/FontDescriptor/FontName/Unseen/Flags 4/FontBBox[0 -200 500 900]/ItalicAngle 0"
            f"/Ascent 900/Descent -200/CapHeight 700/StemV 80/FontFile2 {shapes} 0 R",
        )
        yield self._object(
            inner := next(self._numbers),
            "/Type/Font/Subtype/CIDFontType2/BaseFont/Unseen/DW 500/W[1[150]]"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
            f"/FontDescriptor {described} 0 R/CIDToGIDMap {glyphs} 0 R",
        )
        yield self._object(
            _FONT,
            "/Type/Font/Subtype/Type0/BaseFont/Unseen/Encoding/Identity-H"
            f"/DescendantFonts[{inner} 0 R]/ToUnicode {meanings} 0 R",
        )

    def _packed(self, number: int, data: bytes, entries: str = "") -> bytes:
        return self._object(number, f"{entries}/Filter/FlateDecode", zlib.compress(data))

    def _object(self, number: int, entries: str, stream: bytes | None = None) -> bytes:
        body = f"<<{entries}>>".encode()
        if stream is not None:
            body = b"%b/Length %d>>stream\n%b\nendstream" % (body[:-2], len(stream), stream)
        data = b"%d 0 obj\n%b\nendobj\n" % (number, body)
        self._offsets[number] = self._size
        self._size += len(data)
        return data


def _coded(image: Image.Image) -> tuple[str, bytes]:
    """The smallest coding that loses nothing that can be seen."""
    grey = image.convert("L")
    tint = ImageChops.difference(image, grey.convert("RGB")).getbbox()
    if not tint and _is_black_on_white(grey):
        coding = "/ColorSpace/DeviceGray/BitsPerComponent 1/Filter/JBIG2Decode"
        return coding, jbig2.encoded(np.asarray(grey) < _DARK)
    (image if tint else grey).save(jpeg := io.BytesIO(), "JPEG", quality=70)
    space = "RGB" if tint else "Gray"
    photograph = f"/ColorSpace/Device{space}/BitsPerComponent 8/Filter/DCTDecode", jpeg.getvalue()
    few = image.quantize(16, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    error = ImageChops.difference(image.reduce(8), few.convert("RGB").reduce(8)).convert("L")
    if sum(error.histogram()[24:]) > 20:  # it has more colours than a letterhead or a table
        return photograph
    palette = bytes(few.getpalette() or ())[:48].ljust(48, b"\0")
    coding = f"/ColorSpace[/Indexed/DeviceRGB 15<{palette.hex()}>]/BitsPerComponent 4"
    drawing = f"{coding}/Filter/FlateDecode", zlib.compress(few.tobytes("raw", "P;4"))
    return min(photograph, drawing, key=lambda one: len(one[1]))


def _is_black_on_white(grey: Image.Image) -> bool:
    """Whether its only greys are the edges of black strokes."""
    pixels = np.asarray(grey)
    faint = np.asarray(Image.fromarray(pixels < 245).convert("L").reduce(8)) > 0
    dark = np.pad(np.asarray(Image.fromarray(pixels < _DARK).convert("L").reduce(8)) > 0, 1)
    near = np.lib.stride_tricks.sliding_window_view(dark, (3, 3)).any(axis=(2, 3))
    flat = np.asarray(Image.fromarray((pixels > 40) & (pixels < 245)).convert("L").reduce(8)) == 255
    return bool(np.count_nonzero(faint & ~near) + np.count_nonzero(flat) < 4)
