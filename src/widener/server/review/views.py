"""What the page shows of a case: its files and names, one part of one file, and search results."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from widener.case.decide import Place, n_lapsed
from widener.case.review import history
from widener.case.store import Case
from widener.case.write import Copy, name_of
from widener.documents.edits import Omission
from widener.documents.passages import Passage
from widener.formats.kinds import KINDS, name_as_words, split_name
from widener.labels import LABELS
from widener.names.phrases import Phrases, squeeze
from widener.redaction.masks import Mask, clear_of
from widener.redaction.stand_ins.key import stand_in
from widener.server.review.desk import Desk

Id = Annotated[int, Field(ge=0, lt=2**53)]
View = dict[str, Any]

_MOST_NAMES = 200  # of one status; the search reaches the rest
_MOST_HITS = 50
_PART_PASSAGES, _PART_CHARACTERS = 1_000, 200_000  # that the page draws at once
_AROUND = 40  # characters on each side of a hit
_MARK = "start, end, label, text, score, found_by, doubt, person, spelling, title, name, status"
# Of the ten colours. Labels that often stand side by side never share one.
_COLOURS = [
    ("PER",),
    ("ORG",),
    ("LOC", "ADDRESS"),
    ("MISC", "GROUP", "JOB"),
    ("ID", "SECRET", "IBAN", "CARD"),
    ("HEALTH", "AGE"),
    ("DATE", "BIRTH"),
    ("AUTHORITY", "COUNTRY", "LAW", "PRODUCT", "LANGUAGE"),
    ("EMAIL", "PHONE", "URL", "IP"),
    ("MONEY",),
]
_COLOUR_OF = {label: f"c{n}" for n, labels in enumerate(_COLOURS) for label in labels}


class Reach(NamedTuple):
    places: list[Place]
    n_files: int
    spellings: list[str]
    has_other_forms: bool  # such as a surname alone, which were not sought while it was in doubt


def overview(desk: Desk) -> View:
    case, files = desk.case, list(_files(desk))
    undo, redo = (history.next_step(case, undone=undone) for undone in (False, True))
    return {
        "files": files,
        "labels": list(_labels(desk)),
        "policy": "" if desk.policy.labels is not None else desk.policy.base,
        "least": desk.choices.least,
        "style": desk.style,
        "undo": undo and undo.what,
        "redo": redo and redo.what,
        "lapsed": n_lapsed(case),
    }


def names(desk: Desk, sought: str) -> list[View]:
    """Each by its fullest mention, with how many others of its status there are."""
    rows = desk.case.run(  # beside max(), SQLite gives the other columns of that row
        "SELECT status, label, name, text, passage, start, end, n, n_doubts FROM "
        "(SELECT *, max(length(text)), count(*) AS n, count(doubt) AS n_doubts FROM marks "
        "GROUP BY name, label, status, iif(name < 0, phrase, '') "
        "HAVING ?1 = '' OR label = ?2 OR total(instr(phrase, ?1))) "
        "LEFT JOIN numbers USING (name, label, scope) ORDER BY number, rank",
        *(squeeze(sought), sought.strip().upper()),
    ).fetchall()
    order = {label: i for i, label in enumerate(LABELS)}
    totals, n_shown, shown = Counter(row[0] for row in rows), Counter[str](), []
    for status, label, name, text, *place, n, n_doubts in sorted(
        rows, key=lambda row: order.get(row[1], 0.5)
    ):
        n_shown[status] += 1
        if n_shown[status] <= _MOST_NAMES:
            new = _stand_in(desk.case, name, label, text) if status == "masked" else ""
            own = {"status": status, "label": label, "text": text, "place": place, "n": n}
            shown.append(own | {"doubt": bool(n_doubts), "stand_in": new, "of": totals[status]})
    return shown


def hits(case: Case, sought: str) -> list[View]:
    """Where a phrase stands, in any text or file name."""
    phrases = Phrases.of([sought])
    holding = "id IN (SELECT passage FROM resolved WHERE instr(letters, ?))"

    def found() -> Iterator[View]:
        for passage in case.passages(holding, squeeze(sought)):
            for start, end, *_ in islice(phrases.find(text := passage.text), 3):
                around = (
                    text[max(start - _AROUND, 0) : start],
                    text[start:end],
                    text[end:][:_AROUND],
                )
                file = case.one("SELECT file FROM passages WHERE id = ?", passage.id)
                yield {"file": file, "place": (passage.id, start, end), "around": around}

    return list(islice(found(), _MOST_HITS)) if len(squeeze(sought)) > 1 else []


def sheet(desk: Desk, file: int | None, part: int, around: int | None) -> View | None:
    """A part of the file that holds the passage `around`, of `file`, or else of the first."""
    case = desk.case
    file = case.one("SELECT file FROM run WHERE id = ?", around) or file
    if not (run := history.run_of(case)):
        return None
    file = file if file in run else run[0]
    omission, warnings = case.run(
        "SELECT omission, warnings FROM files WHERE id = ?", file
    ).fetchone()
    notes = _notes(omission, warnings, case.get("language notes", {}).get(str(file)))
    shown: View = {"id": file, "notes": notes, "part": 0, "parts": 1}
    if omission:
        return shown | {"texts": [], "released": None}
    (own,), starts = case.files(file), _parts(case, file)
    if (number := case.one("SELECT number FROM run WHERE id = ?", around)) is not None:
        part = sum(start <= number for start in starts[1:])
    part = min(part, len(starts) - 1)
    end = starts[part + 1] if part + 1 < len(starts) else 2**62
    within = "file = ? AND (number < 0 OR number >= ? AND number < ? OR role = 'heading')"
    return shown | {
        "texts": [_text(desk, one) for one in case.passages(within, file, starts[part], end)],
        "released": "".join(name_of(own, desk.strings, Copy())),
        "may_have_pages": KINDS[own.kind].markup,
        "extension": split_name(own.name)[1],
        "columns": _columns(case, file),
        "part": part,
        "parts": len(starts),
    }


def next_doubt(case: Case, file: int | None, after: Place | None) -> Place | None:
    """The first after a place, or else from a file's beginning, going round."""
    doubts = (
        "SELECT passage, start, end FROM marks JOIN run ON id = passage WHERE doubt NOT NULL "
        "ORDER BY (position, number, start) <= (?, ?, ?), position, number, start LIMIT 1"
    )
    here = after and case.run("SELECT position, number FROM run WHERE id = ?", after[0]).fetchone()
    if after and here:
        return case.run(doubts, *here, after[1]).fetchone()  # type: ignore[no-any-return]
    position = case.one("SELECT position FROM files WHERE id = ?", file) or 0
    return case.run(doubts, position, -(2**62), 0).fetchone()  # type: ignore[no-any-return]


