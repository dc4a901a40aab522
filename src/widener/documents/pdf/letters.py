"""A page's letters, as PDFium finds them, gathered into words."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_double, c_void_p, cast
from itertools import groupby, pairwise
from statistics import mode
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from widener.documents.pages.words import Box, Word

_WORD = re.compile(r"[^\s\x02]*\x02|[^\s\x02]+")  # PDFium marks a hyphen at a line's end as 2
_NO_CHARACTER = re.compile("[\0-\x08\x0e-\x1f\ue000-\uefff\ufffd-\uffff]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_ACCENTS = dict(  # as TeX draws them, and as they combine
    zip(
        "`\xb4^\u02c6~\u02dc\xaf\u02d8\u02d9\xa8\u02da\u02dd\u02c7\xb8\u02db",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0327\u0328",
        strict=True,
    )
)
_COMMONEST = {"the", "of", "and", "to", "in", "is", "for", "that"}
_LEVEL = 8  # degrees, by which the lines of a scan may slope


def upright_text(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """PDFium sorts text as the page is shown, which scrambles what runs down or backwards."""
    textpage, rotation = page.get_textpage(), page.get_rotation()
    n = textpage.count_chars()
    letters = [i for i in range(0, n, 1 + n // 30) if not raw.FPDFText_IsGenerated(textpage, i)]
    if letters and (best := 90 * mode(_turns(textpage, i) for i in letters)) != rotation:
        page.set_rotation(best)
        textpage = page.get_textpage()
        page.set_rotation(rotation)
    return textpage


def _turns(textpage: object, index: int) -> int:
    raw.FPDFText_GetMatrix(textpage, index, matrix := raw.FS_MATRIX())
    return round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4


def read_words(textpage: pdfium.PdfTextPage) -> tuple[list[Word], list[Box]]:
    """The words, and the boxes of those whose font does not say which letters its shapes are."""
    text, own = _characters(textpage), textpage.raw
    spans = [span for match in _WORD.finditer(text) for span in _parted(own, text, *match.span())]
    unmapped = _unmapped(own, text, spans)
    words, boxes = [], []
    for span in spans:
        word = _word(own, text, *span)
        if span in unmapped:
            boxes.append(word.box)
        else:
            words.append(_mended(textpage, word))
    return words, boxes


def _address(pointer: Any) -> int | None:
    return cast(pointer, c_void_p).value


def _unmapped(textpage: object, text: str, spans: list[tuple[int, int]]) -> set[tuple[int, int]]:
    fonts = defaultdict(list)
    for start, end in spans:
        ends = {start, (start + end) // 2, end - 1}
        n_lost = sum(raw.FPDFText_HasUnicodeMapError(textpage, i) == 1 for i in ends)
        n_odd = len(_NO_CHARACTER.findall(text[start:end].removesuffix("\x02")))
        if 2 * n_lost > len(ends) or 2 * n_odd > end - start:  # not just a ligature
            font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(textpage, start))
            fonts[_address(font)].append((start, end))
    found: set[tuple[int, int]] = set()
    for own in fonts.values():
        # An old TeX font names no letters, but its codes are ASCII. A lone sign is a bullet.
        is_ascii = sum(text[a:b] in _COMMONEST for a, b in own) > max(2, len(own) / 20)
        is_signs = all(b - a == 1 for a, b in own) and len({text[a] for a, _ in own}) < 4
        found.update(() if is_ascii or (is_signs and len(own) < len(spans)) else own)
    return found


def _parted(textpage: object, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A footnote's mark is no part of the name before it."""
    first, last = (_address(raw.FPDFText_GetTextObject(textpage, i)) for i in (start, end - 1))
    if first != last and text[start : start + 2].isalpha():
        size, x, y, angle = _setting(textpage, start)
        for i in range(start + 2, end):
            own, own_x, own_y, _ = _setting(textpage, i)
            rise = (own_y - y) * math.cos(angle) - (own_x - x) * math.sin(angle)
            if own < 0.85 * size and (rise > 0.15 * size or text[i:end].isdigit()):
                yield start, i
                start = i
                break
    yield start, end


