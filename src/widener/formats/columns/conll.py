"""Column files: a word to a line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import TextIO

from widener.align import align
from widener.document import Document
from widener.errors import InputError, plural, quote, warn
from widener.files.findings import Item
from widener.files.source import Source
from widener.formats.columns.column_roles import (
    TAG,
    Roles,
    Sample,
    accounted_for,
    find_roles,
    is_header,
    tag_evidence,
)
from widener.formats.columns.word_rows import DOCSTART, MARKER, NewDocument, Row, gather
from widener.segment import Segmenter
from widener.tags import PREFIXED, Scheme, span_tags, tag_spans

EXTENSIONS = (".conll", ".tsv", ".iob", ".iob2", ".bio")
_LABEL_WORD = re.compile(r"[^\W\d].*|[&/-]|\(.*")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*+id\s*+=\s*+(.*\S))?")
_COMMENT = re.compile(r"# +\S|#\w+ *=|#newdoc")
_CELL = re.compile(r"[^ \t\r\n\ufeff]+")  # a no-break space may be part of a word


def _by_spaces(line: str) -> list[str]:
    return line.split() if line.isascii() else _CELL.findall(line)


def _by_tabs(line: str) -> list[str]:
    line = line.rstrip(" \t\r\n")
    return [cell.strip(" \ufeff") for cell in line.split("\t")] if line else []


def _with_spaced_labels(width: int, line: str) -> list[str]:
    """Label Studio writes the label "Person Name" as it stands, among columns parted by spaces."""
    cells = _by_spaces(line)
    rest = cells[width:]
    worded = rest and all(_LABEL_WORD.fullmatch(cell) and not TAG.fullmatch(cell) for cell in rest)
    if worded and PREFIXED.fullmatch(cells[width - 1]):
        return [*cells[: width - 1], " ".join(cells[width - 1 :])]
    return cells


def _splitter(lines: list[str]) -> Callable[[str], list[str]]:
    filled = [line.rstrip() for line in lines if line.strip()]
    if 2 * sum("\t" in line for line in filled) > len(filled):
        return _by_tabs
    rows = list(map(_by_spaces, filled))
    widths = Counter(len(row) for row in rows if len(row) > 1 and row[-1] == "O")
    widths.update(4 for row in rows if row[1:3] == ["-X-", "_"])
    width = widths.most_common(1)[0][0] if widths else 0
    spaced = width and any(len(row) > width for row in rows)
    return partial(_with_spaced_labels, width) if spaced else _by_spaces


def _sample(source: Source) -> tuple[Callable[[str], list[str]], list[list[list[str]]]]:
    """How the first lines split, and their sentences, less whatever may not be a word's row."""
    lines = [line for line in source.head if line[0] != "#" and not line.startswith(DOCSTART)]
    if not any(map(str.strip, lines)):
        lines = [line for line in source.head if not line.startswith(DOCSTART)]
    split = _splitter(lines)
    rows = (row for row in map(split, lines) if len(row) != 1 or not MARKER.fullmatch(row[0]))
    return split, [list(sentence) for is_word, sentence in groupby(rows, bool) if is_word]


def _evidence(source: Source, sample: Sample) -> str | None:
    first = next((line for line in source.head if line.strip() and line[0] != "#"), "")
    rows = [row for sentence in sample for row in sentence]
    if first.startswith(DOCSTART):
        return "sure"
    if len(rows) == 1:  # "Paris B-LOC", but not "Take the L-train"
        tagged = 1 < len(rows[0]) <= 5 and re.fullmatch(r"[BISU]-[A-Z]{2,}", rows[0][-1])
        return "sure" if tagged and accounted_for([[cell] for cell in rows[0]]) else None
    if all(len(row) == 1 for row in rows):  # words without tags, but not a list of names
        return "sure" if ["."] in rows else None
    headed = is_header(rows[0])
    evidence = tag_evidence(rows[headed:])
    return "sure" if evidence and headed else evidence


def looks_like_conll(source: Source) -> bool:
    return _evidence(source, _sample(source)[1]) is not None


