"""Mentions grouped into names: first inside each document, and then across them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from widener.document import Document, Entity
from widener.labels import ORGANISATION, PERSON, grouping_of, kind_of
from widener.names.clues import by_pronouns, relatives
from widener.names.definitions import Terms, as_term, definitions
from widener.names.joins import Join, Joiner, Spelling
from widener.names.mail.addresses import (
    AddressBook,
    address_after,
    addresses_in,
    spelling_each,
    spelt_name,
)
from widener.names.people import Person, as_listed, person_at
from widener.names.person_links import link_people
from widener.names.things import link_things, parse_thing
from widener.names.values import plain_value

_MAX_NEAR = 4  # addresses. A message's first are its sender's and its main recipients'.
_MAX_ADDRESSED = 12  # addresses in a message that is still written to its readers

Form = tuple[str, Any]  # a kind, and a Person, a Thing or a value


def kinds(document: Document) -> list[str]:
    """Each entity's kind. A term that the model read as a person is grouped as one."""
    beneath = {
        (one.start, one.end): one.label for one in document.nested if one.found_by == "model"
    }
    return [
        kind_of(beneath.get((e.start, e.end), e.label) if e.found_by == "term" else e.label)
        for e in document.entities or ()
    ]


def defined_terms(document: Document) -> Terms:
    """Each term that the text defines, with its entity's number and the definition's span."""
    entities, own = document.entities or (), kinds(document)
    order = sorted(range(len(entities)), key=lambda i: entities[i].start)
    found = definitions(
        document.text,
        [entities[i] for i in order],
        [own[i] in (PERSON, ORGANISATION) for i in order],
    )
    return {term: (order[i], span) for term, (i, span) in found.items()}


class _Unit(NamedTuple):
    """Mentions that their documents leave as one name, and that nothing later parts."""

    form: Form
    undecided: bool = False  # by its document, which knows more than the others do
    near: tuple[str, ...] = ()  # the addresses whose owner a lone word may be
    spellings: tuple[tuple[Spelling, int], ...] = ()  # of joins, each with its size


