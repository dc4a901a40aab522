"""What `redact` would mask, with a person's decisions laid over it in order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, cast

from widener.document import Document, Entity
from widener.names.phrases import squeeze
from widener.redaction.known import KnownNames
from widener.redaction.plan import Plan, Policy
from widener.redaction.spans import Mask, disjoint, is_person
from widener.server.review.state import Decision, Review, Status


@dataclass(frozen=True, slots=True)
class Verdict(Mask):
    status: Status = "masked"
    decided: bool = False  # by the person, whom no filter overrules

    @classmethod
    def on(cls, mask: Mask, status: Status, **changes: Any) -> "Verdict":
        values = {field.name: getattr(mask, field.name) for field in fields(Mask)}
        return cls(**values | changes, status=status)

    @property
    def identity(self) -> int | str:
        """What all mentions of a name share."""
        return self.name if self.name >= 0 else squeeze(self.text)


Verdicts = dict[int, list[Verdict]]  # by a text's key; in order, with no overlaps


def outcome(review: Review) -> Verdicts:
    documents = {text.key: text.document() for text in review.texts}
    draft = Plan(documents.values(), Policy())
    verdicts = {key: _drafted(draft, document) for key, document in documents.items()}
    variants = _variants(review.decisions, documents)
    for number, decision in enumerate(review.decisions):
        _rule(decision, verdicts)
        for key, document in documents.items() if decision.selection or decision.phrase else ():
            exact = list(_added(decision, key, document.text))
            verdicts[key] = _merged(exact, verdicts[key], variants[number, key], document.text)
    return {key: [_filtered(one, review) for one in own] for key, own in verdicts.items()}


def reviewed(document: Document, verdicts: list[Verdict]) -> Document:
    """The corrected document. A kept name stays an entity, so that training learns it as one."""
    entities = tuple(
        Entity(one.start, one.end, one.label, one.text, found_by=one.found_by)
        for one in verdicts
        if one.status in ("masked", "kept")
    )
    kept = [[one.start, one.end] for one in verdicts if one.status == "kept"]
    meta = {**document.meta, "reviewed": True, "kept": kept}
    return replace(document, entities=entities, nested=(), sentences=None, partial=False, meta=meta)


def _drafted(draft: Plan, document: Document) -> list[Verdict]:
    masked = [Verdict.on(mask, "masked") for mask in draft.masks(document)]
    spared = (Verdict.on(one, "open" if one.doubt else "kept") for one in draft.spared(document))
    return _disjoint([*masked, *_clear_of(masked, spared)], document.text)


def _rule(decision: Decision, verdicts: Verdicts) -> None:
    """Give a decision's status and label to the spans that it is about."""
    changes: dict[str, Any] = {"status": decision.status, "decided": True, "doubt": None}
    changes |= {"label": decision.label} if decision.label else {}
    covered: dict[int, set[int]] = defaultdict(set)
    for key, start, end in decision.places:
        if verdicts.get(key):  # its file may have been closed since
            covered[key].update(range(max(start, 0), min(end, verdicts[key][-1].end)))
    names = set()
    for key, offsets in covered.items():
        for i, one in enumerate(verdicts[key]):
            if not offsets.isdisjoint(range(one.start, one.end)):
                names.add(one.identity)
                verdicts[key][i] = replace(one, **changes)
    for key, own in verdicts.items():
        if decision.onward is not None and key >= decision.onward:
            own[:] = [replace(one, **changes) if one.identity in names else one for one in own]


def _added(decision: Decision, key: int, text: str) -> Iterator[Verdict]:
    """The selection, and the phrase wherever it stands: in any case, if it has no capitals."""
    spans = [decision.selection[1:]] if decision.selection and decision.selection[0] == key else []
    if phrase := decision.phrase:
        words = r"\s+".join(map(re.escape, phrase.split()))
        case = re.IGNORECASE if phrase.islower() else re.NOFLAG
        spans += [found.span() for found in re.finditer(rf"(?<!\w){words}(?!\w)", text, case)]
    for start, end in spans:
        if decision.label and 0 <= start < end <= len(text):
            said = text[start:end]
            yield Verdict(start, end, decision.label, said, found_by="review", decided=True)


def _variants(
    decisions: list[Decision], documents: dict[int, Document]
) -> dict[tuple[int, int], list[Verdict]]:
    """Added names in other forms, such as a surname alone, by decision and by text."""
    # One pass serves all names. Each is labelled with its decision's number, to tell them apart.
    added = [
        Mask(0, 0, str(number), one.phrase, person=is_person(one.label))
        for number, one in enumerate(decisions)
        if one.phrase and one.label
    ]
    variants: dict[tuple[int, int], list[Verdict]] = defaultdict(list)
    if added:
        known = KnownNames(added, (document.text for document in documents.values()))
        for key, document in documents.items():
            for mask, masked in known.mentions(document.text):
                number = int(mask.label)
                status: Status = "masked" if masked else "open"
                variants[number, key].append(
                    Verdict.on(mask, status, label=decisions[number].label)
                )
    return variants


def _merged(
    exact: list[Verdict], before: list[Verdict], variants: list[Verdict], text: str
) -> list[Verdict]:
    """An addition never unmasks a character, and a mere variant never masks a kept name."""
    if not exact and not variants:
        return before
    kept = [one for one in before if one.status == "kept"]
    sure = _clear_of(kept, (one for one in variants if one.status == "masked"))
    masked = [*exact, *(one for one in before if one.status == "masked"), *sure]
    standing = [*masked, *_clear_of(masked, before)]
    doubts = _clear_of(standing, (one for one in variants if one.status == "open"))
    return _disjoint([*standing, *doubts], text)


def _filtered(verdict: Verdict, review: Review) -> Verdict:
    if verdict.decided:
        return verdict
    if verdict.score is not None and round(verdict.score, 2) < review.least:
        return replace(verdict, status="removed", doubt=None)
    if verdict.label in review.unticked:
        status: Status = "removed" if verdict.status == "open" else "kept"
        return replace(verdict, status=status, doubt=None)
    return verdict


def _clear_of(taken: list[Verdict], others: Iterable[Verdict]) -> list[Verdict]:
    covered = {at for one in taken for at in range(one.start, one.end)}
    return [one for one in others if covered.isdisjoint(range(one.start, one.end))]


def _disjoint(verdicts: list[Verdict], text: str) -> list[Verdict]:
    return cast(list[Verdict], disjoint(verdicts, text))