def _setting(textpage: object, index: int) -> tuple[float, float, float, float]:
    """A letter's size, its place on the baseline, and the angle of that."""
    raw.FPDFText_GetMatrix(textpage, index, matrix := raw.FS_MATRIX())
    raw.FPDFText_GetCharOrigin(textpage, index, x := c_double(), y := c_double())
    size = raw.FPDFText_GetFontSize(textpage, index) * math.hypot(matrix.c, matrix.d)
    return size, x.value, y.value, math.atan2(matrix.b, matrix.a)


def _word(textpage: object, text: str, start: int, end: int) -> Word:
    raw.FPDFText_GetLooseCharBox(textpage, start, a := raw.FS_RECTF())
    raw.FPDFText_GetLooseCharBox(textpage, end - 1, b := raw.FS_RECTF())
    box = Box(
        min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top)
    )
    size, x, y, angle = _setting(textpage, start)
    turns = round(angle / (math.pi / 2))
    word = Word(_clean(text[start:end]), box, turns % 4, range(start, end))
    if abs(slant := round(math.degrees(angle)) - 90 * turns) > _LEVEL:
        cos, sin = math.cos(angle), math.sin(angle)
        first, base = x * cos + y * sin, y * cos - x * sin
        last = (b.left + b.right) / 2 * cos + (b.bottom + b.top) / 2 * sin + 0.25 * size
        word.slant, word.along = slant, Box(first, base - 0.25 * size, last, base + 0.9 * size)
        return word
    # Some fonts misstate their heights, so a line's is taken from the size and the baseline.
    left, bottom, right, top = box.turned(turns)
    first, base, _, _ = Box(x, y, x, y).turned(turns)
    if size / 30 < top - bottom < 2 * size:  # else the size means nothing
        word.box = Box(min(first, left), base - 0.25 * size, right, base + 0.9 * size).turned(
            -turns
        )
    return word


def _mended(textpage: pdfium.PdfTextPage, word: Word) -> Word:
    """With its accents on their letters, and its ligatures the right way round."""
    is_backward = not word.text.isascii() and RIGHT_TO_LEFT.search(word.text)
    if len(word.text) != len(word.characters) or not (is_backward or _ACCENTS.keys() & word.text):
        return word
    letters = [
        (letter, i, Box(*textpage.get_charbox(i)).turned(word.turns))
        for letter, i in zip(word.text, word.characters, strict=True)
    ]
    if is_backward:  # PDFium turns round the letters of one glyph with all the others
        glyphs = groupby(letters, lambda one: one[2])
        letters = [one for _, glyph in glyphs for one in reversed(list(glyph))]
    for at in reversed(range(len(letters) - 1)):
        for (accent, _, over), (base, i, box) in pairwise([*letters[at : at + 2], letters[at]]):
            if accent in _ACCENTS and box.left < (over.left + over.right) / 2 < box.right:
                joined = unicodedata.normalize(
                    "NFC", base.replace("\u0131", "i") + _ACCENTS[accent]
                )
                if len(joined) == 1:
                    letters[at : at + 2] = [(joined, i, box)]
                    break
    word.text, word.characters = "".join(one[0] for one in letters), [one[1] for one in letters]
    return word


def _characters(textpage: pdfium.PdfTextPage) -> str:
    """One for each that PDFium numbers. Its own text is quicker to get, but may leave some out."""
    n = textpage.count_chars()
    text: str = textpage.get_text_range(errors="surrogatepass")
    if len(text) == n:
        return text.replace("\ufffe", "\x02")
    codes = (raw.FPDFText_GetUnicode(textpage.raw, i) for i in range(n))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


def _clean(word: str) -> str:
    if word.isprintable():
        return word
    word = _NO_CHARACTER.sub("\ufffd", word.replace("\x02", "-"))
    return word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
