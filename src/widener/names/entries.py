"""Groups of mentions made into an index's entries, each with a name and a label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from widener.document import Document, Entity
from widener.labels import ORGANISATION, PERSON
from widener.names.definitions import as_term, uses
from widener.names.grouping import Grouper, defined_terms, kinds
from widener.names.joins import Join, warn_unmet
from widener.names.people import as_listed, parse_person
from widener.names.records import Mention, Name
from widener.names.things import parse_thing
from widener.names.words import spelling, without_possessive


class Member(NamedTuple):
    mention: Mention
    entity: int  # the number, in its document, of the entity whose group it shares
    label: str
    kind: str
    found_by: str | None


def _members(document: Document, number: int) -> list[Member]:
    text, entities = document.text, document.entities or ()
    own_kinds, terms = kinds(document), defined_terms(document)
    aliases = {term.lower() for term in terms} - {as_term(entities[i]) for i, _ in terms.values()}

    def member(start: int, end: int, i: int, shown: str, defined: bool) -> Member:
        mention = Mention(document.id, start, end, shown, document.page(start), number, defined)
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


def names_of(documents: Iterable[Document], joins: Sequence[Join] = ()) -> list[Name]:
    grouper, grouped = Grouper(joins), defaultdict(list)
    added = [(grouper.add(one), _members(one, number)) for number, one in enumerate(documents)]
    groups = grouper.groups()
    for numbers, members in added:
        for member in members:
            grouped[groups[numbers[member.entity]]].append(member)
    warn_unmet(grouper.unmet)
    _overrule_model(grouped)
    return [
        _name(own, group in grouper.undecided, grouper.joined.get(group))
        for group, own in grouped.items()
    ]


def _overrule_model(grouped: dict[int, list[Member]]) -> None:
    """Mend a model's slips between people and organisations.

    A group joins one of the other kind that has all its spellings and twice its mentions.
    """
    holders: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for group, members in grouped.items():
        for text in {one.mention.text for one in members}:
            holders[members[0].kind, without_possessive(text).lower()].add(group)
    for group, members in list(grouped.items()):
        other = {PERSON: ORGANISATION, ORGANISATION: PERSON}.get(members[0].kind)
        if not other or any(one.found_by not in ("model", "mention") for one in members):
            continue
        spellings = {without_possessive(one.mention.text) for one in _proper(members)}
        fitting = set.intersection(*(holders[other, text.lower()] for text in spellings))
        if len(fitting) == 1 and len(larger := grouped.get(min(fitting), [])) >= 2 * len(members):
            larger += [one._replace(label=larger[0].label, kind=other) for one in members]
            larger.sort(key=lambda one: (one.mention.document, one.mention.start))
            del grouped[group]


def _proper(members: list[Member]) -> list[Member]:
    return [one for one in members if not one.mention.defined] or members


def _name(members: list[Member], ambiguous: bool, kind: str | None) -> Name:
    proper = _proper([one for one in members if one.kind == kind] or members)
    labels = Counter(
        one.label for one in [one for one in proper if one.found_by == "term"] or proper
    )
    name = _best(Counter(one.mention.text for one in proper), proper[0].kind)
    return Name(name, labels.most_common(1)[0][0], tuple(one.mention for one in members), ambiguous)


def _shown(text: str, entity: Entity, kind: str) -> str:
    if kind == PERSON:
        return as_listed(text, entity.start, entity.end)
    return spelling(text[entity.start : entity.end])


def _best(counts: Counter[str], kind: str) -> str:
    """The fullest spelling, and of those the most usual."""

    def merit(text: str) -> tuple[object, ...]:
        cased = not (text.isupper() or text.islower())
        if kind != PERSON:
            thing = parse_thing(text, kind == ORGANISATION)
            return len(thing.words), bool(thing.legal_form), cased, counts[text]
        person = parse_person(text)
        n_whole = sum(len(word) > 1 for word in (*person.given, person.surname))
        fitly_titled = bool(person.titles) != bool(person.given)
        return n_whole, len(person.given), "," not in text, cased, fitly_titled, counts[text]

    return without_possessive(max(counts, key=merit))