class Grouper:
    """Takes documents one at a time, and keeps none of their text."""

    def __init__(self, joins: Sequence[Join] = ()) -> None:
        self._units: dict[_Unit, int] = {}
        self._joiner, self._book = Joiner(joins), AddressBook()
        # After `groups`:
        self.undecided: set[int] = set()  # the groups that may be any of several names
        self.joined: dict[int, str] = {}  # the kind of each group that a person has joined
        self.ruled: set[int] = set()  # those, and the groups that a person has parted
        self.unmet: list[str] = []  # the spellings of joins that no mention has
        self.owners: dict[str, int] = {}  # the group that each e-mail address belongs to
        self.disputed: set[str] = set()  # the addresses that several people use
        self.people: dict[int, Person] = {}  # the full name of each of those

    def add(self, document: Document) -> list[int]:
        """A number for each entity, under which `groups` will have its group."""
        forms = _forms(document)
        counts, spelt = Counter(forms), {}
        if addresses := addresses_in(document.text):
            spelt = _spelt_names(addresses, [name for kind, name in counts if kind == PERSON])
            counts.update({(PERSON, name): 0 for name in spelt.values()})
        links = _link(counts, nearby=True)
        if len(addresses) > _MAX_ADDRESSED:
            _doubt_crowd(
                links, forms, {spelt[one] for one in addresses[:_MAX_NEAR] if one in spelt}
            )
        bearers = {form[1]: own[1] for form, own in links.items() if own and form[0] == PERSON}
        for name in relatives(document.text, _people(document, forms), bearers) if bearers else ():
            links[PERSON, name] = None

        def unit_of(form: Form) -> _Unit:
            fullest = links.get(form, form)
            return _Unit(fullest or form, not fullest and form[0] == PERSON)

        units = list(map(unit_of, forms))
        tied = _tie(document, units, addresses) if addresses else {}
        if self._joiner:
            units = list(self._spelt(document, forms, units))
        numbers = list(map(self._number, units))
        self._book.seen.update(addresses)
        for i, address in tied.items():
            self._book.named[address].add(numbers[i])
        # An address goes with the mentions of its document, wherever a join takes those.
        mentioned = dict(zip(forms, numbers, strict=True)) if spelt else {}
        for address, name in spelt.items():
            number = mentioned.get(form := (PERSON, name))
            self._book.spelt[address].add(self._number(unit_of(form)) if number is None else number)
        return numbers

    def groups(self) -> list[int]:
        """The group for each number that `add` gave, counted from 0 by first appearance."""
        units = list(self._units)
        links = _link({unit.form: 1 for unit in units if not unit.undecided}, nearby=False)
        fullest = [None if u.undecided else links.get(u.form, u.form) for u in units]
        del links
        groups = _numbered(own or (_bare(units[i].form),) for i, own in enumerate(fullest))
        people, placed = {}, set()
        if self._book.seen:
            known = (fullest[i] or unit.form for i, unit in enumerate(units))
            people = {i: name for i, (kind, name) in enumerate(known) if kind == PERSON}
            near = {i: u.near for i, u in enumerate(units) if u.near and not people[i].given}
            placed = self._book.settle(groups, people, near)
            groups = _numbered(groups)
        spelt = {
            i: {one: size >= _size(fullest[i] or unit.form) for one, size in unit.spellings}
            for i, unit in enumerate(units)
            if unit.spellings
        }
        leading = self._joiner.apply(groups, spelt) if self._joiner else set()
        groups = _numbered(groups)
        self.joined = {groups[i]: units[i].form[0] for i in sorted(leading)}
        self.ruled = {groups[i] for i in spelt}
        self.unmet = self._joiner.unmet(one for own in spelt.values() for one in own)
        self.undecided = {groups[i] for i, own in enumerate(fullest) if not own}
        self.undecided -= {*self.joined, *(groups[i] for i in placed)}
        self.undecided.difference_update(groups[i] for i, own in enumerate(fullest) if own)
        self.owners = {address: groups[unit] for address, unit in self._book.owners.items()}
        self.disputed = self._book.named.keys() - self.owners.keys()
        self.people = {groups[unit]: people[unit] for unit in sorted(self._book.owners.values())}
        return groups

    def _number(self, unit: _Unit) -> int:
        return self._units.setdefault(unit, len(self._units))

    def _spelt(self, document: Document, forms: list[Form], units: list[_Unit]) -> Iterator[_Unit]:
        """With the spellings that mean each mention. A short form goes where its full one does."""
        text, own = document.text, []
        fullest: dict[_Unit, tuple[tuple[Spelling, int], ...]] = {}
        for entity, form, unit in zip(document.entities or (), forms, units, strict=True):
            said = as_listed(text, entity.start, entity.end) if form[0] == PERSON else entity.text
            meant = self._joiner.meant(said, form[0], str(document.id))
            own.append(tuple((one, _size(form)) for one in meant))
            if _size(form) >= _size(unit.form):
                fullest[unit] = tuple(one for one in fullest.get(unit, own[-1]) if one in own[-1])
        for spellings, form, unit in zip(own, forms, units, strict=True):
            led = fullest.get(unit, ()) if _size(form) < _size(unit.form) else ()
            yield unit._replace(spellings=spellings + led)


def group(documents: Iterable[Document]) -> list[list[int]]:
    """For each document, each entity's group."""
    grouper = Grouper()
    added = list(map(grouper.add, documents))
    groups = grouper.groups()
    return [[groups[number] for number in numbers] for numbers in added]


