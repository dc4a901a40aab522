"""Resolve: the finds that a policy chooses become names, and every mention of those a mark."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from widener.case import tables
from widener.case.review import joins
from widener.case.store import Case, Progress, quiet
from widener.documents.passages import CONTENT, Passage, is_reviewed, saved_spans
from widener.labels import LABELS, PERSON
from widener.names.grouping import Grouper
from widener.redaction import choosing
from widener.redaction.finding.columns import KEEP
from widener.redaction.finding.known import KnownNames
from widener.redaction.finding.plain_text import PlainText
from widener.redaction.keeping import Keeping
from widener.redaction.masks import Mask, clear_of, disjoint, joined
from widener.redaction.policy import Policy
from widener.redaction.stand_ins.key import Key, stand_in_pattern
from widener.redaction.stand_ins.numbering import naming, titled, with_masks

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
    tables.label_columns(case, policy)
    stand_ins, total = stand_ins_of(case), case.one("SELECT count(*) FROM run")

    def passages(n_passes: int) -> Iterator[Passage]:
        for i, passage in enumerate(case.passages(), n_passes * total):
            progress("Resolving", i, 3 * total)
            yield passage

    def names_in(passage: Passage) -> Iterator[Mask]:
        chosen = _chosen(passage, _finds(case, passage, policy), policy, stand_ins)
        return _names_in(passage, chosen, policy)

    earlier = (
        Mask(0, 0, entry.label, one, person=entry.person)
        for entry in key or ()
        for one in entry.variants
        if policy.chooses(entry.label) and policy.tree.grouping(entry.label) != "details"
    )
    for mask in chain(chain.from_iterable(map(names_in, passages(0))), earlier):
        case.run(
            "INSERT INTO known VALUES (?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET n = n + 1",
            *(mask.label, mask.spelling or mask.text, mask.person, bool(mask.doubt)),
        )
    case.set("ordinary", {})
    known = known_names(case)

    scope, last = 0, None
    for turn, passage in enumerate(passages(1)):
        text, document = passage.text, passage.document
        scope += key is None and (document.id is None or (document.source, document.id) != last)
        last = document.source, document.id
        turn += total * (passage.role not in CONTENT)  # a file's name takes no early number
        letters = known.observe(text)
        case.run("INSERT INTO resolved VALUES (?, ?, ?, ?)", passage.id, turn, scope, letters)
        for label, number in stand_ins.findall(text):
            case.run("INSERT INTO reserved VALUES (?, ?, ?)", scope, label, int(number or 0))
    case.set("ordinary", known.observed)

    grouper = Grouper(joins.standing(case))
    for passage in passages(2):
        masks, left = _spread(passage, _finds(case, passage, policy), known, policy, stand_ins)
        if masks or left:
            seen = replace(with_masks(passage.text, masks), id=passage.document.id)
            names = grouper.add(seen) if masks else []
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


def _finds(case: Case, passage: Passage, policy: Policy) -> list[Mask]:
    finds, column = case.finds(passage.id), passage.column
    if _is_kept(passage, policy):
        return [one for one in finds if one.found_by == "term"]
    if column and passage.role == "heading":
        return [one for one in finds if not tables.is_only_heading(case, column, one)]
    return finds


def _is_kept(passage: Passage, policy: Policy) -> bool:
    column = passage.column
    return bool(column and policy.columns and tables.given_label(column.heading, policy) == KEEP)


def _chosen(
    passage: Passage, finds: list[Mask], policy: Policy, stand_ins: re.Pattern[str]
) -> list[Mask]:
    masks = choosing.chosen(finds, policy, is_reviewed(passage.document))
    if not is_reviewed(passage.document):
        return outside(stand_ins, masks, passage.text)
    kept = saved_spans(passage.document, "kept")
    return [
        one._replace(doubt=None, status="kept" if one[:2] in kept else "masked") for one in masks
    ]


def _names_in(passage: Passage, masks: list[Mask], policy: Policy) -> Iterator[Mask]:
    """Those to look for in the whole run. A heading of one word is no name to go by."""
    for mask in masks:
        is_heading = passage.role == "heading" and mask.score is not None and " " not in mask.text
        if mask.status == "masked" and not (is_heading or choosing.is_local(mask, policy)):
            yield mask


def _spread(
    passage: Passage,
    finds: list[Mask],
    known: KnownNames,
    policy: Policy,
    stand_ins: re.Pattern[str],
) -> tuple[list[Mask], list[Mask]]:
    """The chosen spans with every other mention of a known name, and what is left in the text."""
    text, chosen = passage.text, _chosen(passage, finds, policy, stand_ins)
    if is_reviewed(passage.document) or _is_kept(passage, policy):
        spans = disjoint((one for one in chosen if one.status == "masked"), text)
        return spans, clear_of(spans, disjoint((o for o in chosen if o.status == "kept"), text))
    plain, found = PlainText(text), list(choosing.repeats(chosen, text, policy))
    for mask, masked in known.mentions(plain.text):
        if mask.doubt and passage.role in ("heading", "name"):  # programs depend on a column's name
            masked = False
        found.append(plain.in_original(mask if masked else mask._replace(status="open")))
    found = choosing.outside_public(found, finds, chosen, policy)
    mentions = [mask for mask in found if mask.status == "masked"]
    sure = {(mask.start, mask.end) for mask in mentions if not mask.doubt}
    own = [
        mask._replace(doubt=None) if mask.person and (mask.start, mask.end) in sure else mask
        for mask in map(known.relabelled, chosen)
    ]
    spans = joined(disjoint([*own, *outside(stand_ins, mentions, text)], text), text)
    return spans, clear_of(spans, disjoint((one for one in found if one.status == "open"), text))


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
    case.set("never joined", grouper.unmet)
    mixed = "SELECT name FROM marks WHERE name >= 0 GROUP BY name HAVING min(label) != max(label)"
    for (name,) in case.run(mixed).fetchall():
        _relabel(case, name, grouper.joined.get(name), policy)


def _relabel(case: Case, name: int, joined: str | None, policy: Policy) -> None:
    """One name has one stand-in, so one label: a list's, or its commonest. It stays masked.

    `joined` is the kind of name that a person has made it.
    """
    for label, person in case.run(
        "SELECT label, person FROM marks WHERE name = ? GROUP BY 1, 2 "
        "ORDER BY max(found_by IS 'term') DESC, count(*) DESC, min(rank)",
        name,
    ).fetchall():
        kind = PERSON if person else policy.tree.kind(label)
        if kind == joined or (not joined and policy.tree.grouping(label) in ("people", "things")):
            case.run("UPDATE marks SET label = ?, person = ? WHERE name = ?", label, person, name)
            return
