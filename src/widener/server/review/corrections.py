"""A review as records, which `train` learns from, and the way back from those to decisions."""

import io
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from dataclasses import replace

from widener.case.decide import Decision, Marked, Place
from widener.case.review.history import run_of
from widener.case.store import Case
from widener.case.write import IS_CONTENT
from widener.document import Document, Entity
from widener.documents.passages import Passage, is_reviewed, saved_spans
from widener.formats.kinds import KINDS
from widener.formats.records.jsonl import write_jsonl
from widener.redaction.masks import clear_of, disjoint
from widener.redaction.policy import Policy


def as_records(case: Case, policy: Policy) -> bytes:
    records, passages = io.StringIO(), case.passages(IS_CONTENT)
    write_jsonl((_corrected(case, one, policy) for one in passages), records)
    return records.getvalue().encode()


def resumed(case: Case, added: Collection[int]) -> tuple[set[int], Decision] | None:
    """Saved corrections go to the files that they were made on, if either has just been added.

    Gives the files of corrections that are used up, and the decision that they come to.
    """
    reviewed = "SELECT DISTINCT file FROM run WHERE json_type(extra, '$.meta.reviewed') = 'true'"
    files = {id for (id,) in case.run(reviewed)}
    saved: dict[str, deque[tuple[int, Document]]] = defaultdict(deque)
    for file in sorted(files):
        for one in case.passages(f"file = ? AND {IS_CONTENT}", file):
            if is_reviewed(one.document):
                saved[one.text].append((file, one.document))
    unused = {text: {file for file, _ in own} for text, own in saved.items()}
    places: list[Place] = []
    marks: list[Marked] = []
    for file in run_of(case) if saved else ():
        texts = list(case.passages(f"file = ? AND {IS_CONTENT}", file))
        has_strings = KINDS[case.one("SELECT kind FROM files WHERE id = ?", file) or "text"].markup
        known_as = [_saved_as(one, saved, has_strings) for one in texts]
        if file in files or None in known_as:
            continue
        for passage, text in zip(texts, known_as, strict=True):
            assert passage.id is not None and text is not None
            same = saved[text]  # equal cells take their corrections in order
            origin, record = same.popleft() if len(same) > 1 else same[0]
            if file in added or origin in added:
                unused.pop(text, None)
                doubts = saved_spans(record, "doubts")
                own = list(_marked(passage.id, record, doubts))
                known = doubts | {one[1:3] for one in own}
                marks += own
                found = (one for one in case.marks(passage.id) if one.end <= len(text))
                places += [(passage.id, *one[:2]) for one in found if one[:2] not in known]
    if len(unused) == len(saved):
        return None
    return files.difference(*unused.values()), Decision("removed", places=places, marks=marks)


def _saved_as(passage: Passage, saved: Collection[str], has_strings: bool) -> str | None:
    """The last release saved a document's text without its links and the like, which follow it."""
    text = passage.text
    if text in saved or not (has_strings and passage.role == "body"):
        return text if text in saved else None
    return max((one for one in saved if text.startswith(f"{one}\n\n")), key=len, default=None)


def _marked(id: int, record: Document, doubts: set[tuple[int, int]]) -> Iterator[Marked]:
    kept = saved_spans(record, "kept")
    for one in record.spans:
        if (span := (one.start, one.end)) not in doubts:
            yield id, *span, one.label, "kept" if span in kept else "masked"


def _corrected(case: Case, passage: Passage, policy: Policy) -> Document:
    """A kept name stays an entity, so that training learns it as one."""
    document, marks = passage.document, case.marks(passage.id)
    entities = tuple(
        Entity(*one[:4], found_by=None if one.found_by == "column" else one.found_by)
        for one in marks  # what a column gave is worked out anew in each run
        if one.status in ("masked", "kept")
    )
    unseen = (one for one in case.finds(passage.id) if not (policy.chooses(one.label) or one.doubt))
    lists = {
        "doubts": [one for one in marks if one.doubt],
        "readable": disjoint(clear_of(marks, unseen), passage.text),
    }
    meta = {
        **document.meta,
        "reviewed": True,
        "kept": [[one.start, one.end] for one in marks if one.status == "kept"],
        **{name: [[one.start, one.end] for one in own] for name, own in lists.items() if own},
    }
    return replace(document, entities=entities, meta=meta)
