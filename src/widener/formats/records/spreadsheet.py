"""CSV: a word or a text to a row coming in, an entity to a row going out."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from widener.errors import InputError
from widener.files.source import Source
from widener.formats.columns.column_roles import (
    TAG,
    Roles,
    find_roles,
    is_header,
    names_words,
    tag_kind,
)
from widener.formats.columns.conll import looks_like_conll
from widener.formats.columns.word_rows import NewDocument, Row, gather
from widener.formats.format import Facts, Item, Note
from widener.formats.records.dialects import read_records
from widener.formats.records.table import Table
from widener.formats.records.text_table import named, no_text_column, text_header

# What R, pandas, Excel and people put in a cell that has no value.
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}


def looks_like_csv(source: Source) -> bool:
    """Whether it has a header, delimiters or quoting that a column file would not have."""
    table = Table.of(source)
    if source.options.text_field:
        return True
    all_quoted = all(line[0] == '"' for line in source.head if line.strip())
    cells = [row[1:] for row in table.sample if any(map(str.strip, row))]
    if (table.delimiter != "\t" or all_quoted) and all(cells) and _has_tags(cells):
        return True
    at = table.find_header(is_header)
    if at is not None:
        return table.delimiter != "\t" or _column(table.header(at), "sent") is not None
    at = text_header(table.sample, source.options)
    tabular = source.suffix in (".csv", ".tsv")
    if tabular and at is not None and not any(map(TAG.fullmatch, table.sample[at])):
        return True
    phrases = any(
        cell.count(" ") > 2
        for line in source.head
        if line[0] != "#"
        for cell in line.strip().split("\t")
    )
    return source.suffix == ".tsv" and phrases and not looks_like_conll(source)


def read_csv(source: Source) -> Iterator[Item]:
    table = Table.of(source)
    yield Facts({"delimiter": table.delimiter})
    yield from _read_table(table)


def _read_table(table: Table) -> Iterator[Item]:
    source, options = table.source, table.source.options
    first = table.find_header(any)
    if first is None:
        return iter(())
    text_at = text_header(table.sample, source.options)
    word_at = table.find_header(
        lambda row: len(row) > 1 and (names_words(row) or options.word_column in row)
    )
    if not options.text_field and word_at is not None and (text_at is None or word_at <= text_at):
        return _read_words(table, word_at)
    if not options.text_field and _has_tags(table.sample[first + 1 :]):
        return _read_words(table, None if any(map(TAG.fullmatch, table.sample[first])) else first)
    if text_at is None:
        raise no_text_column(source, table.sample)
    names = table.header(text_at)
    return read_records(source, named(table.rows(text_at, len(names)), names))


def _has_tags(rows: list[list[str]]) -> bool:
    return any(
        tag_kind(Counter(column)) == "entities" for column in zip(*filter(any, rows), strict=False)
    )


def _column(header: list[str], part: str) -> int | None:
    return next((i for i, name in enumerate(header) if part in name.lower()), None)


def _read_words(table: Table, header_at: int | None) -> Iterator[Item]:
    source = table.source
    header = [] if header_at is None else table.header(header_at)
    body = table.sample[0 if header_at is None else header_at + 1 :]
    width = len(header) or len(next(filter(any, body)))
    sample = [
        [cell.strip() for cell in row[:width]] for row in body if any(row) and len(row) >= width
    ]
    roles = find_roles(source, [sample or [["O"] * width]], header)
    others = [i for i in range(width) if i not in (roles.word, roles.tag)]
    document, sentence = _column(header, "doc"), _column(header, "sent")
    if sentence is None:
        sentence = next(
            (i for i in others if i != document and _numbers_runs([row[i] for row in sample])), None
        )
    if sentence is None and all(map(any, body)) and len(sample) > 200:
        raise source.error(
            None,
            "nothing marks the sentences. Add a column named sentence, or an empty row after each.",
        )
    yield roles.facts
    yield Facts({"sentence_column": None if sentence is None else sentence + 1})
    yield from gather(source, _word_rows(table, header_at, roles, sentence, document), roles)


def _numbers_runs(values: list[str]) -> bool:
    """Whether each value is a number that holds for one run of several rows."""
    runs = [value for value, _ in groupby(v for v in values if v and v.lower() not in _NO_VALUE)]
    return 0 < len(runs) == len(set(runs)) < len(values) and all(
        value[-1].isdigit() for value in runs
    )


def _word_rows(
    table: Table, header_at: int | None, roles: Roles, sentence: int | None, document: int | None
) -> Iterator[Row]:
    current: dict[int, str] = {}
    for number, row in table.rows(header_at, roles.width):
        if isinstance(row, InputError):
            raise row
        if isinstance(row, Note):
            yield number, row
            continue
        row = [cell.strip() for cell in row]
        if not row:
            if sentence is None:
                yield number, []
            continue
        if "\n" in row[roles.word]:
            raise table.source.error(
                number, 'a quotation mark opens a cell here. Write that word as """".'
            )
        for column in (document, sentence):
            if column is None or not row[column]:  # an empty cell goes on with the number above it
                continue
            if row[column].lower() in _NO_VALUE:
                yield (
                    number,
                    Note(
                        "sentence or document numbers such as NA, read as the number above",
                        table.source.place(number),
                    ),
                )
            elif row[column] != current.get(column):
                current[column] = row[column]
                yield number, NewDocument(row[column]) if column == document else []
        yield number, row


from widener.formats.records.entity_table import inert as inert  # noqa
