"""Mentions grouped into names: first inside each document, and then across them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from widener.document import Document, Entity
from widener.labels import ORGANISATION, PERSON, grouping_of, kind_of
from widener.names.definitions import Terms, as_term, definitions
from widener.names.people import parse_person, title_before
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


class Grouper:
    """Takes documents one at a time, and keeps none of their text."""

    def __init__(self) -> None:
        self._numbers: dict[Form, int] = {}  # of the names as each document leaves them
        self.undecided: set[int] = set()  # after `groups`, those that several names would fit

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
        numbers = self._numbers
        return [numbers.setdefault(links.get(form) or form, len(numbers)) for form in forms]

    def groups(self) -> list[int]:
        """The group for each number that `add` gave, counted from 0 by first appearance."""
        links = _link(self._numbers, nearby=False)
        numbers: dict[Form, int] = {}
        undecided: dict[Form, int] = {}
        groups = []
        for form in self._numbers:
            fullest = links.get(form, form)
            own, key = (numbers, fullest) if fullest else (undecided, _bare(form))
            groups.append(own.setdefault(key, len(numbers) + len(undecided)))
        self.undecided = set(undecided.values())
        return groups


def group(documents: Iterable[Document]) -> list[list[int]]:
    """For each document, each entity's group."""
    grouper = Grouper()
    added = list(map(grouper.add, documents))
    groups = grouper.groups()
    return [[groups[number] for number in numbers] for numbers in added]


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
