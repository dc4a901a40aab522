"""Decide: the names to keep are spared, and a person's decisions are laid over that."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import itemgetter

from widener.case.copies.invented import note_words
from widener.case.numbers import name_new_marks, number
from widener.case.review import history
from widener.case.review.history import Overwritten, Step
from widener.case.store import Case, Progress, quiet
from widener.documents.passages import CONTENT, Passage
from widener.errors import UsageError
from widener.files.json_values import to_json
from widener.names.phrases import squeeze
from widener.redaction.finding.known import KnownNames
from widener.redaction.keeping import Keeping
from widener.redaction.masks import Mask, Status, clear_of, disjoint, is_person
from widener.redaction.policy import Policy
from widener.redaction.stand_ins.numbering import titled

Place = tuple[int, int, int]  # a passage's id, a start and an end
Marked = tuple[int, int, int, str, Status]  # a place, with a label and a status
_HERE = "passage = ? AND start < ? AND end > ?"
_LONGEST_LABEL = 100


@dataclass(frozen=True)
class Decision:
    status: Status
    label: str | None = None  # None leaves each span its own
    places: Sequence[Place] = ()  # the spans that it is about
    onward: int | None = None  # from the passage with this id on, it holds for the same names
    selection: Place | None = None  # a new span
    phrase: str | None = None  # new, wherever it is
    doubts: bool = False  # whether it settles doubts, and so reverses nothing that is settled
    reason: str | None = None  # None leaves each span its own
    person: bool = False  # whether a label of the user's own is one for people
    marks: Sequence[Marked] = ()  # to be just so, whatever was found there

    def __post_init__(self) -> None:
        if any(one is not None and not one.strip() for one in (self.label, self.phrase)):
            raise UsageError("a label or a phrase is not blank")
        if len(self.label or "") > _LONGEST_LABEL:
            raise UsageError(f"a label has at most {_LONGEST_LABEL} characters")
        if (self.selection or self.phrase) and not (self.label and self.status == "masked"):
            raise UsageError("a new span is masked, and has a label")

    @property
    def is_of_a_person(self) -> bool:
        return self.person or is_person(self.label or "")


def decide(case: Case, policy: Policy, progress: Progress = quiet) -> None:
    """Settle the marks of a case that has just been resolved."""
    Overwritten(case).forget()
    _keep(case, policy, progress)
    _filter(case, history.choices(case))
    for decision in decisions(case):
        _apply(case, decision)
    note_words(case, policy.tree)
    number(case)


def add_decision(case: Case, decision: Decision, what: str = "") -> int:
    """Store one, and apply it to the marks that it reaches. Returns how many it newly masked."""
    with _in_step(case):
        step = history.add_step(case, what, decision=asdict(decision))
        _apply_noting(case, step, decision)
    return Overwritten(case).n_newly_masked(step)


def undo(case: Case) -> Step | None:
    """Take the last step back. If its marks cannot be put back, the case is left unsettled."""
    if step := history.next_step(case, undone=False):
        with _in_step(case):
            history.set_undone(case, step, True)
            if step.has_decision and not Overwritten(case).put_back(step.id):
                case.set("settled", None)
    return step


def redo(case: Case) -> Step | None:
    if step := history.next_step(case, undone=True):
        with _in_step(case):
            history.set_undone(case, step, False)
            if stored := case.one("SELECT decision FROM decisions WHERE id = ?", step.id):
                _apply_noting(case, step.id, Decision(**json.loads(stored)))
    return step


def decided_so_far(case: Case) -> str:
    """Changes with each decision that is made or undone."""
    return str(case.one("SELECT count(*) || ' ' || total(id) FROM decisions"))


@contextmanager
def _in_step(case: Case) -> Iterator[None]:
    """The marks follow a change to the decisions at once, so a settled case stays settled."""
    before = decided_so_far(case)
    yield
    if (after := decided_so_far(case)) != before:
        number(case)
        if (settled := case.get("settled")) and settled["decided"] == before:
            case.set("settled", settled | {"decided": after, "wrote": None})


def _apply_noting(case: Case, step: int, decision: Decision) -> None:
    with Overwritten(case).watching(step):
        _apply(case, decision)


def decisions(case: Case) -> list[Decision]:
    stored = case.run("SELECT decision FROM decisions ORDER BY id")
    return [Decision(**json.loads(one)) for (one,) in stored]


def n_lapsed(case: Case) -> int:
    """How many decisions are about a passage that has changed, or is not in this run."""
    closed = [int(id) for id, is_shown in history.choices(case).files.items() if not is_shown]
    there = "SELECT passage FROM resolved UNION ALL SELECT id FROM passages WHERE file IN "
    there += "(SELECT value FROM json_each(?))"
    if not (made := decisions(case)):
        return 0
    ids = {id for (id,) in case.run(there, to_json(closed))}
    return sum(
        not all(place[0] in ids for place in (*one.places, *one.marks, one.selection) if place)
        for one in made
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


def _filter(case: Case, chosen: history.Choices) -> None:
    """The decisions come after this, so a person's word stands against it."""
    change = "UPDATE marks SET doubt = NULL, status ="
    if chosen.least:
        case.run(f"{change} 'removed' WHERE round(score, 2) < ?", chosen.least)
    for label in chosen.unticked:
        left = "iif(status IN ('open', 'removed'), 'removed', 'kept')"
        case.run(f"{change} {left} WHERE label = ?", label)