def mark_at(case: Case, place: Place) -> Mask | None:
    query = f"SELECT {_MARK} FROM marks WHERE (passage, start, end) = (?, ?, ?)"
    row = case.run(query, *place).fetchone()
    return row and Mask(*row)


def reach_of(case: Case, place: Place, everywhere: bool = True) -> Reach:
    """What a decision about a mark is about. That one Winter is the season says nothing of Hope
    Winter, so a decision about a doubt reaches only doubts."""
    if not (mark := mark_at(case, place)):
        return Reach([place], 1, [], False)
    values: tuple[object, ...]
    if not everywhere:  # files that share a folder or a name share its marks
        same = "SELECT id FROM run WHERE role = 'name' AND text = (SELECT text FROM passages "
        where = (
            f"(passage = ? OR passage IN ({same} WHERE id = ? AND role = 'name'))) AND start = ?"
        )
        values = place[0], place[0], place[1]
    elif mark.doubt:
        where, values = "phrase = ? AND doubt NOT NULL", (squeeze(mark.text),)
    else:
        own = (
            ("name = ?", mark.name)
            if mark.name >= 0
            else ("+name < 0 AND phrase = ?", squeeze(mark.text))
        )
        where, values = (
            f"{own[0]} AND +label = ? AND +status = ?",
            (own[1], mark.label, mark.status),
        )
    rows = case.run(
        "SELECT passage, start, end, text, (SELECT file FROM passages WHERE id = passage) "
        f"FROM marks WHERE {where} ORDER BY rank",
        *values,
    ).fetchall()
    spellings = list(dict.fromkeys(" ".join(row[3].split()) for row in rows))
    has_other_forms = bool(mark.doubt and mark.score is not None and len(mark.text.split()) > 1)
    return Reach(
        [row[:3] for row in rows], len({row[4] for row in rows}), spellings, has_other_forms
    )


def _files(desk: Desk) -> Iterator[View]:
    case, chosen = desk.case, desk.choices
    doubts = "SELECT file, count(*) FROM marks JOIN passages ON id = passage WHERE doubt NOT NULL"
    n_doubts = dict(case.run(f"{doubts} GROUP BY file").fetchall())
    newest = dict(
        case.run("SELECT file, max(id) FROM passages WHERE number >= 0 GROUP BY file").fetchall()
    )
    foreign = case.get("language notes", {})
    for id, name, position, omission, warnings in case.run(
        "SELECT id, name, position, omission, warnings FROM files ORDER BY position NULLS LAST"
    ):
        if position or chosen.files.get(str(id)) is False:
            yield {
                "id": id,
                "name": name,
                "doubts": n_doubts.get(id, 0),
                "checked": chosen.checked.get(str(id)) == newest.get(id, 0),
                "warning": bool(_notes(omission, warnings, foreign.get(str(id)))),
                "closed": not position,
            }