def read_conll(source: Source) -> Iterator[Item]:
    split, sample = _sample(source)
    options = source.options
    told = options.format or options.word_column or options.tag_column or options.tag_names
    if not told and source.suffix not in EXTENSIONS and _evidence(source, sample) == "possible":
        warn(f"{source.name} is read as a word and its tag to a line. If it is not: --from text.")
    header = sample[0].pop(0) if sample and is_header(sample[0][0]) else []
    if not any(sample):
        sample = [[["word", "O"]]]
    roles = find_roles(source, sample, header)
    rows = [row for sentence in sample for row in sentence if len(row) == roles.width]
    untagged = roles.tag is None and not (header or options.word_column)
    if untagged and not accounted_for(list(zip(*rows, strict=True))):
        warn(
            f"{source.name}: column {roles.word + 1} is read as the words, and the others are left "
            "out. For running text, pass --from text; for a table of texts, --text-field."
        )
    yield roles.facts
    yield from gather(source, _rows(source, split, roles, header), roles)


def _rows(
    source: Source, split: Callable[[str], list[str]], roles: Roles, header: list[str]
) -> Iterator[Row]:
    for number, line in source.lines():
        cells = split(line)
        if line[0] == "#" and _is_comment(line, cells, roles):
            if opening := NEW_DOCUMENT.match(line):
                yield number, NewDocument(opening[1])
            continue
        if header and cells == header:
            continue
        if cells and len(cells) != roles.width:
            cells = _mended(source, number, line, cells, roles, tabs=split is _by_tabs)
        yield number, cells


def _is_comment(line: str, cells: list[str], roles: Roles) -> bool:
    if roles.indexed:
        return True
    if len(cells) == roles.width and roles.tag is not None:
        tag = cells[roles.tag]
        if (
            TAG.fullmatch(tag)
            or (roles.untyped and len(tag) == 1)
            or (roles.bare and "=" not in line and not NEW_DOCUMENT.match(line))
        ):
            return False
    if roles.tag is None and len(cells) == roles.width > 1 and "=" not in line:
        return bool(NEW_DOCUMENT.match(line))
    return bool(_COMMENT.match(line))


def _mended(
    source: Source, number: int, line: str, cells: list[str], roles: Roles, tabs: bool
) -> list[str]:
    """The cells of a line with too few or too many, where they are beyond doubt."""
    if MARKER.fullmatch(line.strip()):
        return [line.strip()]
    if line.isspace():
        return []
    if len(spaced := _by_spaces(line)) == roles.width or spaced[0] in DOCSTART:
        return spaced
    if tabs and len(cells) > max(roles.word, roles.tag or 0):  # optional columns at the end
        return cells
    hint = "Correct the line."
    if len(cells) > roles.width:
        hint = "If words contain spaces, separate columns with tabs."
    n = len(cells)
    raise source.error(
        number, f"{plural(n, 'column')} where other lines have {roles.width}. {hint}"
    )


def write_conll(
    documents: Iterable[Document], file: TextIO, scheme: Scheme, segmenter: Segmenter
) -> None:
    annotated = None
    n_lost = n_merged = 0
    for document in documents:
        if annotated == (document.entities is None):
            raise InputError(
                f"{document.place}: a column file cannot mix tagged and untagged documents. "
                "Use JSON Lines."
            )
        annotated = document.entities is not None
        aligned = align(document, segmenter)
        n_lost += len(aligned.lost)
        rows = ["-DOCSTART-\tO" if annotated else "-DOCSTART-", ""]
        for sentence, spans in zip(aligned.sentences, aligned.spans, strict=True):
            words = [" ".join(word.split()) or "_" for word in document.words(sentence)]
            tags = span_tags(spans, len(words), scheme)
            n_merged += len(spans) - len(tag_spans(tags))
            if bad := next(
                (label for *_, label in spans if not re.fullmatch(r"[^\W\d][^\t\r\n]*", label)),
                None,
            ):
                raise InputError(
                    f"{document.place}: the label {quote(bad)} cannot stand in a tag. "
                    "Use JSON Lines."
                )
            rows += [*(map("\t".join, zip(words, tags, strict=True)) if annotated else words), ""]
        file.write("\n".join(rows) + "\n")
    if n_lost:
        warn(f"entities left out, as they overlap another or cover no word: {n_lost}.")
    if n_merged:
        warn(f"entities merged with the one before, as IO tags cannot part them: {n_merged}.")
