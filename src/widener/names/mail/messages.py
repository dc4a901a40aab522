"""Who wrote to whom, with each message counted once however often it is filed or quoted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple

import regex

from widener.names.mail.headers import Header
from widener.names.records import Message

_PREFIXES = regex.compile(r"(?i)^(?:(?:re|fwd?|aw|wg|sv)\s?:\s*)+")
_COMPARED = 20  # letters of a subject, as a quoted one may be cut where it wrapped
_MAX_COPIES = 50  # of one sender, subject and minute that are compared, which keeps the time linear


class Sent(NamedTuple):
    """A header with its parties as names."""

    document: int
    header: Header
    end: int
    sender: int
    recipients: tuple[int, ...]


def messages(sent: Iterable[Sent], places: Mapping[int, int]) -> tuple[Message, ...]:
    """In order of date. `places` gives the names that are listed their places in the index."""
    found = [
        Message(
            one.document,
            one.header.start,
            one.end,
            one.header.when.day,
            one.header.subject,
            places[one.sender],
            recipients,
        )
        for one in _distinct(sent)
        if one.sender in places
        if (recipients := tuple(places[name] for name in one.recipients if name in places))
    ]
    return tuple(sorted(found, key=lambda m: (m.date or date.max, m.document, -m.start)))


def _distinct(sent: Iterable[Sent]) -> Iterator[Sent]:
    """A message's own header comes before the copies that quote it."""
    seen: defaultdict[object, list[Sent]] = defaultdict(list)
    for one in sorted(sent, key=lambda one: one.header.start > 0):
        (day, minute), is_quoted = one.header.when, one.header.start > 0
        key = one.sender, minute, _PREFIXES.sub("", one.header.subject).lower()[:_COMPARED]
        days = [day]
        if day and is_quoted and date.min < day < date.max:  # in the time zone of who quoted it
            days += [day - timedelta(1), day + timedelta(1)]
        earlier = (other for own in days for other in seen.get((key, own), ())[:_MAX_COPIES])
        if (minute is None and not is_quoted) or not any(_is_copy(one, o) for o in earlier):
            seen[key, day].append(one)
            yield one


def _is_copy(one: Sent, other: Sent) -> bool:
    """A quoted header may spell its recipients otherwise, and leaves out the blind copies."""
    if one.header.start == 0:
        return (one.recipients, one.header.subject) == (other.recipients, other.header.subject)
    is_timed = None not in one.header.when
    return is_timed or not {*one.recipients}.isdisjoint(other.recipients)
