"""A case: one SQLite file that holds a run. The tables are in schema.sql."""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from functools import lru_cache
from importlib.metadata import version
from importlib.resources import files
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from widener.document import Document, Entity, Sentence
from widener.documents.passages import Column, Passage, storable
from widener.errors import InputError, WidenerError
from widener.files.atomic import check_output
from widener.files.json_values import to_json
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.files.versions import check_format
from widener.names.phrases import squeeze
from widener.redaction.masks import Mask
from widener.redaction.stand_ins.key import stand_in

FORMAT = 1
RELEASE = version("widener")  # another may find other things in the same text
_APPLICATION = int.from_bytes(b"wdnr")  # tells a case from any other SQLite file
_SECONDS_UNSAVED = 1.0  # the most work that a kill undoes, within a step that can go on
_ENTITY = attrgetter(*(field.name for field in fields(Entity)))
_MARK = "start, end, label, text, score, found_by, doubt, person, spelling, title, name, status"

Progress = Callable[[str, float, float], None]  # a step, how much of it is done, and of how much


def quiet(step: str, done: float, total: float) -> None:
    """The progress that shows nothing."""


def fingerprint(*values: object) -> str:
    def plain(value: object) -> object:
        return sorted(value) if isinstance(value, set | frozenset) else repr(value)

    return hashlib.sha256(json.dumps(values, default=plain).encode()).hexdigest()[:32]


class File(NamedTuple):
    """An input, which is read once for its passages and again to be masked."""

    name: str
    options: ReadOptions
    path: Path | None = None
    data: bytes | None = None  # of what cannot be opened twice
    stamp: str = ""
    id: int = 0
    kind: str = ""

    def open(self) -> Source:
        source = Source(self.path, self.options, name=self.name, data=self.data)
        if self.stamp and self.stamp != stamp_of(self.path):
            raise source.error(None, "changed while it was being masked. Run again.")
        return source


def stamp_of(path: Path | None) -> str:
    with suppress(OSError):  # reading it says what is wrong
        if status := path and path.stat():
            return f"{status.st_size} {status.st_mtime_ns}"
    return ""


class Case:
    """It is always in a transaction. What has not been saved is lost with the process."""

    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self.path, self._database, self._saved = path, database, time.monotonic()

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except UnicodeEncodeError:
            mended = [storable(one) if isinstance(one, str) else one for one in values]
            return self._database.execute(statement, mended)

    def one(self, query: str, *values: object) -> Any:
        """The first value of the first row, or None."""
        row = self.run(query, *values).fetchone()
        return row and row[0]

    def define(self, name: str, function: Callable[[Any], Any]) -> None:
        self._database.create_function(name, 1, function)

    def get(self, name: str, default: Any = None) -> Any:
        stored = self.one("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def set(self, name: str, value: object) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, to_json(value))

    def save(self) -> None:
        self.run("COMMIT")
        self.run("BEGIN")
        self._saved = time.monotonic()

    def discard(self) -> None:
        """Go back to what was last saved."""
        if self._database.in_transaction:
            self.run("ROLLBACK")
        self.run("BEGIN")

    def save_soon(self) -> None:
        if self.path and time.monotonic() - self._saved > _SECONDS_UNSAVED:
            self.save()

    def files(self, only: int | None = None, *, left_out: bool = False) -> Iterator[File]:
        """This run's, in order: those that were read, or else those that could not be."""
        for name, options, path, *rest in self.run(
            "SELECT name, options, path, data, stamp, id, kind FROM files "
            "LEFT JOIN uploads ON file = id "
            "WHERE position IS NOT NULL AND (omission IS NOT NULL) = ? "
            f"{'' if only is None else f'AND id = {only:d}'} ORDER BY position",
            left_out,
        ):
            yield File(name, options_in(options), path and Path(os.fsdecode(path)), *rest)

    def passages(self, where: str = "TRUE", *values: object) -> Iterator[Passage]:
        """This run's, in order. `where` is a condition on the table of passages."""
        for id, role, row, table, number, heading, *rest in self.run(
            "SELECT own.id, role, row, sheet, columns.number, heading, text, document, source, "
            f"line, given, extra FROM (SELECT * FROM run WHERE {where}) own "
            "LEFT JOIN columns ON columns.id = col ORDER BY position, own.number",
            *values,
        ):
            column = None if table is None else Column(table, number, heading)
            yield Passage(_document(*rest), role, column, row, id)

    def put_passage(self, file: int, number: int, passage: Passage) -> None:
        """A passage keeps its id, and so its decisions, while its text and place stay the same."""
        document, text, col = passage.document, storable(passage.text), None
        if passage.column:
            own = file, *passage.column
            col = self.one(
                "SELECT id FROM columns WHERE (file, sheet, number, heading) = (?, ?, ?, ?)", *own
            )
            col = (
                col
                or self.run(
                    "INSERT INTO columns VALUES (NULL, ?, ?, ?, ?, NULL, NULL)", *own
                ).lastrowid
            )
        id = passage.id
        if id is None:
            same = "SELECT id FROM passages WHERE file = ? AND number = ? AND text = ?"
            id = self.one(same, file, number, text)
        self.run(  # what was found in the one that this replaces goes with it
            "REPLACE INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(id, file, number, passage.role, col, passage.row, document.source),
            document.id if isinstance(document.id, str) else None,
            *(document.line, *_stored(document), text),
        )

    def finds(self, passage: int | None) -> list[Mask]:
        """In order. Of equal spans, the one that was added first is the one to believe."""
        query = "SELECT * FROM finds WHERE passage = ? ORDER BY start, end DESC, rowid"
        return [Mask(*row[1:]) for row in self.run(query, passage)]

    def add_finds(self, passage: int | None, finds: Iterable[Mask]) -> None:
        for find in finds:
            self.run("INSERT INTO finds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", passage, *find[:7])

    def marks(self, passage: int | None) -> list[Mask]:
        """In order, whatever their status. Those that are masked have their stand-ins."""
        return [
            Mask._make([*row, (new or stand_in(row[2], number)) if row[11] == "masked" else ""])
            for number, new, *row in self.run(
                f"SELECT number, stand_in, {_MARK}, decided, reason FROM marks "
                "LEFT JOIN numbers USING (name, label, scope) "
                "LEFT JOIN invented USING (name, label, text) WHERE passage = ? ORDER BY start",
                passage,
            )
        ]

    def put_marks(self, passage: int | None, marks: Iterable[Mask]) -> None:
        """In place of those that a resolved passage has."""
        self.run("DELETE FROM marks WHERE passage = ?", passage)
        turn, scope = self.run(
            "SELECT turn, scope FROM resolved WHERE passage = ?", passage
        ).fetchone()
        for mark in marks:
            own = passage, turn << 32 | mark.start, scope, squeeze(mark.text), *mark[:-1]
            self.run(f"INSERT INTO marks VALUES ({'?, ' * 17}?)", *own)


@contextmanager
def opened(path: Path | None = None) -> Iterator[Case]:
    """The case in a file, which is made if it is new, with other runs kept out of it.

    With no path it is SQLite's unnamed database, of which nothing is left even after a kill.
    """
    if path and not os.path.isfile(path):  # noqa: PTH113  # Path.is_file raises if it is too long
        check_output(path)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))  # its journal gets this mode too
    address = path.absolute() if path else ""
    try:
        with closing(
            sqlite3.connect(address, timeout=0, isolation_level=None, check_same_thread=False)
        ) as database:
            _prepare(database, path)
            case = Case(database, path)
            yield case
            case.save()
    except sqlite3.DatabaseError as error:
        raise explained(error, path) from None


