"""Resolve: the finds that a policy chooses become names, and every mention of those a mark."""

import re
from collections.abc import Iterator
from itertools import chain

from widener.case.store import Case, Progress, quiet
from widener.documents.passages import CONTENT, Passage, is_reviewed
from widener.labels import LABELS, PERSON
from widener.names.grouping import Grouper
from widener.names.phrases import split
from widener.redaction.keeping import Keeping
from widener.redaction.key import Key, stand_in_pattern
from widener.redaction.known import KnownNames
from widener.redaction.masks import Mask, clear_of, disjoint, is_person, joined
from widener.redaction.numbering import naming, titled, with_masks
from widener.redaction.policy import Policy

_TO_REDO = ("known", "resolved", "marks", "reserved")


def resolve(
    case: Case,
    policy: Policy,
    numbered: bool = False,
    key: Key | None = None,
    progress: Progress = quiet,
) -> None:
    """Work out all marks anew. A `key` shares the numbers among all passages, and adds its names.

    A name in the last file is masked in the first, so the run is read three times.
    """
    for table in _TO_REDO:
        case.run(f"DELETE FROM {table}")
    case.set("settled", None)
    case.set("numbered", numbered or key is not None)
    case.set("key", None if key is None else key.text())
    stand_ins, total = stand_ins_of(case), case.one("SELECT count(*) FROM run")

    def passages(n_passes: int) -> Iterator[Passage]:
        for i, passage in enumerate(case.passages(), n_passes * total):
            progress("Resolving", i, 3 * total)
            yield passage

    def chosen(passage: Passage) -> list[Mask]:
        return _chosen(passage, case.finds(passage.id), policy, stand_ins)

    earlier = (
        Mask(0, 0, entry.label, one, person=entry.person)
        for entry in key or ()
        for one in entry.variants
        if policy.chooses(entry.label)
    )
    for mask in chain(chain.from_iterable(map(chosen, passages(0))), earlier):
        if mask.status == "masked":
            case.run(
                "INSERT INTO known VALUES (?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET n = n + 1",
                *(mask.label, mask.text, mask.person, bool(mask.doubt)),
            )
    case.set("ordinary", {})
    known = known_names(case)

    scope, last = 0, None
    for turn, passage in enumerate(passages(1)):
        text, document = passage.text, passage.document
        scope += key is None and (document.id is None or (document.source, document.id) != last)
        last = document.source, document.id
        turn += total * (passage.role not in CONTENT)  # a file's name takes no early number
        known.observe(text, words := split(text))
        case.run("INSERT INTO resolved VALUES (?, ?, ?, ?)", passage.id, turn, scope, words.letters)
        for label, number in stand_ins.findall(text):
            case.run("INSERT INTO reserved VALUES (?, ?, ?)", scope, label, int(number or 0))
    case.set("ordinary", known.observed)

    grouper = Grouper()
    for passage in passages(2):
        masks, left = _spread(passage, chosen(passage), known, policy, stand_ins)
        if masks or left:
            names = grouper.add(with_masks(passage.text, masks)) if masks else []
            named = (mask._replace(name=name) for mask, name in zip(masks, names, strict=True))
            case.put_marks(passage.id, [*(titled(mask, passage.text) for mask in named), *left])
    del known  # grouping needs the room
    _group(case, grouper, policy, key or Key())


def known_names(case: Case) -> KnownNames:
    """Those that were found, and those that a person has masked since."""
    known = KnownNames(
        (Mask(0, 0, label, text, doubt="unsure" if unsure else None, person=person), n)
        for label, text, person, unsure, n in chain(
            case.run("SELECT * FROM known ORDER BY rowid"),
            case.run(
                "SELECT label, text, person, FALSE, count(*) FROM marks "
                "WHERE decided AND status = 'masked' GROUP BY label, text, person"
            ),
        )
    )
    known.recall(case.get("ordinary"))
    return known


def earlier_key(case: Case) -> Key | None:
    """The key as it was when the case was resolved."""
    return None if (text := case.get("key")) is None else Key.parse(text)


def stand_ins_of(case: Case) -> re.Pattern[str]:
    """Matches any stand-in that this run, or an earlier one with its key, may have written."""
    used = chain.from_iterable(case.run("SELECT label FROM finds UNION SELECT label FROM marks"))
    earlier = (entry.label for entry in earlier_key(case) or ())
    return stand_in_pattern({*LABELS, *case.get("rule labels", ()), *used, *earlier})


def outside(stand_ins: re.Pattern[str], masks: list[Mask], text: str) -> list[Mask]:
    """Those that are no part of a stand-in, so that a masked text may be masked again."""
    if not masks or "[" not in text:
        return masks
    taken = {at: found.end() for found in stand_ins.finditer(text) for at in range(*found.span())}
    return [mask for mask in masks if mask.end > taken.get(mask.start, -1)]


def _chosen(
    passage: Passage, finds: list[Mask], policy: Policy, stand_ins: re.Pattern[str]
) -> list[Mask]:
    # A client from a list of terms is a person too, if the model says so.
    people = {(one.start, one.end, "term") for one in finds if is_person(one.label)}
    masks = [
        one._replace(person=True)
        if is_person(one.label) or (one.start, one.end, one.found_by) in people
        else one
        for one in finds
        if policy.chooses(one.label)
    ]
    if not is_reviewed(passage.document):
        return outside(stand_ins, masks, passage.text)
    kept = passage.document.meta.get("kept")
    kept = kept if isinstance(kept, list) else []
    return [
        one._replace(doubt=None, status="kept" if [one.start, one.end] in kept else "masked")
        for one in masks
    ]


def _spread(
    passage: Passage,
    chosen: list[Mask],
    known: KnownNames,
    policy: Policy,
    stand_ins: re.Pattern[str],
) -> tuple[list[Mask], list[Mask]]:
    """The chosen spans with every other mention of a known name, and what is left in the text."""
    text = passage.text
    if is_reviewed(passage.document):
        spans = disjoint((one for one in chosen if one.status == "masked"), text)
        return spans, clear_of(spans, disjoint((o for o in chosen if o.status == "kept"), text))
    mentions: list[Mask] = []
    left: list[Mask] = []
    for mask, masked in known.mentions(text):
        if mask.doubt and passage.role in ("heading", "name"):  # programs depend on a column's name
            masked = False
        if policy.chooses(mask.label):
            mentions.append(mask) if masked else left.append(mask._replace(status="open"))
    sure = {(mask.start, mask.end) for mask in mentions if not mask.doubt}
    own = [
        mask._replace(doubt=None) if mask.person and (mask.start, mask.end) in sure else mask
        for mask in map(known.relabelled, chosen)
    ]
    spans = joined(disjoint([*own, *outside(stand_ins, mentions, text)], text), text)
    return spans, clear_of(spans, disjoint(left, text))


def _group(case: Case, grouper: Grouper, policy: Policy, key: Key) -> None:
    """Give each mark its name, and note the names of those to keep and of the key's entries."""
    listed = {
        "kept names": Keeping(policy.keep).documents,
        "earlier names": (naming(e.name, PERSON if e.person else e.label, e.title) for e in key),
    }
    added = {setting: [grouper.add(one)[0] for one in own] for setting, own in listed.items()}
    groups = grouper.groups()
    for setting, numbers in added.items():
        case.set(setting, [groups[number] for number in numbers])
    case.set("n names", len(groups))
    case.define("grouped", groups.__getitem__)
    case.run("UPDATE marks SET name = grouped(name) WHERE +name >= 0 AND name != grouped(name)")
