"""CSV: a word or a text to a row coming in, an entity to a row going out."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any, TextIO

from widener.document import Document
from widener.errors import InputError, quote, warn
from widener.files.json_values import to_json
from widener.files.source import Source
from widener.formats.columns.column_roles import (
    TAG,
    Roles,
    find_roles,
    is_header,
    names_words,
    tag_kind,
)
from widener.formats.columns.word_rows import NewDocument, Row, gather
from widener.formats.records.dialects import read_records
from widener.formats.records.table import Table

_ENTITY_COLUMNS = ("start", "end", "label", "text", "score", "votes", "agreement")
# What R, pandas, Excel and people put in a cell that has no value.
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}


def _text_header(table: Table) -> int | None:
    wanted = (table.source.options.text_field or "text").lower()
    return table.find_header(lambda row: wanted in map(str.lower, row))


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
    at = _text_header(table)
    tabular = source.suffix in (".csv", ".tsv")
    return tabular and at is not None and not any(map(TAG.fullmatch, table.sample[at]))


def read_csv(source: Source) -> Iterator[Document | InputError]:
    table, options = Table.of(source), source.options
    first = table.find_header(any)
    if first is None:
        return iter(())
    text_at = _text_header(table)
    word_at = table.find_header(
        lambda row: len(row) > 1 and (names_words(row) or options.word_column in row)
    )
    if not options.text_field and word_at is not None and (text_at is None or word_at <= text_at):
        return _read_words(table, word_at)
    if not options.text_field and _has_tags(table.sample[first + 1 :]):
        return _read_words(table, None if any(map(TAG.fullmatch, table.sample[first])) else first)
    if text_at is None:
        raise source.error(
            None,
            f"no column {quote(options.text_field or 'text')} among "
            f"{quote(table.header(first), 200)}. "
            "Name the texts' with --text-field, or the words' with --word-column.",
        )
    return read_records(source, named_rows(table, text_at, table.header(text_at)))


def named_rows(table: Table, header_at: int | None, names: list[str]) -> Iterator[tuple[int, Any]]:
    for number, row in table.rows(header_at, len(names)):
        if row:
            yield number, row if isinstance(row, InputError) else dict(zip(names, row, strict=True))


def _has_tags(rows: list[list[str]]) -> bool:
    return any(
        tag_kind(Counter(column)) == "entities" for column in zip(*filter(any, rows), strict=False)
    )


def _column(header: list[str], part: str) -> int | None:
    return next((i for i, name in enumerate(header) if part in name.lower()), None)


def _read_words(table: Table, header_at: int | None) -> Iterator[Document]:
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
    source.facts["sentence_column"] = None if sentence is None else sentence + 1
    return gather(source, _word_rows(table, header_at, roles, sentence, document), roles)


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
                table.source.count(
                    "sentence or document numbers such as NA, read as the number above",
                    table.source.place(number),
                )
            elif row[column] != current.get(column):
                current[column] = row[column]
                yield number, NewDocument(row[column]) if column == document else []
        yield number, row


def write_csv(documents: Iterable[Document], file: TextIO) -> None:
    documents = iter(documents)
    first = next(documents, None)
    carried = list(first.meta) if first else []
    writer = csv.writer(file)
    names = [f"meta.{name}" if name in ("id", *_ENTITY_COLUMNS) else name for name in carried]
    writer.writerow(map(inert, ["id", *_ENTITY_COLUMNS, *names]))
    left_out: set[str] = set()
    for document in chain([first] if first else [], documents):
        left_out |= document.meta.keys() - carried
        meta = [document.meta.get(name) for name in carried]
        for entity in document.entities or ():
            writer.writerow(
                map(
                    inert,
                    [document.id, *(getattr(entity, name) for name in _ENTITY_COLUMNS), *meta],
                )
            )
    if left_out:
        warn(
            f"the fields {quote(sorted(left_out))} have no column, as the first document lacks "
            "them. JSON Lines keeps all."
        )


def inert(value: Any) -> Any:
    """A cell that no spreadsheet will take for a formula."""
    if isinstance(value, dict | list):
        return to_json(value)
    risky = isinstance(value, str) and (
        value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    )
    return f"'{value}" if risky else value
