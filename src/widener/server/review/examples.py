"""Examples of a person's own labels: which passage to show them next, and those that they accepted.

A long text is taken in stretches of a few sentences, each of which the page calls a passage.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from widener.case.decide import Place
from widener.document import SURE, Document, Entity, Span
from widener.errors import UsageError
from widener.redaction.masks import Mask
from widener.server.review.desk import Desk

_STRETCH_CHARACTERS = 400  # after which a stretch ends with its sentence
_IS_PROSE = "role IN ('body', 'cell') AND run.text LIKE '% % % %'"


def least_certain(desk: Desk) -> Place | None:
    """Where the model's score is nearest to a half. Before it knows a label, where that is marked.

    After those come the rest in order, since a model may be sure of itself and wrong.
    """
    case, labels = desk.case, list(desk.choices.labels)
    own = (
        f"JOIN run ON id = passage WHERE label IN ({', '.join('?' * len(labels))}) AND {_IS_PROSE}"
    )
    order, margin = "position, number, start", f"abs(score - {SURE})"
    queries = (
        f"SELECT id, start FROM finds {own} AND score NOT NULL ORDER BY {margin}, {order}",
        f"SELECT id, start FROM marks {own} ORDER BY {order}",
    )
    spots = chain.from_iterable(case.run(query, *labels).fetchall() for query in queries)
    everywhere = case.run(f"SELECT id, NULL FROM run WHERE {_IS_PROSE} ORDER BY position, number")
    stretches: dict[int, list[Span]] = {}
    for id, at in chain(spots, everywhere.fetchall()):
        if id not in stretches:
            stretches[id] = list(_stretches(desk, id))
        for start, end in stretches[id]:
            accepted = desk.choices.examples.get(_key((id, start, end)), {}).get("labels", ())
            if (at is None or start <= at < end) and not {*labels} <= {*accepted}:
                return id, start, end
    return None


def accepted(desk: Desk, place: Place) -> dict[str, Any]:
    """What to store of a stretch as it is shown, since the next model may find other things."""
    labels, (id, start, end) = list(desk.choices.labels), place
    if not labels:
        raise UsageError("Add a label of your own first.")
    for find in _within(desk.case.finds(id), start, end):
        is_shown = desk.policy.chooses(find.label) and find.label not in desk.choices.unticked
        if find.label in labels and not is_shown:
            raise UsageError(f"Tick {find.label} under What to mask, to see what is found as one.")
    spans = [one[:3] for one in _within(desk.case.marks(id), start, end) if _is_name(one, labels)]
    return {_key(place): {"labels": labels, "spans": spans}}


def examples(desk: Desk) -> dict[tuple[str, ...], list[Document]]:
    """By the labels that were sought in them. What a person has decided since counts too."""
    made = defaultdict(list)
    for key, example in desk.choices.examples.items():
        id, start, end = map(int, key.split())
        query = "SELECT text FROM run WHERE id = ?"
        if (text := desk.case.one(query, id)) is None:
            continue
        decided = [one for one in _within(desk.case.marks(id), start, end) if one.decided]
        spans = [one[:3] for one in decided if _is_name(one, example["labels"])]
        spans += [
            (first, last, label)
            for first, last, label in example["spans"]
            if not _within(decided, first, last)
        ]
        cut = sorted((max(first, start), min(last, end), label) for first, last, label in spans)
        entities = tuple(Entity(a - start, b - start, label, text[a:b]) for a, b, label in cut)
        made[tuple(example["labels"])].append(Document(text[start:end], key, entities))
    return made


def tally(desk: Desk) -> dict[str, Any]:
    documents = list(chain.from_iterable(examples(desk).values()))
    counts = Counter(one.label for document in documents for one in document.spans)
    return {"passages": len(documents), "labels": {x: counts[x] for x in desk.choices.labels}}


def _stretches(desk: Desk, id: int) -> Iterator[Span]:
    (passage,) = desk.case.passages("id = ?", id)
    first, last = None, 0
    for sentence in desk.asked.tagger.segmenter.each(passage.document):
        is_parted = passage.text.count("\n", last, sentence.start) > 1
        if first is not None and (is_parted or last - first >= _STRETCH_CHARACTERS):
            yield first, last
            first = None
        first, last = sentence.start if first is None else first, sentence.end
    if first is not None:
        yield first, last


def _within(masks: list[Mask], start: int, end: int) -> list[Mask]:
    return [one for one in masks if one.start < end and one.end > start]


def _is_name(mark: Mask, labels: list[str]) -> bool:
    return mark.label in labels and mark.status in ("masked", "kept")


def _key(place: Place) -> str:
    return " ".join(map(str, place))
