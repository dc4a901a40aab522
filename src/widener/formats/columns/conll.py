"""Column files: a word to a line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TextIO

from widener.align import align
from widener.document import Document
from widener.errors import InputError, plural, quote, warn
from widener.files.source import Source
from widener.formats.columns.column_roles import TAG, Roles, find_roles, is_header, tag_kind
from widener.formats.columns.word_rows import DOCSTART, MARKER, NewDocument, Row, gather
from widener.formats.format import Item
from widener.segment import Segmenter
from widener.tags import Scheme, span_tags, tag_spans

NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=\s*(.*\S))?")
_COMMENT = re.compile(r"# +\S|#\w+ *=|#newdoc")
_CELL = re.compile(r"[^ \t\r\n\ufeff]+")  # a no-break space may be part of a word


def _by_spaces(line: str) -> list[str]:
    return line.split() if line.isascii() else _CELL.findall(line)


def _by_tabs(line: str) -> list[str]:
    line = line.rstrip(" \t\r\n")
    return [cell.strip(" \ufeff") for cell in line.split("\t")] if line else []


def _sample(source: Source) -> tuple[Callable[[str], list[str]], list[list[list[str]]]]:
    """How the first lines split, and their sentences, less whatever may not be a word's row."""
    lines = [line for line in source.head if line[0] != "#" and not line.startswith(DOCSTART)]
    if not any(map(str.strip, lines)):
        lines = [line for line in source.head if not line.startswith(DOCSTART)]
    filled = [line.rstrip() for line in lines if line.strip()]
    split = _by_tabs if 2 * sum("\t" in line for line in filled) > len(filled) else _by_spaces
    rows = (row for row in map(split, lines) if len(row) != 1 or not MARKER.fullmatch(row[0]))
    return split, [list(sentence) for is_word, sentence in groupby(rows, bool) if is_word]


def looks_like_conll(source: Source) -> bool:
    if any(line.startswith(DOCSTART) for line in source.head):
        return True
    rows = [row for sentence in _sample(source)[1] for row in sentence]
    if len(rows) == 1:  # "Paris B-LOC", but not "Take the L-train"
        return 1 < len(rows[0]) <= 5 and bool(re.fullmatch(r"[BISU]-[A-Z]{2,}", rows[0][-1]))
    if all(len(row) == 1 for row in rows):  # words without tags, but not a list of names
        return ["."] in rows
    width, n_rows = Counter(map(len, rows)).most_common(1)[0]
    columns = (
        Counter(row[i] if len(row) > i else "" for row in rows)
        for i in range(min(max(width, 2), 50))
    )
    kinds = set(map(tag_kind, columns))
    regular = 2 * n_rows >= len(rows)
    return regular and bool(kinds & {"entities", "chunks", "outside", "bare"})


def read_conll(source: Source) -> Iterator[Item]:
    split, sample = _sample(source)
    header = sample[0].pop(0) if sample and is_header(sample[0][0]) else []
    if not any(sample):
        sample = [[["word", "O"]]]
    roles = find_roles(source, sample, header)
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
        if TAG.fullmatch(tag) or (roles.bare and "=" not in line and not NEW_DOCUMENT.match(line)):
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
