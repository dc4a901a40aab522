"""An index in the making: it takes documents, and gives the entries and the messages."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from widener.document import Document
from widener.errors import warn
from widener.labels import EMAIL, PERSON, PHONE, TREE
from widener.names.candidates import candidates, is_anyones
from widener.names.contacts import contacts
from widener.names.entries import Member, entry, members_of, overrule_model
from widener.names.grouping import Grouper, kinds
from widener.names.joins import Join, warn_unmet
from widener.names.mail.addresses import is_shared
from widener.names.mail.headers import Header, Party
from widener.names.mail.messages import Sent, messages
from widener.names.records import Message, Name
from widener.names.values import plain_value


class _Parties(NamedTuple):
    """A header's sender and recipients, each as the units that may stand for it, the best first."""

    document: int
    header: Header
    end: int
    units: list[list[int]]


class Register:
    def __init__(self, joins: Sequence[Join] = ()) -> None:
        self._grouper = Grouper(joins)
        self._added: list[tuple[list[int], list[Member]]] = []
        self._claims: set[tuple[int, int]] = set()  # the units of a value and of its person
        self._headers: list[_Parties] = []

    def add(self, document: Document, headers: Sequence[Header], day: date | None) -> None:
        number, units = len(self._added), self._grouper.add(document)
        self._added.append((units, members_of(document, number, day)))
        entities, own = document.entities or (), kinds(document)
        if EMAIL in own or PHONE in own:
            claims = contacts(document.text, entities, own)
            self._claims.update((units[value], units[person]) for value, person in claims)
        starting = {one.start: i for i, one in enumerate(entities)} if headers else {}

        def standing_for(party: Party) -> list[int]:
            """A person comes before an address, and an address before any other name."""
            name, address = (starting.get(span[0]) if span else None for span in party)
            order = (name, address) if name is not None and own[name] == PERSON else (address, name)
            return [units[i] for i in order if i is not None]

        ends = [*(header.start for header in headers[1:]), len(document.text)]
        for header, end in zip(headers, ends, strict=False):
            # "From: Leeds" and "To: York" are a journey.
            is_mail = header.subject or any(one.address for one in header.parties)
            if header.sender and (is_mail or header.when.minute is not None):
                parties = list(map(standing_for, (header.sender, *header.recipients)))
                self._headers.append(_Parties(number, header, end, parties))

    def entries(
        self, labels: Collection[str] | None
    ) -> tuple[tuple[Name, ...], tuple[Message, ...]]:
        """The names that have those labels, the most mentioned first, and their messages."""
        grouper, grouped = self._grouper, defaultdict(list)
        groups = grouper.groups()
        warn_unmet(grouper.unmet)
        for units, members in self._added:
            for member in members:
                grouped[groups[units[member.entity]]].append(member)
        moved = overrule_model(grouped, grouper.ruled)
        groups = [moved.get(group, group) for group in groups]
        names = {
            group: entry(members, grouper.joined.get(group), grouper.people.get(group))
            for group, members in grouped.items()
        }
        kind = {group: grouper.joined.get(group, own[0].kind) for group, own in grouped.items()}
        settled = {*grouper.joined, *grouper.people}
        undecided = {
            group
            for group, name in names.items()
            if group in grouper.undecided
            or (kind[group] == PERSON and group not in settled and is_anyones(name))
        }
        owners = self._owners(groups, names, kind, undecided)
        listed = sorted(_of_labels(names, labels), key=lambda group: -len(names[group].mentions))
        places = {group: place for place, group in enumerate(listed)}
        for value, owner in sorted(owners.items(), key=lambda one: -len(names[one[0]].mentions)):
            person, text = names[owner], names[value].name
            names[value] = replace(names[value], owner=places.get(owner))
            if kind[value] == EMAIL:
                names[owner] = replace(person, addresses=(*person.addresses, text))
            else:
                names[owner] = replace(person, phones=(*person.phones, text))
        result = [names[group] for group in listed]
        doubted = {places[group] for group in undecided if group in places}
        for i, own in candidates(result, [kind[group] for group in listed], doubted).items():
            result[i] = replace(result[i], ambiguous=True, candidates=own)
        return tuple(result), messages(self._sent(groups, owners, undecided), places)

    def _owners(
        self,
        groups: Sequence[int],
        names: Mapping[int, Name],
        kind: Mapping[int, str],
        undecided: Collection[int],
    ) -> dict[int, int]:
        """The person of each value that has one. A switchboard, which several claim, has none."""
        claimed = defaultdict(set)
        for value, person in self._claims:
            if groups[person] not in undecided:
                claimed[groups[value]].add(groups[person])
        owners = {value: min(own) for value, own in claimed.items() if len(own) == 1}
        for group in (group for group in names if kind[group] == EMAIL):
            address = plain_value(names[group].name, EMAIL)
            if address in self._grouper.owners:
                owners[group] = self._grouper.owners[address]
            elif is_shared(address) or address in self._grouper.disputed:
                owners.pop(group, None)
        return {
            value: owner
            for value, owner in owners.items()
            if kind.get(value) in (EMAIL, PHONE) and kind.get(owner) == PERSON
        }

    def _sent(
        self, groups: Sequence[int], owners: Mapping[int, int], undecided: Collection[int]
    ) -> Iterator[Sent]:
        def name_of(units: list[int]) -> int | None:
            own = [owners.get(groups[unit], groups[unit]) for unit in units]
            return min(own, key=undecided.__contains__, default=None)

        for document, header, end, parties in self._headers:
            sender, *others = map(name_of, parties)
            recipients = tuple(dict.fromkeys(one for one in others if one is not None))
            if sender is not None and recipients:
                yield Sent(document, header, end, sender, recipients)


def _of_labels(names: Mapping[int, Name], labels: Collection[str] | None) -> list[int]:
    present = {name.label for name in names.values()}
    if absent := {*(labels or ())} - {kind for label in present for kind in TREE.lineage(label)}:
        warn(
            f"nothing has the label {', '.join(sorted(absent))}; "
            f"the input has {', '.join(sorted(present)) or 'none'}."
        )
    return [
        group for group, one in names.items() if labels is None or TREE.among(one.label, labels)
    ]
