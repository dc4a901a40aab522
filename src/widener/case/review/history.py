"""A review's steps, each of which can be undone, and the choices that they add up to."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from widener.case.store import Case
from widener.files.json_values import to_json
from widener.redaction.finding.columns import identity
from widener.redaction.policy import Base, Policy

Style = Literal["labels", "numbers", "realistic"]
Change = Mapping[str, Any]  # some fields of Choices. A table is updated, and a list extended.

_MARK_KEY = "passage, start"


@dataclass
class Choices:
    """All that a person has settled, apart from marks. A file is named by its id, as a string."""

    base: Base | None = None  # None leaves the policy that the command gave
    ticked: dict[str, bool] = field(default_factory=dict)  # whether to mask a label
    least: float = 0  # the confidence below which a find is no name
    style: Style | None = None
    columns: dict[str, str | None] = field(default_factory=dict)  # None leaves it to the run
    labels: dict[str, str | None] = field(default_factory=dict)  # their own, each with its parent
    files: dict[str, bool] = field(default_factory=dict)  # added, or closed
    checked: dict[str, int | None] = field(default_factory=dict)  # with its newest passage then
    joins: list[Any] = field(default_factory=list)
    drawings: dict[str, Any] = field(default_factory=dict)  # by a file, a space and a page
    examples: dict[str, Any] = field(default_factory=dict)  # by their place: see examples.py

    @property
    def unticked(self) -> list[str]:
        return [label for label, is_ticked in self.ticked.items() if not is_ticked]

    def over(self, policy: Policy) -> Policy:
        if self.base:
            policy = replace(policy, base=self.base, labels=None)
        more = [label for label, on in self.ticked.items() if on and not policy.chooses(label)]
        columns = {identity(one): (one, label) for one, label in policy.columns.items()}
        given = {identity(one): (one, label) for one, label in self.columns.items()}
        return replace(
            policy,
            mask=[*policy.mask, *more],
            labels=None if policy.labels is None else [*policy.labels, *more],
            columns={one: label for one, label in (columns | given).values() if label},
            parents={**policy.parents, **{own: up for own, up in self.labels.items() if up}},
        )


class Step(NamedTuple):
    id: int
    what: str
    has_decision: bool


def choices(case: Case) -> Choices:
    chosen = Choices()
    standing = "SELECT change FROM steps WHERE change NOT NULL AND NOT undone ORDER BY id"
    for (change,) in case.run(standing):
        for name, value in json.loads(change).items():
            if name == "base":  # the ticks were changes to the policy before it
                chosen.ticked = {}
            if isinstance(value, dict):
                getattr(chosen, name).update(value)
            elif isinstance(value, list):
                getattr(chosen, name).extend(value)
            else:
                setattr(chosen, name, value)
    return chosen


def add_step(case: Case, what: str, change: Change | None = None, decision: object = None) -> int:
    """What was undone before it can no longer be redone."""
    case.run("DELETE FROM steps WHERE undone")
    stored = (to_json(one) if one else None for one in (change, decision))
    id = case.run("INSERT INTO steps VALUES (NULL, ?, ?, ?, FALSE)", what, *stored).lastrowid
    assert id
    return id


def next_step(case: Case, *, undone: bool) -> Step | None:
    """The one to redo, or else the one to undo."""
    row = case.run(
        "SELECT id, what, decision NOT NULL FROM steps WHERE undone = ? "
        f"ORDER BY id {'ASC' if undone else 'DESC'} LIMIT 1",
        undone,
    ).fetchone()
    return row and Step(*row)


def set_undone(case: Case, step: Step, undone: bool) -> None:
    case.run("UPDATE steps SET undone = ? WHERE id = ?", undone, step.id)


def arrange(case: Case) -> None:
    """Make the run the files that were last read and those added since, but for closed ones."""
    shown, uploads = choices(case).files, {id for (id,) in case.run("SELECT file FROM uploads")}
    ids = dict.fromkeys([*case.get("listed", ()), *(i for i in map(int, shown) if i in uploads)])
    order = [id for id in ids if shown.get(str(id), True)]
    if order != run_of(case):
        case.run("UPDATE files SET position = NULL WHERE position NOT NULL")
        for position, id in enumerate(order, 1):
            case.run("UPDATE files SET position = ? WHERE id = ?", position, id)


def run_of(case: Case) -> list[int]:
    query = "SELECT id FROM files WHERE position NOT NULL ORDER BY position"
    return [id for (id,) in case.run(query)]


class Overwritten:
    """The marks as they were before each decision, so that undoing one resolves nothing anew.

    They last while the case is open, and until it is next resolved.
    """

    def __init__(self, case: Case) -> None:
        self._case = case
        if case.one("SELECT 1 FROM temp.sqlite_master WHERE name = 'was'"):
            return
        case.run("CREATE TEMP TABLE noted (step INTEGER PRIMARY KEY)")
        case.run("CREATE TEMP TABLE was AS SELECT 0 AS step, * FROM marks LIMIT 0")
        case.run(f"CREATE UNIQUE INDEX temp.was_by_step ON was (step, {_MARK_KEY})")

    @contextmanager
    def watching(self, step: int) -> Iterator[None]:
        """Note the first state of each mark that changes. One that is new has no status."""
        self._case.run("REPLACE INTO noted VALUES (?)", step)
        old = f"SELECT {step}, * FROM marks WHERE ({_MARK_KEY}) = (OLD.passage, OLD.start)"
        new = f"(step, {_MARK_KEY}) VALUES ({step}, NEW.passage, NEW.start)"
        for event, row in (("UPDATE", old), ("DELETE", old), ("INSERT", new)):
            self._case.run(
                f"CREATE TEMP TRIGGER before_{event} BEFORE {event} ON marks "
                f"BEGIN INSERT OR IGNORE INTO was {row}; END"
            )
        yield  # after an error they go with the transaction
        for event in ("UPDATE", "DELETE", "INSERT"):
            self._case.run(f"DROP TRIGGER before_{event}")

    def n_newly_masked(self, step: int) -> int:
        return int(
            self._case.one(
                f"SELECT count(*) FROM was JOIN marks USING ({_MARK_KEY}) WHERE step = ? AND "
                "marks.status = 'masked' AND (was.status, was.end) IS NOT ('masked', marks.end)",
                step,
            )
        )

    def put_back(self, step: int) -> bool:
        """Whether that could be done."""
        case = self._case
        if not case.run("DELETE FROM noted WHERE step = ?", step).rowcount:
            return False
        columns = ", ".join(row[1] for row in case.run("PRAGMA main.table_info(marks)").fetchall())
        own = "FROM was WHERE step = ?"
        case.run(f"DELETE FROM marks WHERE ({_MARK_KEY}) IN (SELECT {_MARK_KEY} {own})", step)
        case.run(f"INSERT INTO marks SELECT {columns} {own} AND status NOT NULL", step)
        case.run(f"DELETE {own}", step)
        return True

    def forget(self) -> None:
        self._case.run("DELETE FROM noted")
        self._case.run("DELETE FROM was")
