"""Groups of mentions made into an index's entries, each with a name and a label."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from widener.document import Document, Entity
from widener.labels import EMAIL, ORGANISATION, PERSON, PLACE, grouping_of
from widener.names.definitions import as_term, uses
from widener.names.grouping import defined_terms, kinds
from widener.names.people import Person, as_listed, parse_person
from widener.names.records import Mention, Name
from widener.names.things import parse_thing
from widener.names.words import spelling, without_possessive

_MAX_HOLDERS = 200  # of one spelling that are compared, which keeps the time linear


class Member(NamedTuple):
    mention: Mention
    entity: int  # the number, in its document, of the entity whose group it shares
    label: str
    kind: str
    found_by: str | None


def members_of(document: Document, number: int, day: date | None) -> list[Member]:
    text, entities = document.text, document.entities or ()
    own_kinds, terms = kinds(document), defined_terms(document)
    aliases = {term.lower() for term in terms} - {as_term(entities[i]) for i, _ in terms.values()}

    def member(start: int, end: int, i: int, shown: str, defined: bool) -> Member:
        page = document.page(start)
        mention = Mention(document.id, start, end, shown, page, number, defined, day)
        found_by = entities[i].found_by or (None if entities[i].score is None else "model")
        return Member(mention, i, entities[i].label, own_kinds[i], found_by)

    members = [
        member(e.start, e.end, i, _shown(text, e, kind), bool(aliases) and as_term(e) in aliases)
        for i, (e, kind) in enumerate(zip(entities, own_kinds, strict=True))
    ]
    members += [
        member(start, end, i, spelling(text[start:end]), True)
        for start, end, i in uses(text, terms, entities)
    ]
    return sorted(members, key=lambda one: one.mention.start)


def overrule_model(grouped: dict[int, list[Member]], ruled: Collection[int]) -> dict[int, int]:
    """Mend a model's slips between labels, and return the group that each slip went to.

    A group joins one of another kind that has all its spellings and more mentions. What a
    person has `ruled` on stays.
    """
    holders: defaultdict[str, set[int]] = defaultdict(set)
    for group, members in grouped.items():
        if grouping_of(members[0].kind) in ("people", "things"):
            for text in {one.mention.text for one in members}:
                holders[without_possessive(text).lower()].add(group)
    moved: dict[int, int] = {}
    for group, members in sorted(grouped.items(), key=_turn):
        if group in ruled or any(one.found_by not in ("model", "mention") for one in members):
            continue
        spellings = {without_possessive(one.mention.text) for one in _proper(members)}
        own = sorted((holders[text.lower()] for text in spellings), key=len)
        if len(own[0]) > _MAX_HOLDERS:
            continue
        fitting = [
            other
            for other in own[0].intersection(*own[1:])
            if len(grouped.get(other, ())) >= _lead(spellings) * len(members)
            and _may_slip(members[0].kind, grouped[other][0].kind, spellings)
        ]
        if len(fitting) == 1:
            first = grouped[fitting[0]][0]
            grouped[fitting[0]] += [m._replace(label=first.label, kind=first.kind) for m in members]
            moved[group] = fitting[0]
            del grouped[group]
    for group, to in moved.items():
        while to in moved:
            moved[group] = to = moved[to]
    for group in set(moved.values()):
        grouped[group].sort(key=lambda one: (one.mention.document, one.mention.start))
    return moved


def _turn(group: tuple[int, list[Member]]) -> tuple[int, bool]:
    """Of two groups as large, the one that comes first gives way, and that is not the person."""
    return -len(group[1]), group[1][0].kind == PERSON


def _is_plain_word(spellings: Collection[str]) -> bool:
    return any(" " not in text and not text.isupper() for text in spellings)


def _lead(spellings: Collection[str]) -> int:
    """One word may well name two things. A longer name seldom does, nor do initials."""
    return 2 if _is_plain_word(spellings) else 1


def _may_slip(kind: str, other: str, spellings: Collection[str]) -> bool:
    """Leeds the place is not Leeds the club, nor is either of them a Mr Leeds."""
    both = {kind, other}
    if len(both) == 1 or (PLACE in both and PERSON not in both):
        return False
    return both == {PERSON, ORGANISATION} or not _is_plain_word(spellings)


def _proper(members: Sequence[Member]) -> Sequence[Member]:
    return [one for one in members if not one.mention.defined] or members


def entry(members: Sequence[Member], kind: str | None, known: Person | None) -> Name:
    """`kind` is the one that a person has chosen, and `known` the name that an address spells."""
    proper = _proper([one for one in members if one.kind == kind] or members)
    labels = Counter(
        one.label for one in [one for one in proper if one.found_by == "term"] or proper
    )
    name = _best(Counter(one.mention.text for one in proper), proper[0].kind)
    if proper[0].kind == PERSON and known and known.given and not parse_person(name).given:
        name = " ".join([*known.given, known.surname]).title()
    return Name(name, labels.most_common(1)[0][0], tuple(one.mention for one in members))


def _shown(text: str, entity: Entity, kind: str) -> str:
    if kind == PERSON:
        return as_listed(text, entity.start, entity.end)
    return spelling(text[entity.start : entity.end])


def _best(counts: Counter[str], kind: str) -> str:
    """The fullest spelling, and of those the most usual."""

    def merit(text: str) -> tuple[object, ...]:
        cased = not (text.isupper() or text.islower())
        if kind == EMAIL:
            return (counts[text],)
        if kind != PERSON:
            thing = parse_thing(text, kind == ORGANISATION)
            return len(thing.words), bool(thing.legal_form), cased, counts[text]
        person = parse_person(text)
        n_whole = sum(len(word) > 1 for word in (*person.given, person.surname))
        fitly_titled = bool(person.titles) != bool(person.given)
        return n_whole, "," not in text, len(person.given), cased, fitly_titled, counts[text]

    return without_possessive(max(counts, key=merit))
