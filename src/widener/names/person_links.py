"""Which names of people stand for one person.

The fullest names come first. Each later one joins the person whom it fits, if there is just one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice

from widener.names.first_names import FULL_FORMS, GENDERS
from widener.names.people import Person

_EXCLUSIVE = {"mr", "sir", "lord", "master", "mrs", "miss", "lady"}  # Miss Elliot is not Mrs Elliot
_BEFORE_SURNAMES = {"mr", "mrs", "ms", "mx", "judge", "justice"}
_MAX_NAMESAKES = 200  # that one name is compared with, which keeps the time linear

Key = tuple[str, ...]


def link_people(names: Collection[Person], nearby: bool) -> dict[Person, Person | None]:
    """For each name, all that is known of its bearer, or None if several people fit.

    `nearby` says that the names are of one document, where looser likenesses count.
    """
    people = _People(names, nearby)
    undecided = [name for name in sorted(names, key=_fullness) if not people.place(name)]
    for name in undecided:  # Mr Brenmark, once placed, may leave only one for Mrs Brenmark
        people.place(name)
    return {name: people.known[people.of[name]] if name in people.of else None for name in names}


def _fullness(name: Person) -> tuple[object, ...]:
    first = name.given[0] if name.given else ""
    return (
        len(name.surname) == 1,
        -min(len(first), 2),
        first in FULL_FORMS,
        -len(name.given),
        -sum(map(len, name.given)),
        not name.generation,
        not name.titles & _EXCLUSIVE,
        not name.gender,
        not name.titles,
        (name.given, name.surname, name.gender, name.generation, sorted(name.titles)),
    )


class _People:
    def __init__(self, names: Collection[Person], nearby: bool) -> None:
        self.known: list[Person] = []
        self.of: dict[Person, int] = {}
        self._nearby = nearby
        self._filed: defaultdict[Key, list[int]] = defaultdict(list)
        self._titled: defaultdict[str, list[Person]] = defaultdict(list)
        for name in names:
            if name.gender and not name.given:
                self._titled[name.surname].append(name)

    def place(self, name: Person) -> bool:
        fitting = self._fitting(name)
        if len(fitting) > 1:
            return False
        if fitting and not self._contested(name, fitting[0]):
            self.of[name] = i = fitting[0]
            self.known[i] = _merged(self.known[i], name)
            return True
        self.of[name] = len(self.known)
        for key in _filed_under(name):
            self._filed[key].append(len(self.known))
        self.known.append(name)
        return True

    def _fitting(self, name: Person) -> list[int]:
        for keys, reading in self._searches(name):
            found = {
                i
                for key in keys
                for i in islice(self._filed.get(key, ()), _MAX_NAMESAKES)
                if _fits(reading, self.known[i], by_first_name=key[0] == "first")
            }
            if found:
                return list(found)
        return []

    def _searches(self, name: Person) -> Iterator[tuple[list[Key], Person]]:
        """Where to look, and for what. The first search that finds anyone decides."""
        given, surname = name.given, name.surname
        if not given:
            # Another document's George is seldom this one's George Bush.
            surname_only = name.titles & _BEFORE_SURNAMES or (
                surname in GENDERS and not self._nearby
            )
            yield [("last", surname), *([] if surname_only else [("first", surname)])], name
            if self._nearby and not surname_only:
                yield [("first", full) for full in FULL_FORMS.get(surname, ())], name
            return
        yield [("whole", *given, surname)], name
        yield [("ends", one, surname) for one in (given[0], *FULL_FORMS.get(given[0], ()))], name
        if self._nearby and len(surname) == 1:  # Odo V. or Varnick O.
            keys: list[Key] = [("initialled", given[0], surname), ("ends", surname, given[0])]
            yield keys, name._replace(given=())
        elif self._nearby and len(given) == 1 and not name.gender:  # García Márquez or Mary Jane
            yield [("part", given[0], surname)], name._replace(given=())

    def _contested(self, name: Person, i: int) -> bool:
        """Whether this person is the only one for a rival too: for both a Mr and a Mrs, say."""
        return not name.given and any(
            not _fits(rival, name, by_first_name=False)
            and [j for j in self._fitting(rival) if self.known[j].given] == [i]
            for rival in self._titled.get(name.surname, ())[:_MAX_NAMESAKES]
        )


def _filed_under(name: Person) -> Iterator[Key]:
    given, surname = name.given, name.surname
    yield "last", surname
    if given:
        yield "whole", *given, surname
        yield from {("ends", given[0], surname), ("ends", given[0][:1], surname)}
        if not name.has_husbands_name:
            yield "first", given[0]
            yield "initialled", given[0], surname[:1]
    if len(given) > 1:
        yield "part", given[0], given[1]
        yield "part", given[-1], surname


def _fits(name: Person, person: Person, by_first_name: bool) -> bool:
    if name.generation != person.generation and (name.given or name.generation):
        return False
    if name.given and len(name.given[0]) > 1:
        if name.has_husbands_name != person.has_husbands_name:
            return False
        genders = {name.gender, person.gender}
    else:
        own, theirs = name.titles & _EXCLUSIVE, person.titles & _EXCLUSIVE
        if own and theirs and not own & theirs:
            return False
        genders = {name.gender, person.gender if by_first_name else person.likely_gender}
    middles = zip(name.given[1:], person.given[1:], strict=False)
    return not {"m", "f"} <= genders and all(a == b or a == b[:1] or b == a[:1] for a, b in middles)


def _merged(person: Person, name: Person) -> Person:
    return person._replace(
        given=person.given + name.given[len(person.given) :],
        titles=person.titles | name.titles,
        gender=person.gender or name.gender,
    )
