"""Tables are read by their columns: each cell is found to be what its column holds."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from widener.case.store import Case
from widener.documents.passages import Column
from widener.labels import LABELS, kind_of
from widener.redaction.finding import columns
from widener.redaction.masks import Mask
from widener.redaction.policy import Policy

_CELLS = "SELECT id, text FROM passages WHERE col = ? AND role != 'heading' AND NOT " + (
    "coalesce(json_extract(extra, '$.meta.reviewed'), FALSE)"
)
_WHOLE = "finds.text = trim(cell.text, ' ' || char(9, 10, 13, 160))"
_OF_THE_RUN = "FROM columns WHERE file IN (SELECT id FROM files WHERE position IS NOT NULL)"


class Taken(NamedTuple):
    """What a run took the columns of one heading for."""

    heading: str
    label: str | None  # or "keep"; None where each cell is read by itself
    by: Literal["user", "heading", "cells"] | None


def label_columns(case: Case, policy: Policy) -> None:
    """Settle each column's label, and give its cells their finds."""
    cells = "SELECT id FROM passages WHERE col IS NOT NULL"
    case.run(f"DELETE FROM finds WHERE found_by = 'column' AND passage IN ({cells})")
    for id, heading in case.run(f"SELECT id, heading {_OF_THE_RUN}"):
        _, label, by = _taken(case, id, heading, policy)
        case.run("UPDATE columns SET label = ?, taken_by = ? WHERE id = ?", label, by, id)
        if not label or label == columns.KEEP:
            continue
        for passage, text in case.run(_CELLS, id):
            said, start = text.strip(), len(text) - len(text.lstrip())
            if by == "user" or columns.fits(said, label, heading):
                find = Mask(start, start + len(said), label, said, found_by="column")
                if by != "cells" or all(one[:3] != find[:3] for one in case.finds(passage)):
                    case.add_finds(passage, [find])


def taken(case: Case) -> Iterator[Taken]:
    query = f"SELECT heading, label, taken_by {_OF_THE_RUN} GROUP BY 1, 2, 3 ORDER BY min(id)"
    return map(Taken._make, case.run(query))


def given_label(heading: str, policy: Policy) -> str | None:
    """What the user says that a column is."""
    own = columns.identity(heading)
    label = next((x for name, x in policy.columns.items() if columns.identity(name) == own), None)
    return columns.KEEP if label and label.lower() == columns.KEEP else label


def is_only_heading(case: Case, column: Column, find: Mask) -> bool:
    """Whether a model's find in a heading is what the column is called, rather than a name.

    Over cells of its own kind it is a name, since the table may have no header.
    """
    query = "SELECT label, taken_by FROM columns WHERE (sheet, number, heading) = (?, ?, ?)"
    label, by = case.run(f"{query} AND label IS NOT NULL", *column).fetchone() or (None, None)
    if not label or find.score is None or (find.person and " " in find.text):
        return False
    return by != "cells" or kind_of(label) != kind_of(find.label)


def _taken(case: Case, id: int, heading: str, policy: Policy) -> Taken:
    if label := given_label(heading, policy):
        return Taken(heading, label, "user")
    if label := columns.by_heading(heading):
        return Taken(heading, label, "heading")
    votes = case.run(  # by the finds that are the likeliest for their cells, and are no one's list
        f"SELECT label, count(*) FROM (SELECT label, min(finds.rowid) FROM ({_CELLS}) cell "
        f"JOIN finds ON passage = cell.id WHERE {_WHOLE} AND found_by IS NOT 'term' "
        "GROUP BY passage) GROUP BY label",
        id,
    )
    if found := {label: n for label, n in votes if label in LABELS}:
        n_cells = sum(columns.is_filled(text) for _, text in case.run(_CELLS, id))
        if label := columns.by_cells(found, n_cells):
            return Taken(heading, label, "cells")
    return Taken(heading, None, None)
