"""Mentions grouped into names: first inside each document, and then across them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from widener.document import Document, Entity
from widener.labels import ORGANISATION, PERSON, grouping_of, kind_of
from widener.names.definitions import Terms, as_term, definitions
from widener.names.joins import Join, Joiner, Spelling
from widener.names.people import as_listed, parse_person, title_before
from widener.names.person_links import link_people
from widener.names.things import link_things, parse_thing
from widener.names.values import plain_value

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
    spellings: tuple[tuple[Spelling, int], ...] = ()  # of joins, each with its size


class Grouper:
    """Takes documents one at a time, and keeps none of their text."""

    def __init__(self, joins: Sequence[Join] = ()) -> None:
        self._units: dict[_Unit, int] = {}
        self._joiner = Joiner(joins)
        # After `groups`:
        self.undecided: set[int] = set()  # the groups that several names would fit
        self.joined: dict[int, str] = {}  # the kind of each group that a person has joined
        self.unmet: list[str] = []  # the spellings of joins that no mention has

    def add(self, document: Document) -> list[int]:
        """A number for each entity, under which `groups` will have its group."""
        entities = document.entities or ()
        forms = [
            _form(document.text, entity, kind)
            for entity, kind in zip(entities, kinds(document), strict=True)
        ]
        if entities and (terms := defined_terms(document)):
            defined = {term.lower(): forms[i] for term, (i, _) in terms.items()}
            forms = [
                defined.get(as_term(entity), form)
                for entity, form in zip(entities, forms, strict=True)
            ]
        links = _link(dict.fromkeys(forms), nearby=True)
        units = [_Unit(links.get(form) or form) for form in forms]
        if self._joiner:
            units = list(self._spelt(document, forms, units))
        return [self._units.setdefault(unit, len(self._units)) for unit in units]

    def groups(self) -> list[int]:
        """The group for each number that `add` gave, counted from 0 by first appearance."""
        units = list(self._units)
        links = _link(dict.fromkeys(unit.form for unit in units), nearby=False)
        fullest = [links.get(unit.form, unit.form) for unit in units]
        groups = _numbered(own or (_bare(units[i].form),) for i, own in enumerate(fullest))
        spelt = {
            i: {one: size >= _size(fullest[i] or unit.form) for one, size in unit.spellings}
            for i, unit in enumerate(units)
            if unit.spellings
        }
        leading = self._joiner.apply(groups, spelt) if self._joiner else set()
        groups = _numbered(groups)
        self.joined = {groups[i]: units[i].form[0] for i in sorted(leading)}
        self.undecided = {groups[i] for i, own in enumerate(fullest) if not own} - {*self.joined}
        self.unmet = self._joiner.unmet(one for own in spelt.values() for one in own)
        return groups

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


def _form(text: str, entity: Entity, kind: str) -> Form:
    written = text[entity.start : entity.end]
    if kind == PERSON:
        title, gender = title_before(text, entity.start)
        person = parse_person(f"{title} {written}" if title and "," not in written else written)
        return kind, person._replace(gender=gender) if gender and not person.gender else person
    if grouping_of(kind) == "values":
        return kind, plain_value(written, kind)
    return kind, parse_thing(written, kind == ORGANISATION)


def _bare(form: Form) -> Form:
    """Undecided mentions that differ only in case stay together."""
    kind, name = form
    return form if kind == PERSON else (kind, name.words)


def _link(forms: Collection[Form], nearby: bool) -> dict[Form, Form | None]:
    """The fullest form of each that has rivals, or None if several fit. Values have none."""
    by_kind = defaultdict(list)
    for kind, name in forms:
        if grouping_of(kind) != "values":
            by_kind[kind].append(name)
    return {
        (kind, name): None if fullest is None else (kind, fullest)
        for kind, names in by_kind.items()
        if len(names) > 1
        for name, fullest in _link_kind(kind, names, nearby).items()
    }


def _link_kind(kind: str, names: Sequence[Any], nearby: bool) -> dict[Any, Any]:
    if kind == PERSON:
        return link_people(names, nearby)
    return link_things(names, nearby, kind == ORGANISATION)
