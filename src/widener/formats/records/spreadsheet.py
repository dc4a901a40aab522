"""CSV coming in: whether it has a text or a word to a row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from widener.errors import warn
from widener.files.findings import Facts, Item
from widener.files.source import Source
from widener.formats.columns.column_roles import (
    TAG,
    holds_phrases,
    is_header,
    names_words,
    surely_tags,
    tag_evidence,
)
from widener.formats.columns.conll import looks_like_conll
from widener.formats.columns.word_table import column_named, read_words
from widener.formats.records.dialects import read_records
from widener.formats.records.entity_table import COLUMNS
from widener.formats.records.table import Table
from widener.formats.records.text_table import named, no_text_column, text_header

_TABLES = (".csv", ".tsv")


def looks_like_csv(source: Source) -> bool:
    """Whether it has a header, delimiters or quoting that a column file would not have."""
    table, options = Table.of(source), source.options
    text_at = text_header(table.sample, options)
    if options.text_field:  # it may be meant for the tables among a folder's other files
        return text_at is not None or source.suffix in ("", *_TABLES)
    if _is_of_words(table):
        return True
    headed = text_at is not None and not any(map(TAG.fullmatch, table.sample[text_at]))
    if source.suffix not in _TABLES:  # then only a table beyond doubt
        rows = _filled(table.sample)
        widths = set(map(len, rows[: max(len(rows) - 1, 2)]))  # the sample may end inside a row
        return headed and len(rows) > 1 and len(widths) == 1 and widths != {1}
    told = options.word_column or options.tag_column or options.tag_names
    return headed or not (told or looks_like_conll(source) or _untagged_words(table))


def _is_of_words(table: Table) -> bool:
    """Whether it has words and tags, laid out as the reader of column files would not take them."""
    source, tabbed = table.source, table.delimiter == "\t"
    all_quoted = all(line[0] == '"' for line in source.head if line.strip())
    if (not tabbed or all_quoted) and _tagged(table) == "sure":
        return True
    if (at := table.find_header(is_header)) is None or not table.is_regular(at):
        return False
    numbered = column_named(table.header(at), "sent") is not None
    rows = table.sample[at:]
    unbroken = source.suffix in _TABLES and len(_filled(rows)) == len([*takewhile(any, rows)])
    return not tabbed or numbered or unbroken or _has_texts(table, at)


def _filled(rows: Sequence[list[str]]) -> list[list[str]]:
    return [[cell.strip() for cell in row] for row in rows if any(map(str.strip, row))]


def _tagged(table: Table) -> str | None:
    """The evidence that the rows are tagged words, whether or not the first is a header."""
    rows = _filled(table.sample)
    if not rows or min(map(len, rows)) < 2:
        return None
    return tag_evidence(rows) or tag_evidence(rows[1:])


def _untagged_words(table: Table) -> bool:
    """Words and their parts of speech, say: no cell has a space, and sentences end."""
    rows = [row for row in table.sample if not (row and row[0].startswith("#"))]
    filled = _filled(rows)
    if table.delimiter != "\t" and any(len(row) > 1 for row in filled[:1]):
        return False
    if 2 * sum(any(" " in cell for cell in row) for row in filled) >= len(filled):
        return False
    return all(len(row) == 1 for row in filled) or any("." in row for row in filled)


def _has_texts(table: Table, at: int) -> bool:
    """Whether a column under this header holds phrases that are not the words' sentences."""
    columns = zip(table.header(at), *_filled(table.sample[at + 1 :]), strict=False)
    return any(holds_phrases(cells) and "sent" not in name.lower() for name, *cells in columns)


def read_csv(source: Source) -> Iterator[Item]:
    table, options = Table.of(source), source.options
    yield Facts({"delimiter": table.delimiter})
    first = table.find_header(any)
    if first is None:
        return
    text_at = text_header(table.sample, options)
    if not options.text_field:
        if tuple(table.header(first)[: len(COLUMNS)]) == COLUMNS:
            raise source.error(
                None,
                "this is widener's table of entities, which lacks the documents' texts. Write JSON "
                "Lines to read results back, or pass --text-field text to read each row as a text.",
            )
        if (at := _word_header(table, first, text_at)) is not None:
            headless = any(TAG.fullmatch(cell) or cell in ("B", "I") for cell in table.sample[at])
            yield from read_words(table, None if headless else at)
            return
    if text_at is None:
        raise no_text_column(source, table.sample)
    names = table.header(text_at)
    yield from read_records(source, named(table.rows(text_at, len(names)), names))


def _word_header(table: Table, first: int, text_at: int | None) -> int | None:
    """If the table has a word to a row, the row that heads it, or else its first."""
    source, options = table.source, table.source.options
    named_at = table.find_header(
        lambda row: len(row) > 1 and (names_words(row) or options.word_column in row)
    )
    at = min((i for i in (named_at, text_at) if i is not None), default=first)
    if options.word_column or options.tag_column:
        return at
    rows = _filled(table.sample[at + 1 :])
    columns = list(zip(*rows, strict=False))
    sure = any(surely_tags(Counter(column)) for column in columns)
    if text_at != at:
        if at == named_at and (sure or not _has_texts(table, at)):
            return at
        evidence = _tagged(table) if text_at is None else None
        if evidence == "possible":
            warn(
                f"{source.name} is read as a word and its tag to a row. If it is not: --text-field."
            )
        return at if evidence else None
    if not sure:
        return None
    texts = columns[[name.lower() for name in table.header(at)].index("text") :][:1]
    if 2 * sum(" " in cell for column in texts for cell in column) >= len(rows):
        warn(
            f"{source.name} is read as a table of texts, though a column has tags. "
            "For a word to a row, name the words' column with --word-column."
        )
        return None
    warn(
        f"{source.name} is read as a word to a row, as a column has tags. "
        "For a text to a row, pass --text-field text."
    )
    return at
