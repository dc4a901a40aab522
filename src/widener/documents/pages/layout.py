"""A page's words in reading order, from where they stand.

Words form lines, lines form blocks, and blocks are ordered by cutting the page along its white
space. Where no cut decides, the order in which they were drawn does. Distances are in line heights.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from widener.document import Span
from widener.documents.pages.words import Box, Word
from widener.documents.traced import BLANK_LINE, Traced

_CELL_GAP = 0.75  # wider than a space
_WIDEST_SPACE = 3  # of a justified line
_LINE_GAP = 0.5  # less than paragraphs have between them
_DOUBLE_SPACING = 1.8
_CELL_LINES = 8  # more are a column
_OPEN_BLOCKS = 8  # how many columns may be drawn a line of each in turn
_SENTENCE_END = re.compile(r"(?:[a-z]{3}|\d|\))[.!?:][\"')\u2019\u201d]?$")
_OPEN_END = re.compile(r"(?:[^\W\d]|,)$")
_DIVIDED = re.compile(r"[^@/]*[^\W\d][-\u2010]")
_UNFINISHED = re.compile(r"\w[-\u2010\u2013\xad@]$|://(?:\S*[/_=%])?$")


class _Line:
    """Upright words that stand level."""

    def __init__(self, words: list[Word], boxes: list[Box]) -> None:
        self.words, self.boxes, self.box = words, boxes, Box.around(boxes)
        self.size = max(boxes[0].height, boxes[len(boxes) // 2].height, boxes[-1].height)
        wordy = len(words) >= 4 and sum(word.text[0].isalpha() for word in words) >= 4
        self.is_prose = wordy and self.box.width > 7 * self.size

    @property
    def runs_on(self) -> bool:
        return self.is_prose and not _SENTENCE_END.search(self.words[-1].text)

    def is_set_like(self, other: "_Line") -> bool:
        ratio = 1.3 if self.words[0].characters else 1.7  # OCR knows a size only roughly
        return max(self.size, other.size) < ratio * min(self.size, other.size)

    def drop_to(self, below: "_Line") -> float:
        """The white space down to a line, or infinity if that is not under this one."""
        drop = (self.boxes[0].bottom - below.boxes[0].top) / (self.size or 1)  # a scan may slope
        return drop if drop > -0.5 and self.box.distance_to(below.box) < 0 else float("inf")


class _Block:
    def __init__(self, lines: list[_Line], number: int) -> None:
        self.lines, self.number = lines, number
        self.box = box = Box.around([line.box for line in lines])
        self.n_prose = sum(line.is_prose for line in lines)
        # Lines that are set close overlap, so only their middles count.
        top, bottom = box.top - lines[0].size / 3, box.bottom + lines[-1].size / 3
        self.spans = (box.left, box.right), (-top, -bottom)


def traced_words(words: list[Word]) -> Traced[Word | None]:
    """A page's words, starting with those that run in its main direction."""
    traced: Traced[Word | None] = Traced()
    directions = defaultdict(list)
    for word in words:
        directions[word.turns, word.slant].append(word)
    for own in sorted(directions.values(), key=len, reverse=True):
        blocks = _ordered(_blocks(list(_lines(_rows(own)))))
        rows = _table_rows(blocks)
        lines = [(line, block) for block in blocks for line in block.lines]
        for (line, block), (following, other) in pairwise(lines):
            if block in rows and rows[block] == rows.get(other):
                gap = " " if block is other else "\t"
            elif block is other:
                gap = _gap_inside(block, line, following)
            else:
                gap = _gap(line, following)
            _add_line(traced, line, gap, following.words[0].text)
        _add_line(traced, lines[-1][0], BLANK_LINE, "")
    return traced


def paged(texts: Sequence[str]) -> tuple[str, tuple[Span, ...]]:
    """The pages as one text, and the span of each. A sentence may go on over a page's end."""
    parts, spans, start = [], [], 0
    for text, following in pairwise([*texts, ""]):
        last = text.rpartition("\n")[2]
        is_open = len(last.split()) > 7 and "\t" not in last and _OPEN_END.search(last[-2:])
        is_prose = following[:1].islower() or (following and ". " in last)
        parts += [text, " " if is_open and is_prose else BLANK_LINE]
        spans.append((start, start + len(text)))
        start += len(text) + len(parts[-1])
    return "".join(parts[:-1]), tuple(spans)


def _rows(words: list[Word]) -> list[_Line]:
    """The runs of words that were drawn level."""
    boxes = [word.along or word.box.turned(word.turns) for word in words]
    cuts = [i for i, (a, b) in enumerate(pairwise(boxes), 1) if not a.is_level_with(b)]
    return [_Line(words[a:b], boxes[a:b]) for a, b in pairwise([0, *cuts, len(words)])]


def _lines(rows: list[_Line]) -> Iterator[_Line]:
    """The rows, parted between cells and columns."""
    for at, row in enumerate(rows):
        near = [
            other
            for other in rows[max(0, at - 1) : at + 2]
            if min(other.drop_to(row), row.drop_to(other)) < _DOUBLE_SPACING
        ]
        cuts = [
            i
            for i, (a, b) in enumerate(pairwise(row.boxes), 1)
            if (gap := a.distance_to(b)) > _CELL_GAP * row.size
            and (gap > _WIDEST_SPACE * row.size or _is_gutter(a.right, b.left, row.size, near))
        ]
        if not cuts:
            yield row
            continue
        for a, b in pairwise([0, *cuts, len(row.words)]):
            yield _Line(row.words[a:b], row.boxes[a:b])


