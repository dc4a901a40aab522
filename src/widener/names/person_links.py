"""Which names of people stand for one person.

The fullest names come first. Each later one joins the person whom it fits, if there is just one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from widener.names.first_names import FULL_FORMS, is_first_name, likely_gender
from widener.names.people import TITLES, Person

_RANKS = {"admiral", "general", "colonel", "major", "captain", "lieutenant", "squire"}
_WIFE_OR_DAUGHTER = {"mrs", "miss", "lady"}
# One person has one of these: Miss Elliot is not Mrs Elliot, nor Captain Wentworth Mr Wentworth.
_EXCLUSIVE = {"mr", "sir", "lord", "master"} | _WIFE_OR_DAUGHTER | _RANKS
_OFFICES = {title for title, gender in TITLES.items() if not gender} - {"mx", "cousin", "nurse"}
_ROYAL = {"king", "queen", "prince", "princess", "pope"}
_BEFORE_SURNAMES = {"mr", "mrs", "ms", "mx", "judge", "justice", "president", "senator", "sen"}
_BEFORE_SURNAMES |= {"governor", "gov", "mayor", "minister", "chancellor", "general", "colonel"}
_BEFORE_FIRST_NAMES = {"sir", "dame", "master", "aunt", "auntie", "uncle", "cousin"} | _ROYAL
_BEFORE_EITHER = {"miss", "lady", "lord", "father", "mother", "brother", "sister"}
_HEIRS = ("", "jr", "sr")
_HABIT = 3  # mentions that show how a text calls someone
_MAX_NAMESAKES = 200  # that one name is compared with, which keeps the time linear

Key = tuple[str, ...]


def link_people(names: Mapping[Person, int], nearby: bool) -> dict[Person, Person | None]:
    """For each name, all that is known of its bearer, or None if that cannot be decided.

    `nearby` says that the names are of one document, where looser likenesses count, and so does
    how often each is used.
    """
    people = _People(names, nearby)
    undecided = [name for name in sorted(names, key=_fullness) if not people.place(name)]
    for name in undecided:  # Mr Brenmark, once placed, may leave only one for Mrs Brenmark
        people.place(name)
    return {name: people.known[people.of[name]] if name in people.of else None for name in names}


def could_be(name: Person, person: Person) -> bool:
    """Whether a name, however short, may be this person's."""
    first = person.given[0] if person.given else ""
    if name.surname == person.surname:
        own = name.given[0] if name.given else ""
        is_theirs = first.startswith(own) or first in FULL_FORMS.get(own, ())
        return is_theirs and _fits(name, person, by_first_name=False)
    if name.given or name.titles & _BEFORE_SURNAMES:
        return False
    is_theirs = first in (name.surname, *FULL_FORMS.get(name.surname, ()))
    return is_theirs and _fits(name, person, by_first_name=True)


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
        not name.age,
        not name.particles,
        (name.given, name.surname, sorted(name.titles), *name[3:]),
    )


