"""Whom an undecided name may stand for."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from widener.labels import ORGANISATION, PERSON
from widener.names.first_names import FULL_FORMS, is_first_name
from widener.names.people import parse_person
from widener.names.person_links import could_be
from widener.names.records import Name
from widener.names.things import acronyms, parse_thing

_MAX_COMPARED = 200  # the most mentioned, which keeps the time linear


def is_anyones(person: Name) -> bool:
    """Whether it is only a first name or initials in several documents, so perhaps of several."""
    name = parse_person(person.name)
    is_slight = is_first_name(name.surname) or len(name.surname) <= 2
    return is_slight and not (name.given or name.titles) and person.n_documents > 1


def candidates(
    names: Sequence[Name], kinds: Sequence[str], undecided: Collection[int]
) -> dict[int, tuple[int, ...]]:
    """For the place of each undecided name, those of the names that it fits."""
    filed = defaultdict(list)
    wanted = {kinds[i] for i in undecided}
    for i, (name, kind) in enumerate(zip(names, kinds, strict=True)):
        if kind in wanted and i not in undecided:
            for word in set(_filed_under(name.name, kind)):
                filed[kind, word].append(i)
    found = {}
    for i in undecided:
        text, kind = names[i].name, kinds[i]
        word = next(_filed_under(text, kind))
        words = word, *FULL_FORMS.get(word, ())
        alike = {j for one in words for j in islice(filed[kind, one], _MAX_COMPARED)}
        found[i] = tuple(j for j in sorted(alike) if _fits(text, names[j].name, kind))
    return found


def _filed_under(text: str, kind: str) -> Iterator[str]:
    if kind == PERSON:
        person = parse_person(text)
        yield from (person.surname, *person.given[:1])
    else:
        thing = parse_thing(text, kind == ORGANISATION)
        yield from (thing.words[0], *acronyms(thing))


def _fits(short: str, full: str, kind: str) -> bool:
    if kind == PERSON:
        return could_be(parse_person(short), parse_person(full))
    words, thing = (parse_thing(one, kind == ORGANISATION) for one in (short, full))
    return thing.words[: len(words.words)] == words.words or (
        words.capitals and words.words[0] in acronyms(thing)
    )
