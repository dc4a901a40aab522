"""Whose each e-mail address is: by the name that stands before it, or the name that it spells."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

import regex

from widener.names.first_names import FULL_FORMS
from widener.names.people import Person
from widener.names.person_links import could_be
from widener.names.words import fold

# It starts only where a word does, which keeps the search linear.
ADDRESS = regex.compile(r"(?<![\w.+=-]|\w')\w[\w.+='-]{0,99}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8}")
_AFTER_NAME = regex.compile(
    r"\.?(?: ?\([^()@]{1,40}\))?[\"']{0,2}(?:[ \t]*+\r?\n[> \t]*+| {0,2})[<\[(](?:mailto:)?"
    rf"(?P<address>{ADDRESS.pattern})"
)
# A desk, a list or a machine, which many people may write from.
_ROLE_WORDS = """account accounts admin administrator alert alerts all announce announcement
announcements billing bounce care center centre communications confirm contact customer customers
daemon department dept desk do enquiries events feedback finance group hello help helpdesk hr human
info information inquiries it jobs legal list mail mailer management marketing media member members
news newsletter no noreply not notification notifications office online operations order orders
owner payroll postmaster press reception relations reply request resources sales security service
services staff subscribe support system team the unsubscribe update updates webmaster"""
_ROLES = frozenset(_ROLE_WORDS.split())
_MAX_BEARERS = 4  # of one address. More are a list's, or a service's.


def addresses_in(text: str) -> list[str]:
    return list(dict.fromkeys(map(fold, ADDRESS.findall(text)))) if "@" in text else []


def address_after(text: str, end: int) -> str:
    """The address in brackets after a name, as in `Odo Varnick <ov@quorix.example>`."""
    found = _AFTER_NAME.match(text, end)
    return fold(found["address"]) if found and not is_shared(found["address"]) else ""


def is_shared(address: str) -> bool:
    """Whether it has a word such as "sales", and not as the initial of D. O. Varnick has."""
    words = regex.findall(r"\p{L}+", address.partition("@")[0].lower())
    return any(word in _ROLES and (len(word) > 2 or i == 0) for i, word in enumerate(words))


def spelt_name(address: str) -> Person | None:
    """The name in odo.varnick@ or odo_j_varnick@."""
    user, _, domain = address.replace("'", "").partition("@")
    words = regex.split("[._]" if regex.search("[._]", user) else "-", _handle(user))
    if not 1 < len(words) < 6 or min(len(words[0]), len(words[-1])) < 2 or is_shared(address):
        return None
    is_name = all(word.replace("-", "").isalpha() and word.strip("-") == word for word in words)
    if not is_name or words[0] in domain.split("."):  # quorix.freight@quorix.example
        return None
    return Person(tuple(words[:-1]), words[-1])


def handles(person: Person, nearby: bool) -> Iterator[str]:
    """What may stand before the @ of their address. One word counts only in their document."""
    first, last = person.given[0], person.surname
    middle = "".join(word[0] for word in person.given[1:2])
    for start in (first, first[0], first[0] + middle):
        yield from (f"{start}{gap}{last}" for gap in ("", ".", "_") if start != first or not gap)
    if middle:  # as a directory writes Odo J Varnick when it drops the first name
        yield f"{middle}..{last}"
    if nearby:
        yield from (first, last, last + first[0], *(last + gap + first for gap in ("", ".", "_")))


def spelling_each(
    addresses: Iterable[str], people: Iterable[Person], nearby: bool
) -> dict[str, set[Person]]:
    """For each address that has any, the people of whom it may be a handle."""
    bearers = defaultdict(set)
    for person in people:
        for handle in handles(person, nearby) if person.given and len(person.given[0]) > 1 else ():
            bearers[handle].add(person)
    users = ((one, _handle(one.partition("@")[0])) for one in addresses if not is_shared(one))
    return {address: bearers[user] for address, user in users if user in bearers}


def _handle(user: str) -> str:
    return user.partition("+")[0].rstrip("0123456789")


class AddressBook:
    """Ties addresses to units, which are mentions that are grouped as one."""

    def __init__(self) -> None:
        self.named: defaultdict[str, set[int]] = defaultdict(set)  # it stood after their name
        self.spelt: defaultdict[str, set[int]] = defaultdict(set)  # it spells their name
        self.seen: set[str] = set()
        self.owners: dict[str, int] = {}  # after `settle`: a unit, for each address that has one

    def settle(
        self, groups: list[int], people: Mapping[int, Person], near: Mapping[int, Collection[str]]
    ) -> set[int]:
        """Merge the groups that addresses show to be one person, and return the units now decided.

        `people` has all that is known of each unit's bearer, and `near` the addresses in the
        document of each unit that is a lone word.
        """
        self._merge(groups, people)
        full = {unit: person for unit, person in people.items() if person.given}
        for address in self.seen:
            named, spelt = (
                {groups[unit]: unit for unit in sorted(ties.get(address, ())) if unit in full}
                for ties in (self.named, self.spelt)
            )
            if len(own := named or spelt) == 1:
                (self.owners[address],) = own.values()
        self._by_handles(groups, full)
        return {unit for unit in near if self._place(unit, groups, people, near[unit])}

    def _merge(self, groups: list[int], people: Mapping[int, Person]) -> None:
        merged: dict[int, int] = {}

        def root(group: int) -> int:
            while group in merged:
                merged[group] = merged.get(merged[group], merged[group])
                group = merged[group]
            return group

        for address, named in self.named.items():
            tied = named | self.spelt.get(address, set()) if spelt_name(address) else named
            own = {groups[unit]: people[unit] for unit in tied if people[unit].given}
            if len(own) <= _MAX_BEARERS and all(
                _alike(a, b) for a, b in combinations(own.values(), 2)
            ):
                for a, b in combinations(own, 2):
                    if root(a) != root(b):
                        merged[root(b)] = root(a)
        if merged:
            groups[:] = map(root, groups)

    def _by_handles(self, groups: Sequence[int], full: Mapping[int, Person]) -> None:
        """ovarnick@ is Odo Varnick's if he has another address there, and odovarnick@ anywhere."""
        units = {person: unit for unit, person in full.items()}
        domains = {(groups[unit], one.partition("@")[2]) for one, unit in self.owners.items()}
        free = (one for one in self.seen if one not in self.named and one not in self.spelt)
        for address, bearers in spelling_each(free, units, False).items() if self.seen else ():
            fitting = {
                groups[units[person]]: person for person in sorted(bearers, key=units.__getitem__)
            }
            if len(fitting) == 1:
                ((group, person),) = fitting.items()
                is_whole = address.startswith(person.given[0] + person.surname)
                host = address.partition("@")[2].split(".")
                if is_whole or any(
                    (group, ".".join(host[i:])) in domains for i in range(len(host))
                ):
                    self.owners[address] = units[person]

    def _place(
        self, unit: int, groups: list[int], people: Mapping[int, Person], near: Collection[str]
    ) -> bool:
        """A lone name is that of the one address's owner whom it fits, or an address's own."""
        owners = {groups[self.owners[one]]: self.owners[one] for one in near if one in self.owners}
        name = people[unit]
        is_handle = len(near) == 1 and min(near).startswith(f"{name.surname}@")  # ovarnick
        fitting = [g for g, owner in owners.items() if is_handle or could_be(name, people[owner])]
        if len(fitting) == 1:
            groups[unit] = fitting[0]
        elif len(near) == 1 and not owners and unit in self.named.get(min(near), ()):
            self.owners[min(near)] = unit
            groups[unit] = len(groups) + unit  # another Odo has another address
        else:
            return False
        return True


def _alike(one: Person, other: Person) -> bool:
    """Whether two names on one address are one person's, and not a couple's or a desk's."""
    a, b = sorted((one.given[0], other.given[0]), key=len)
    if one.generation != other.generation or one.has_husbands_name != other.has_husbands_name:
        return False
    if one.surname != other.surname:  # a new surname, or the two names the other way round
        return a == b or {one.given[0], one.surname} == {other.given[0], other.surname}
    is_short = b.startswith(a) or b in FULL_FORMS.get(a, ())
    is_couple = {one.likely_gender, other.likely_gender} == {"m", "f"}  # Paul and Paula
    return (
        (is_short and not is_couple) or one.given[0] in other.given or other.given[0] in one.given
    )
