"""What a run did, and what a person should look at."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from widener.case.store import Case
from widener.case.tables import Taken, taken
from widener.case.write import IS_CONTENT
from widener.documents.edits import Omission

_CONTEXT = 30  # characters on each side


@dataclass
class Doubt:
    """A spelling that may have been wrongly masked, or wrongly left. Its first place is given."""

    text: str
    label: str
    masked: bool
    reason: str
    place: str
    context: str
    count: int = 0


@dataclass
class Redaction:
    """What `redact_files` did.

    Args:
        written: The files that it wrote.
        counts: How many spans it masked, by label.
        kept: How often it left each spelling that it was told to keep.
        unread: The pictures, scans, objects and other files that it could not read.
        failed: For each file that has no masked copy, the reason.
        complete: Whether no file, message, attachment or page was left out.
        removed: The files of an earlier run that it removed.
        annotated: Whether some input was masked by the entities that it came with.
        columns: What each column of a table was taken for.
        doubts: Spellings that may have been wrongly masked or wrongly left. Those that were left
            come last.
    """

    written: list[Path] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    unread: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    complete: bool = True
    removed: list[Path] = field(default_factory=list)
    annotated: bool = False
    columns: list[Taken] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def summary(case: Case, folder: Path | None) -> Redaction:
    """Of a case that has been written: into a folder, or else to standard output."""
    result = Redaction(annotated=bool(case.one("SELECT 1 FROM run WHERE given != '[]'")))
    result.columns = list(taken(case))
    for name, omission in omissions(case):
        if omission.routine:
            continue
        is_file = name is None and omission.cause
        (result.failed if is_file else result.unread).append(str(omission))
        result.complete &= not omission.lost
    made = "SELECT copies.name FROM files JOIN copies ON file = id WHERE copies.name IS NOT NULL"
    names = case.run(f"{made} AND omission IS NULL AND position IS NOT NULL ORDER BY position")
    result.written = [folder / name for (name,) in dict.fromkeys(names)] if folder else []

    shown = (
        f"{IS_CONTENT} AND EXISTS (SELECT 1 FROM copies WHERE file = run.file AND name NOT NULL)"
    )
    marks = f"FROM marks WHERE passage IN (SELECT id FROM run WHERE {shown})"
    for label, n in case.run(f"SELECT label, count(*) {marks} AND status = 'masked' GROUP BY 1"):
        result.counts[label] = n
    for text, n in case.run(f"SELECT text, count(*) {marks} AND status = 'kept' GROUP BY 1"):
        result.kept[_one_line(text)] += n
    doubts: dict[tuple[str, bool], Doubt] = {}
    doubtful = "EXISTS (SELECT 1 FROM marks WHERE passage = id AND doubt NOT NULL)"
    for passage in case.passages(f"{shown} AND {doubtful}"):
        document = passage.document
        place = document.place if document.line else str(document.id or document.place)
        for mask in case.marks(passage.id):
            if mask.doubt:
                said, masked = _one_line(mask.text), mask.status == "masked"
                if (said, masked) not in doubts:
                    around = document.text[max(mask.start - _CONTEXT, 0) : mask.end + _CONTEXT]
                    doubt = Doubt(said, mask.label, masked, mask.doubt, place, _one_line(around))
                    doubts[said, masked] = doubt
                doubts[said, masked].count += 1
    result.doubts = sorted(doubts.values(), key=lambda doubt: not doubt.masked)
    return result


def omissions(case: Case) -> Iterator[tuple[str | None, Omission]]:
    """Each with the name of the copy that it is about, or None if there is no copy."""
    for unread, name, own in case.run(
        "SELECT omission, copies.name, omissions FROM files LEFT JOIN copies ON file = id "
        "WHERE position NOT NULL AND (omission NOT NULL OR omissions != '[]') ORDER BY position"
    ):
        if unread:
            yield None, Omission(*json.loads(unread))
        else:
            yield from ((name, Omission(*one)) for one in json.loads(own))


def _one_line(text: str) -> str:
    return " ".join(text.split())
