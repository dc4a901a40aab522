"""A spreadsheet with a word to a row."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from widener.errors import InputError, warn
from widener.files.findings import Facts, Item, Note
from widener.formats.columns.column_roles import Roles, find_roles
from widener.formats.columns.word_rows import NewDocument, Row, gather
from widener.formats.records.table import Table
from widener.tags import continues

# What R, pandas, Excel and people put in a cell that has no value.
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}
_STOPS = ".!?…。।؟"
_CLOSERS = (")", "]", "''", "”", "»")
_LONG_SENTENCE = 200  # words


def column_named(header: list[str], part: str) -> int | None:
    return next((i for i, name in enumerate(header) if part in name.lower()), None)


def read_words(table: Table, header_at: int | None) -> Iterator[Item]:
    source = table.source
    header = [] if header_at is None else table.header(header_at)
    body = table.sample[0 if header_at is None else header_at + 1 :]
    width = len(header) or len(next(filter(any, body)))
    sample = [
        [cell.strip() for cell in row[:width]] for row in body if any(row) and len(row) >= width
    ]
    roles = find_roles(source, [sample or [["O"] * width]], header)
    others = [i for i in range(width) if i not in (roles.word, roles.tag)]
    document, sentence = column_named(header, "doc"), column_named(header, "sent")
    if sentence is None:
        sentence = next(
            (i for i in others if i != document and _numbers_runs([row[i] for row in sample])), None
        )
    rows = _word_rows(table, header_at, roles, sentence, document)
    n_runs = sum(filled for filled, _ in groupby(body, any))
    stops = any(not row[roles.word].strip(_STOPS) for row in sample[:-1])
    if sentence is None and n_runs == 1 and (stops or len(sample) > _LONG_SENTENCE):
        warn(
            f"{source.name}: nothing marks the sentences, so they are found from the words. "
            "To give them, add a column named sentence, or an empty row after each."
        )
        rows = _with_sentence_ends(rows, roles)
    yield roles.facts
    yield Facts({"sentence_column": None if sentence is None else sentence + 1})
    yield from gather(source, rows, roles)


def _with_sentence_ends(rows: Iterable[Row], roles: Roles) -> Iterator[Row]:
    """End a sentence after a full stop or its like, with what closes it, but inside no entity."""
    stopped, quoting, last_tag = False, False, "O"
    for number, cells in rows:
        if isinstance(cells, list) and cells and (word := cells[roles.word]):
            tag = "O" if roles.tag is None else cells[roles.tag]
            stop, closes = not word.strip(_STOPS), word in _CLOSERS or (quoting and word == '"')
            if stopped and not (stop or closes or continues(last_tag, tag)):
                yield number, []
            stopped, last_tag = stop or (stopped and closes), tag
            quoting ^= word == '"'
        yield number, cells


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