def _numbered(keys: Iterable[object]) -> list[int]:
    numbers: dict[object, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _size(form: Form) -> int:
    """Smaller for a short form than for the name in full."""
    kind, name = form
    if kind == PERSON:
        return 1 + bool(name.given)
    return 1 if grouping_of(kind) == "values" else len(name.words)


def _forms(document: Document) -> list[Form]:
    entities = document.entities or ()
    forms = [
        _form(document.text, entity, kind)
        for entity, kind in zip(entities, kinds(document), strict=True)
    ]
    if entities and (terms := defined_terms(document)):
        defined = {term.lower(): forms[i] for term, (i, _) in terms.items()}
        forms = [
            defined.get(as_term(entity), form) for entity, form in zip(entities, forms, strict=True)
        ]
    if told := by_pronouns(document.text, _people(document, forms)):
        forms = [(kind, told.get(name, name) if kind == PERSON else name) for kind, name in forms]
    return forms


def _people(document: Document, forms: Sequence[Form]) -> list[tuple[Entity, Person]]:
    """In the text's order."""
    named = zip(document.entities or (), forms, strict=True)
    people = [(entity, name) for entity, (kind, name) in named if kind == PERSON]
    return sorted(people, key=lambda one: one[0].start)


def _form(text: str, entity: Entity, kind: str) -> Form:
    if kind == PERSON:
        return kind, person_at(text, entity.start, entity.end)
    written = text[entity.start : entity.end]
    if grouping_of(kind) == "values":
        return kind, plain_value(written, kind)
    return kind, parse_thing(written, kind == ORGANISATION)


def _spelt_names(addresses: Sequence[str], people: Sequence[Person]) -> dict[str, Person]:
    """The name that each address spells: that of one of these people, or else one of its own."""
    bearers, names = spelling_each(addresses, people, nearby=True), {}
    order = {person: i for i, person in enumerate(people)}
    for address in addresses:
        fitting = sorted(bearers.get(address, ()), key=order.__getitem__)
        if len({(one.given[0], one.surname) for one in fitting}) == 1:
            names[address] = fitting[0]
        elif name := spelt_name(address):
            names[address] = name
    return names


def _doubt_crowd(links: dict[Form, Form | None], forms: Sequence[Form], first: set[Person]) -> None:
    """The John of a circular is seldom the one among its many recipients' addresses."""
    people = [form for form in dict.fromkeys(forms) if form[0] == PERSON]
    named = {links.get(form) for form in people if form[1].given}
    named |= {links.get((PERSON, name)) for name in first}
    for form in people:
        if (fullest := links.get(form)) and fullest[1].given and fullest not in named:
            links[form] = None


def _tie(document: Document, units: list[_Unit], addresses: Sequence[str]) -> dict[int, str]:
    """The address that stands after each person. Lone words are told which addresses are near."""
    people = [i for i, unit in enumerate(units) if unit.form[0] == PERSON]
    entities = document.entities or ()
    tied = {i: one for i in people if (one := address_after(document.text, entities[i].end))}
    own = defaultdict(set)
    for i, address in tied.items():
        own[units[i]].add(address)
    first = tuple(addresses[:_MAX_NEAR])
    for i in people:
        if not (unit := units[i]).form[1].given:
            theirs = {tied[i]} if i in tied else own.get(unit, set())
            near = tuple(theirs) if len(theirs) == 1 else () if unit.undecided or theirs else first
            units[i] = unit._replace(near=near)
    return tied


def _bare(form: Form) -> Form:
    """Undecided mentions that differ only in case stay together."""
    kind, name = form
    return kind, name._replace(age="", particles="") if kind == PERSON else name.words


def _link(forms: Mapping[Form, int], nearby: bool) -> dict[Form, Form | None]:
    """The fullest form of each that has rivals, or None if several fit. Values have none."""
    by_kind: defaultdict[str, dict[Any, int]] = defaultdict(dict)
    for (kind, name), n in forms.items():
        if grouping_of(kind) != "values":
            by_kind[kind][name] = n
    return {
        (kind, name): None if fullest is None else (kind, fullest)
        for kind, names in by_kind.items()
        if len(names) > 1
        for name, fullest in _link_kind(kind, names, nearby).items()
    }


def _link_kind(kind: str, names: Mapping[Any, int], nearby: bool) -> dict[Any, Any]:
    if kind == PERSON:
        return link_people(names, nearby)
    return link_things(names, nearby, kind == ORGANISATION)
