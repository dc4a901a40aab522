"""Decide: the names to keep are spared, and a person's decisions are laid over that."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from widener.case.numbers import name_new_marks, number
from widener.case.store import Case, Progress, quiet
from widener.documents.passages import Passage
from widener.errors import UsageError
from widener.files.json_values import to_json
from widener.names.phrases import squeeze
from widener.redaction.keeping import Keeping
from widener.redaction.known import KnownNames
from widener.redaction.masks import Mask, Status, clear_of, disjoint, is_person
from widener.redaction.numbering import titled
from widener.redaction.policy import Policy

Place = tuple[int, int, int]  # a passage's id, a start and an end
_LONGEST_LABEL = 100


@dataclass(frozen=True)
class Decision:
    status: Status
    label: str | None = None  # None leaves each span its own
    places: Sequence[Place] = ()  # the spans that it is about
    onward: int | None = None  # from the passage with this id on, it holds for the same names
    selection: Place | None = None  # a new span
    phrase: str | None = None  # new, wherever it is

    def __post_init__(self) -> None:
        if any(one is not None and not one.strip() for one in (self.label, self.phrase)):
            raise UsageError("a label or a phrase is not blank")
        if len(self.label or "") > _LONGEST_LABEL:
            raise UsageError(f"a label has at most {_LONGEST_LABEL} characters")
        if (self.selection or self.phrase) and not (self.label and self.status == "masked"):
            raise UsageError("a new span is masked, and has a label")


def decide(case: Case, policy: Policy, progress: Progress = quiet) -> None:
    """Settle the marks of a case that has just been resolved."""
    _keep(case, policy, progress)
    for decision in decisions(case):
        _apply(case, decision)
    number(case)


def add_decision(case: Case, decision: Decision) -> None:
    """Store one, and apply it to the marks that it reaches. No others are worked out again."""
    store_decision(case, decision)
    _apply(case, decision)
    number(case)
    case.save()


def store_decision(case: Case, decision: Decision) -> None:
    """For `decide` to apply."""
    case.run("INSERT INTO decisions (decision) VALUES (?)", to_json(asdict(decision)))


def decisions(case: Case) -> list[Decision]:
    stored = case.run("SELECT decision FROM decisions ORDER BY id")
    return [Decision(**json.loads(one)) for (one,) in stored]


def n_lapsed(case: Case) -> int:
    """How many decisions are about a passage that has changed, or is not in this run."""
    return sum(
        not all(
            case.one("SELECT 1 FROM resolved WHERE passage = ?", place[0])
            for place in filter(None, (*decision.places, decision.selection))
        )
        for decision in decisions(case)
    )


def _keep(case: Case, policy: Policy, progress: Progress) -> None:
    keeping = Keeping(policy.keep)
    keeping.grouped(case.get("kept names"))
    total, done = case.one("SELECT count(*) FROM run"), 0
    for row in _rows(case) if policy.keep else ():
        progress("Deciding", done := done + len(row), total)
        for passage, mask in keeping.in_row(row):
            case.run(
                "UPDATE marks SET status = 'kept', doubt = NULL WHERE passage = ? AND start = ?",
                *(passage.id, mask.start),
            )
    case.set("never kept", keeping.never_met)


def _rows(case: Case) -> Iterator[list[tuple[Passage, list[Mask]]]]:
    """The cells of each row together, and every other passage alone, with what is masked there."""

    def row_of(passage: Passage) -> object:
        return (passage.column.table, passage.row) if passage.column else passage.id

    for _, row in groupby(case.passages(), row_of):
        yield [(one, [m for m in case.marks(one.id) if m.status == "masked"]) for one in row]


def _apply(case: Case, decision: Decision) -> None:
    _rule(case, decision)
    if decision.label and (decision.selection or decision.phrase):
        _add(case, decision, decision.label)
    name_new_marks(case)


def _rule(case: Case, decision: Decision) -> None:
    """Give a decision's status and label to the spans that it is about."""
    here = "passage = ? AND start < ? AND end > ?"
    reached: list[tuple[object, ...]] = [
        (here, id, end, start) for id, start, end in decision.places
    ]
    if decision.onward is not None:
        names = {
            ("name = ?", name) if name >= 0 else ("+name < 0 AND phrase = ?", phrase)
            for _, *place in reached
            for name, phrase in case.run(f"SELECT name, phrase FROM marks WHERE {here}", *place)
        }
        reached += [(f"{same} AND +passage >= ?", one, decision.onward) for same, one in names]
    label = decision.label
    for where, *values in reached:
        case.run(
            f"UPDATE marks SET status = ?, decided = TRUE, doubt = NULL WHERE {where}",
            *(decision.status, *values),
        )
        if label:  # under another label it is another name
            case.run(
                f"UPDATE marks SET label = ?, person = ?, name = -1 WHERE label != ? AND {where}",
                *(label, is_person(label), label, *values),
            )


def _add(case: Case, decision: Decision, label: str) -> None:
    """Mask the selection, and the phrase in all its forms, such as a surname alone."""
    phrase, new = decision.phrase, Mask(0, 0, label, decision.phrase or "", person=is_person(label))
    known = KnownNames([(new, 1)] if phrase else [])
    ids = {decision.selection[0]} if decision.selection else set()
    for letters in {*known, squeeze(phrase)} if phrase else ():
        holding = case.run("SELECT passage FROM resolved WHERE instr(letters, ?)", letters)
        ids.update(id for (id,) in holding)
    among = "id IN (SELECT value FROM json_each(?))", to_json(list(ids))
    for passage in case.passages(*among):
        known.observe(passage.text)
    for passage in case.passages(*among):
        text = passage.text
        exact = [
            new.moved(text, start, end)._replace(found_by="review", decided=True)
            for start, end in _spans(decision, passage)
            if 0 <= start < end <= len(text)
        ]
        variants = [
            m if masked else m._replace(status="open") for m, masked in known.mentions(text)
        ]
        if exact or variants:
            marks = _merged(exact, case.marks(passage.id), variants, text)
            case.put_marks(passage.id, (titled(mark, text) for mark in marks))


def _spans(decision: Decision, passage: Passage) -> Iterator[tuple[int, int]]:
    """The selection, and the phrase wherever it stands: in any case, if it has no capitals."""
    if decision.selection and decision.selection[0] == passage.id:
        yield decision.selection[1], decision.selection[2]
    if phrase := decision.phrase:
        words = r"\s+".join(map(re.escape, phrase.split()))
        case = re.IGNORECASE if phrase.islower() else re.NOFLAG
        yield from (one.span() for one in re.finditer(rf"(?<!\w){words}(?!\w)", passage.text, case))


def _merged(exact: list[Mask], before: list[Mask], variants: list[Mask], text: str) -> list[Mask]:
    """An addition never unmasks a character, and a mere variant never masks a kept name."""
    names = {one[:3]: one.name for one in before}
    exact = [one._replace(name=names.get(one[:3], -1)) for one in exact]
    kept = [one for one in before if one.status == "kept"]
    sure = clear_of(kept, (one for one in variants if one.status == "masked"))
    masked = [*exact, *(one for one in before if one.status == "masked"), *sure]
    standing = [*masked, *clear_of(masked, before)]
    doubts = clear_of(standing, (one for one in variants if one.status == "open"))
    return disjoint([*standing, *doubts], text)