def _notes(omission: str | None, warnings: str | None, language: str | None) -> list[str]:
    if omission:
        return [str(Omission(*json.loads(omission)))]
    return [*(json.loads(warnings)["said"] if warnings else ()), *filter(None, [language])]


def _labels(desk: Desk) -> Iterator[View]:
    """All that may be given. `n` counts the marks, or the finds of one that the policy leaves."""
    case, policy, ticked = desk.case, desk.policy, desk.choices.ticked
    marked = dict(case.run("SELECT label, count(*) FROM marks GROUP BY label").fetchall())
    sure = "SELECT label, count(*) FROM finds JOIN resolved USING (passage) WHERE doubt IS NULL"
    found = dict(case.run(f"{sure} GROUP BY label").fetchall())
    own = [*desk.choices.labels, *policy.parents, *desk.asked.rules.labels, *marked, *found]
    for label in dict.fromkeys([*LABELS, *own]):
        is_masked = policy.chooses(label, listed=label in desk.asked.rules.terms)
        colour = _COLOUR_OF.get(policy.tree.among(label, LABELS) or policy.tree.kind(label), "c9")
        yield {
            "label": label,
            "look": f"{colour} {policy.tree.grouping(label)}",
            "n": marked.get(label, 0) if is_masked else found.get(label, marked.get(label, 0)),
            "ticked": is_masked and ticked.get(label, True),
        }


def _stand_in(case: Case, name: int, label: str, text: str) -> str:
    own = "WHERE name = ? AND label = ?"
    new = case.one(f"SELECT stand_in FROM invented {own} AND text = ?", name, label, text)
    return str(new or stand_in(label, case.one(f"SELECT number FROM numbers {own}", name, label)))


def _parts(case: Case, file: int) -> list[int]:
    """The number of each part's first passage. No row is cut."""
    starts, n_passages, n_characters, last = [0], 0, 0, None
    query = "SELECT number, row, length(text) FROM passages WHERE file = ? AND number >= 0"
    for number, row, length in case.run(f"{query} ORDER BY number", file):
        is_full = n_passages >= _PART_PASSAGES or n_characters >= _PART_CHARACTERS
        if is_full and (row is None or row != last):
            starts.append(number)
            n_passages = n_characters = 0
        n_passages, n_characters, last = n_passages + 1, n_characters + length, row
    return starts


def _columns(case: Case, file: int) -> list[View]:
    query = "SELECT sheet, number, heading, label, taken_by FROM columns WHERE file = ? ORDER BY 2"
    fields = ("table", "number", "heading", "label", "by")
    return [dict(zip(fields, row, strict=True)) for row in case.run(query, file)]


def _text(desk: Desk, passage: Passage) -> View:
    document, text, marks = passage.document, passage.text, desk.case.marks(passage.id)
    if passage.role == "name":
        parts = re.split(r"[/\\]", document.source or "")
        parts += [split_name(parts[-1])[0]]
        text = next((one for one in parts if name_as_words(one) == text), text)
        marks = _as_named(marks, desk.strings.in_name(text))
    shown = ("start", "end", "label", "score", "found_by", "doubt", "status", "stand_in", "reason")
    spans = [
        {field: getattr(mark, field) for field in shown}
        | {"text": text[mark.start : mark.end], "page": document.page(mark.start)}
        | {"name": squeeze(mark.text) if mark.doubt or mark.name < 0 else mark.name}
        for mark in marks
    ]
    return {
        "key": passage.id,
        "id": document.id,
        "source": document.source,
        "text": text,
        "pages": document.pages,
        "role": passage.role,
        "column": passage.column,
        "row": passage.row,
        "spans": spans,
    }


def _as_named(marks: list[Mask], masks: list[Mask]) -> list[Mask]:
    """A name's marks, as its copy will be named: that may lose more than was found in it."""

    def shown(mask: Mask) -> Mask:
        under = [one for one in marks if one.start < mask.end and one.end > mask.start]
        if under and under[0][:2] == mask[:2]:
            return under[0]._replace(status="masked", label=mask.label, stand_in=mask.stand_in)
        return mask._replace(doubt=next((one.doubt for one in under if one.doubt), None))

    left = (
        one._replace(status="kept", stand_in="") if one.status == "masked" else one
        for one in clear_of(masks, marks)
    )
    return sorted([*map(shown, masks), *left], key=lambda one: one.start)