def _prepare(database: sqlite3.Connection, path: Path | None) -> None:
    database.executescript(
        "PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF; PRAGMA cache_size = -32000;"
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_size_limit = 0; BEGIN EXCLUSIVE;"
    )
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
        database.executescript(
            f"BEGIN; {schema} PRAGMA application_id = {_APPLICATION};"
            f"PRAGMA user_version = {FORMAT}; COMMIT; BEGIN;"
        )
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
        raise _no_case(path)
    (stored,) = database.execute("PRAGMA user_version").fetchone()
    check_format(stored, FORMAT, f"The case {path}", InputError)
    if path:
        with suppress(OSError):  # it may be another user's, who has chosen to share it
            path.chmod(0o600)  # a copy may have been made with the usual mode


def _no_case(path: Path | None) -> InputError:
    return InputError(f"{path} is not a case that widener wrote. Give a new file's name.")


def explained(error: sqlite3.DatabaseError, path: Path | None) -> Exception:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            return WidenerError(f"Another run has the case {path} open. Wait for it, or stop it.")
        case sqlite3.SQLITE_NOTADB:
            return _no_case(path)
        case sqlite3.SQLITE_CORRUPT:
            return InputError(f"The case {path} is damaged. Restore it, or give a new file's name.")
        case (
            sqlite3.SQLITE_FULL
            | sqlite3.SQLITE_IOERR
            | sqlite3.SQLITE_READONLY
            | sqlite3.SQLITE_CANTOPEN
        ):
            where = f"The case {path}" if path else "The run's temporary file, under TMPDIR,"
            return WidenerError(
                f"{where} cannot be written ({error}). Check the free space and the permissions."
            )
    return error


@lru_cache
def options_in(stored: str) -> ReadOptions:
    own = json.loads(stored)
    return ReadOptions(**own | {"tag_names": tuple(own["tag_names"] or ()) or None})


def stored_entities(document: Document) -> str:
    return to_json(list(map(_ENTITY, document.spans)))


def _stored(document: Document) -> tuple[str | None, str | None]:
    extra = {
        "id": None if isinstance(document.id, str) else document.id,
        "meta": dict(document.meta) or None,
        "pages": document.pages,
        "sentences": document.sentences and [one.words for one in document.sentences],
    }
    extra = {name: value for name, value in extra.items() if value is not None}
    given = None if document.entities is None else stored_entities(document)
    return given, to_json(extra) if extra else None


def entities_in(stored: str) -> tuple[Entity, ...]:
    return tuple(Entity(*one) for one in json.loads(stored))


def _document(
    text: str, id: str | None, source: str, line: int | None, given: str | None, stored: str | None
) -> Document:
    extra = json.loads(stored) if stored else {}
    sentences, pages = extra.get("sentences"), extra.get("pages")
    return Document(
        text,
        extra.get("id", id),
        None if given is None else entities_in(given),
        None if sentences is None else tuple(Sentence(tuple(map(tuple, one))) for one in sentences),
        extra.get("meta", {}),
        source,
        line,
        pages=None if pages is None else tuple(map(tuple, pages)),
    )