class _People:
    def __init__(self, names: Mapping[Person, int], nearby: bool) -> None:
        self.known: list[Person] = []
        self.of: dict[Person, int] = {}
        self._nearby = nearby
        self._filed: defaultdict[Key, list[int]] = defaultdict(list)
        self._titled: defaultdict[str, list[Person]] = defaultdict(list)
        self._n_uses: Counter[tuple[str, frozenset[str]]] = Counter()  # of lone words, by title
        for name, n in names.items():
            if not name.given and (name.gender or name.titles or name.age):
                self._titled[name.surname].append(name)
            if nearby and not name.given:
                self._n_uses[name.surname, name.titles] += n

    def place(self, name: Person) -> bool:
        fitting = self._fitting(name)
        if len(fitting) > 1 or (not name.given and self._in_doubt(name, fitting)):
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
            surname_only = name.titles & _BEFORE_SURNAMES
            yield [("last", surname), *([] if surname_only else [("first", surname)])], name
            if not surname_only:
                yield [("first", full) for full in FULL_FORMS.get(surname, ())], name
            return
        yield [("whole", *given, surname)], name
        yield [("ends", one, surname) for one in (given[0], *FULL_FORMS.get(given[0], ()))], name
        if self._nearby and len(surname) == 1:  # Odo V. or Varnick O.
            keys: list[Key] = [("initialled", given[0], surname), ("ends", surname, given[0])]
            yield keys, name._replace(given=())
        elif self._nearby and len(given) == 1 and not name.gender:  # García Márquez or Mary Jane
            yield [("part", given[0], surname)], name._replace(given=(), gender=name.likely_gender)

    def _in_doubt(self, name: Person, fitting: list[int]) -> bool:
        """Whether a lone word had better not join the one person whom it fits."""
        if not fitting:
            return False
        person = self.known[fitting[0]]
        if not self._nearby:
            return bool(person.given) and not self._travels(name, person)
        if name.surname != person.surname:
            return False
        if not name.titles:  # where she is Mrs Morel, Morel is her husband
            is_hers = not person.given and likely_gender(name.surname) == "f"
            forms = self._titled.get(name.surname, ())[:_MAX_NAMESAKES]
            return not is_hers and any(x.titles & person.titles & _WIFE_OR_DAUGHTER for x in forms)
        if "miss" not in name.titles or not person.given:
            return False
        # A story's Miss Pinkerton is the elder sister of its Miss Jemima.
        words = name.surname, person.given[0]
        return all(self._n_uses[word, name.titles] >= _HABIT for word in words)

    def _travels(self, name: Person, person: Person) -> bool:
        """Whether it names someone of another document. Its Laura is seldom this one's."""
        word = name.surname
        if name.titles & person.titles & {"sir", "dame", *_ROYAL}:  # Sir Walter
            return True
        if word != person.surname or name.titles - _BEFORE_FIRST_NAMES - _BEFORE_EITHER:
            return word == person.surname
        return len(word) > 2 and not is_first_name(word) and ("first", word) not in self._filed

    def _contested(self, name: Person, i: int) -> bool:
        """Whether this person is the only one for a rival too: for both a Mr and a Mrs, say."""
        if name.given or name.titles & self.known[i].titles:
            return False
        return any(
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
    if not (person.given or name.generation or name.titles) and person.generation not in _HEIRS:
        return False  # Charles is not Charles II
    particles = sorted((name.particles, person.particles), key=len)
    if not particles[1].endswith(particles[0]) or (name.age and person.age not in ("", name.age)):
        return False
    if name.given and len(name.given[0]) > 1:
        if name.has_husbands_name != person.has_husbands_name:
            return False
        genders = {name.gender, person.gender}
    else:
        if name.titles and not _titles_fit(name.titles, person, by_first_name):
            return False
        genders = {name.gender, person.gender if by_first_name else person.likely_gender}
    middles = zip(name.given[1:], person.given[1:], strict=False)
    return not {"m", "f"} <= genders and all(a == b or a == b[:1] or b == a[:1] for a, b in middles)


def _titles_fit(titles: frozenset[str], person: Person, by_first_name: bool) -> bool:
    """Whether a short name's titles may be this person's, and not those of a relative."""
    theirs = person.titles
    if titles & _EXCLUSIVE and theirs & _EXCLUSIVE:
        return bool(titles & theirs & _EXCLUSIVE)
    if titles & theirs:
        return True
    if person.given and (titles & _ROYAL or ("sir" in titles and not by_first_name)):
        return False  # Queen Elizabeth is not Elizabeth Bennet, nor Sir Thomas Dylan Thomas
    is_woman = person.given_gender == "f"
    if titles & _WIFE_OR_DAUGHTER:  # Mrs Grant is the wife of Dr Grant
        return is_woman or not theirs & _OFFICES
    return not (titles & _OFFICES and theirs & _WIFE_OR_DAUGHTER) and not (
        titles & _RANKS and is_woman
    )


def _merged(person: Person, name: Person) -> Person:
    return person._replace(
        given=person.given + name.given[len(person.given) :],
        titles=person.titles | name.titles,
        gender=person.gender or name.gender,
        particles=max(person.particles, name.particles, key=len),
        age=person.age or name.age,
        pronouns=person.pronouns or name.pronouns,
    )
