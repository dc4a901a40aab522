"""The log: a row for each mask, and for each thing that was not read. It holds no masked text."""

import csv
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from widener.case.copies.strings import Strings
from widener.case.store import Case
from widener.case.write import IS_CONTENT
from widener.documents.edits import Omission
from widener.documents.passages import Passage
from widener.errors import UsageError
from widener.files.atomic import text_output
from widener.files.json_values import to_json
from widener.formats.kinds import split_name
from widener.formats.records.entity_table import inert
from widener.redaction.policy import Policy

_PAGE = re.compile(r", page (\d+)$")


class Row(NamedTuple):
    file: str  # the masked file; for one that is left out, the name that it would have had
    page: int | None = None
    place: str = ""
    label: str = ""
    stand_in: str = ""
    found_by: str = ""
    reason: str = ""
    decided: bool = False  # by a person
    note: str = ""  # what became of a file or part that could not be read


def log_format(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in (".csv", ".jsonl"):
        raise UsageError(f"The log {path} is CSV or JSON Lines. End its name in .csv or .jsonl.")
    return suffix


def write_log(case: Case, strings: Strings, policy: Policy, path: Path) -> None:
    rows, is_csv = _Log(case, strings, policy).rows(), log_format(path) == ".csv"
    # Without the mark, Excel reads CSV in a legacy encoding.
    with text_output(path, "utf-8-sig" if is_csv else "utf-8") as file:
        if is_csv:
            table = csv.writer(file)
            table.writerow(Row._fields)
            table.writerows(map(inert, (*row[:-2], "yes" * row.decided, row.note)) for row in rows)
        else:
            file.writelines(to_json(row._asdict()) + "\n" for row in rows)


class _Log:
    def __init__(self, case: Case, strings: Strings, policy: Policy) -> None:
        self._case, self._strings, self._reason = case, strings, lru_cache(policy.reason)
        self._masked = lru_cache(self._masked_path)

    def rows(self) -> Iterator[Row]:
        for id, given, unread, name, omissions, loose in self._case.run(
            "SELECT id, files.name, omission, copies.name, omissions, strings FROM files "
            "LEFT JOIN copies ON file = id WHERE position IS NOT NULL ORDER BY position"
        ):
            if unread or name is None:
                omission = Omission(*(json.loads(unread) if unread else json.loads(omissions)[0]))
                yield Row(self._masked(PurePath(given).name), note=omission.what)
                continue
            for passage in self._case.passages(f"file = ? AND {IS_CONTENT}", id):
                yield from self._masks(passage, given, name)
            for place, label, stand_in, found_by, n in json.loads(loose):
                yield from [
                    Row(name, None, place, label, stand_in, found_by, self._reason(label))
                ] * n
            for omission in (Omission(*one) for one in json.loads(omissions)):
                part, *page = _PAGE.split(omission.place.removeprefix(given))
                yield Row(
                    name, int(page[0]) if page else None, self._masked(part), note=omission.what
                )

    def _masks(self, passage: Passage, given: str, name: str) -> Iterator[Row]:
        """A place counts the masked text's characters, so that it tells no name's length."""
        document, shift, where = passage.document, 0, None
        for mark in self._case.marks(passage.id):
            if mark.stand_in:
                where = self._where(passage, given) if where is None else where
                found_by = mark.found_by or ("input" if mark.score is None else "model")
                yield Row(
                    *(
                        name,
                        document.page(mark.start),
                        f"{where}character {mark.start + shift + 1}",
                    ),
                    *(mark.label, mark.stand_in, found_by, mark.reason or self._reason(mark.label)),
                    decided=bool(mark.decided) or document.meta.get("reviewed") is True,
                )
                shift += len(mark.stand_in) - len(mark.text)

    def _where(self, passage: Passage, given: str) -> str:
        document, column = passage.document, passage.column
        part = column.table if column else document.source or ""
        if passage.row is None and str(document.id).startswith(f"{part}#"):  # a mailbox's message
            part = str(document.id)
        steps = [self._masked(part.removeprefix(given))]
        if passage.row is not None:
            steps += [f"row {passage.row}", f"column {column.number}" if column else ""]
        elif document.line:
            steps += [f"line {document.line}"]
        return "".join(f"{step}, " for step in steps if step)

    def _masked_path(self, path: str) -> str:
        """Such as #3/letter.pdf, with its names masked as the output's are."""
        steps = (split_name(step) for step in re.split("([/#])", path.removeprefix("/")))
        return "".join(self._strings.file_name(stem) + extension for stem, extension in steps)