def _is_gutter(left: float, right: float, size: float, near: list[_Line]) -> bool:
    """Whether a gap goes on through the rows next to it, as a justified line's spaces do not."""
    for row in near:
        for a, b in pairwise(row.boxes):
            if abs(b.left - right) < size / 50 and b.left - a.right > _CELL_GAP * size:
                return True
    covered = (
        sum(max(0, min(right, box.right) - max(left, box.left)) for box in row.boxes)
        for row in near
    )
    return right - left - max(covered, default=0) > _CELL_GAP * size


def _blocks(lines: list[_Line]) -> list[_Block]:
    drops = [a.drop_to(b) for a, b in pairwise(lines) if a.runs_on]
    spacing = 0.2 + median([drop for drop in drops if drop < _DOUBLE_SPACING] or [0])
    blocks: list[list[_Line]] = []
    current: list[_Line] = []
    for line in lines:
        if len(current) > 1 and _is_rest(line, current):
            current.append(line)
            continue
        # Columns of prose may be drawn across the page, but a table's rows stay rows.
        if current and current[-1].is_prose and current[-1].box.distance_to(line.box) > 0:
            above = (
                b for b in blocks[: -_OPEN_BLOCKS - 1 : -1] if b[-1].box.distance_to(line.box) < 0
            )
            current = next(above, [])
            current = current if current and current[-1].is_prose else []
        widest = max(_LINE_GAP, spacing) if current and current[-1].runs_on else _LINE_GAP
        if not (current and current[-1].is_set_like(line) and current[-1].drop_to(line) < widest):
            blocks.append(current := [])
        current.append(line)
    return [_Block(block, number) for number, block in enumerate(blocks)]


def _is_rest(line: _Line, block: list[_Line]) -> bool:
    """Whether a line is the rest of a paragraph's last, beyond a very wide space."""
    above = next((one for one in block[:-5:-1] if not one.box.is_level_with(line.box)), block[-1])
    is_under = above.is_prose and above.drop_to(line) < _LINE_GAP
    return is_under and block[-1].box.is_level_with(line.box)


def _cut(blocks: list[_Block], axis: int) -> list[list[_Block]]:
    """The groups that white space parts, from the left (axis 0) or from the top."""
    groups: list[list[_Block]] = []
    reach = float("-inf")
    for block in sorted(blocks, key=lambda block: block.spans[axis]):
        start, end = block.spans[axis]
        if start > reach or not groups:
            groups.append([])
        groups[-1].append(block)
        reach = max(reach, end)
    return groups


def _in_columns(blocks: list[_Block]) -> bool:
    def is_prose(column: list[_Block]) -> bool:
        n_lines = sum(len(block.lines) for block in column)
        return sum(block.n_prose for block in column) > max(1, n_lines / 2)

    return sum(map(is_prose, _cut(blocks, 0))) > 1


def _ordered(blocks: list[_Block]) -> list[_Block]:
    bands = _cut(blocks, 1)
    groups: list[list[_Block]] = []
    if not _in_columns(blocks):
        for band in bands:  # columns go on where their paragraphs happen to end level
            if groups and _in_columns(groups[-1]) and _in_columns(groups[-1] + band):
                groups[-1] += band
            else:
                groups.append(band)
    elif len(bands[-1]) == 1 and len((foot := bands[-1][0]).lines[0].words) == 1:  # a page number
        groups = [[block for block in blocks if block is not foot], [foot]]
    if len(groups) < 2:
        groups = _cut(blocks, 0)
    if len(groups) < 2:
        return sorted(blocks, key=lambda block: block.number)
    return [block for group in groups for block in _ordered(group)]


def _table_rows(blocks: list[_Block]) -> dict[_Block, int]:
    """Number the rows in which some cells have more lines than others, and so are wrapped."""
    cuts = [i for i, (a, b) in enumerate(pairwise(blocks), 1) if not a.box.is_level_with(b.box)]
    rows: dict[_Block, int] = {}
    for a, b in pairwise([0, *cuts, len(blocks)]):
        n_lines = [len(block.lines) for block in blocks[a:b]]
        if len(n_lines) > 2 and 1 == min(n_lines) < max(n_lines) <= _CELL_LINES:
            rows |= dict.fromkeys(blocks[a:b], a)
    return rows


def _gap(line: _Line, following: _Line) -> str:
    """What parts two blocks."""
    if line.box.is_level_with(following.box):
        return " " if line.box.distance_to(following.box) < _CELL_GAP * line.size else "\t"
    is_next_column = following.box.left > line.box.right and following.box.top > line.box.top
    runs_on = line.runs_on and following.is_prose and line.is_set_like(following)
    return " " if is_next_column and runs_on else BLANK_LINE


def _gap_inside(block: _Block, line: _Line, following: _Line) -> str:
    """A space where a line was wrapped, a blank line where prose stops, and else a line end."""
    if line.box.is_level_with(following.box):
        return _gap(line, following)
    is_full = line.box.right + following.boxes[0].width + line.size > block.box.right
    if block.n_prose > max(2, len(block.lines) / 2):
        return " " if is_full else "\n" if line.box.width > 0.6 * block.box.width else BLANK_LINE
    is_long = line.box.width > 25 * line.size
    goes_on = following.is_prose or following.words[0].text[0].islower() or is_long
    return " " if is_full and line.is_prose and goes_on else "\n"


def _add_line(traced: Traced[Word | None], line: _Line, gap: str, next_word: str) -> None:
    texts = [word.text for word in line.words]
    last = texts[-1]
    if gap in (" ", "\n") and _UNFINISHED.search(last):
        gap = ""  # Older-shaw is one word; Soekarno-Hatta and an address keep their hyphens
        is_divided = _DIVIDED.fullmatch(last) and next_word[0].islower() and "@" not in next_word
        texts[-1] = last[:-1] if is_divided or last[-1] == "\xad" else last
    traced.add_words(texts, line.words)
    traced.gap(gap)