def _apply(case: Case, decision: Decision) -> None:
    _rule(case, decision)
    _put(case, decision, [*decision.marks, *_no_longer_found(case, decision)])
    if decision.label and (decision.selection or decision.phrase):
        _add(case, decision, decision.label)
    name_new_marks(case)


def _rule(case: Case, decision: Decision) -> None:
    """Give a decision's status, label and reason to the spans that it is about."""
    reached: list[tuple[object, ...]] = [
        (_HERE, id, end, start) for id, start, end in decision.places
    ]
    if decision.onward is not None:
        names = {
            ("name = ?", name)
            if name >= 0 and not decision.doubts
            else (f"{'doubt NOT NULL' if decision.doubts else '+name < 0'} AND phrase = ?", phrase)
            for _, *place in reached
            for name, phrase in case.run(f"SELECT name, phrase FROM marks WHERE {_HERE}", *place)
        }
        reached += [(f"{same} AND +passage >= ?", one, decision.onward) for same, one in names]
    label, person = decision.label, decision.is_of_a_person
    for where, *values in reached:
        case.run(
            "UPDATE marks SET status = ?1, decided = TRUE, doubt = NULL, "
            "reason = coalesce(?2, reason), person = iif(label != ?3, ?4, person), "
            "name = iif(label != ?3, -1, name), "  # under another label it is another name
            f"label = coalesce(?3, label) WHERE {where}",
            *(decision.status, decision.reason, label, person, *values),
        )


def _no_longer_found(case: Case, decision: Decision) -> Iterator[Marked]:
    """What a person masked stays masked under another policy or model."""
    if decision.status == "masked" and decision.label:
        for id, start, end in decision.places:
            if not case.one(f"SELECT 1 FROM marks WHERE {_HERE}", id, end, start):
                yield id, start, end, decision.label, "masked"


def _put(case: Case, decision: Decision, marked: list[Marked]) -> None:
    """Lay marks over any others. New ones that a review saved are sought in other texts too."""
    given = {
        id: list(own) for id, own in groupby(sorted(marked, key=itemgetter(0, 1)), itemgetter(0))
    }
    added: dict[tuple[str, str], None] = {}
    for passage in case.passages(*_among(given)) if given else ():
        assert passage.id is not None
        text, before = passage.text, case.marks(passage.id)
        same, marks = {one[:3]: one for one in before}, []
        for _, start, end, label, status in given[passage.id]:
            person = decision.person or is_person(label)
            new = Mask(start, end, label, text[start:end], None, "review", None, person)
            mark = titled(same.get(new[:3], new), text)._replace(doubt=None, decided=True)
            marks.append(mark._replace(status=status, reason=decision.reason or mark.reason))
            if new[:3] not in same and status == "masked" and passage.role in CONTENT:
                added[new.text, label] = None
        case.put_marks(passage.id, disjoint([*marks, *clear_of(marks, before)], text))
    settled = {*given, *(id for id, _, _ in decision.places)}
    for phrase, label in added if decision.marks else ():
        _add(case, Decision("masked", label, phrase=phrase, doubts=True), label, but=settled)


def _add(case: Case, decision: Decision, label: str, but: Set[int] = frozenset()) -> None:
    """Mask the selection, and the phrase in all its forms, such as a surname alone."""
    phrase, reason = decision.phrase, decision.reason or ""
    new = Mask(0, 0, label, phrase or "", person=decision.is_of_a_person, reason=reason)
    known = KnownNames([(new, 1)] if phrase else [])
    ids = {decision.selection[0]} if decision.selection else set()
    for letters in {*known, squeeze(phrase)} if phrase else ():
        holding = case.run("SELECT passage FROM resolved WHERE instr(letters, ?)", letters)
        ids.update(id for (id,) in holding)
    among = _among(ids - but)
    for passage in case.passages(*among):
        known.observe(passage.text)
    for passage in case.passages(*among):
        text, before = passage.text, case.marks(passage.id)
        exact = [
            new.moved(text, start, end)._replace(found_by="review", decided=True)
            for start, end in _spans(decision, passage)
            if 0 <= start < end <= len(text) and not decision.doubts
        ]
        variants = [
            m._replace(reason=reason, status="masked" if masked else "open")
            for m, masked in known.mentions(text)
        ]
        if decision.doubts:
            variants = clear_of((one for one in before if one.decided), variants)
        if exact or variants:
            marks = _merged(exact, before, variants, text)
            case.put_marks(passage.id, (titled(mark, text) for mark in marks))


def _among(ids: Iterable[int]) -> tuple[str, str]:
    return "id IN (SELECT value FROM json_each(?))", to_json(list(ids))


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
