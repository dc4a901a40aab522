"""What the words between a text's people say of who is who."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import regex

from widener.document import Entity
from widener.names.first_names import likely_gender
from widener.names.people import Person

_NEXT = regex.compile(
    r"(?i)\b(?:(?P<m>he|his|himself)|(?P<f>she|her|herself)|(?P<other>him|wife|husband|mother"
    r"|father|sister|brother|son|daughter))\b|(?P<other>[.!?\"\u201c\u201d]\s++[^HhSs]|\n\n)"
)
# A sentence's end, speech, or words that say that two names are one person's.
_NO_CONTRAST = regex.compile(
    r"[.!?:;\"\u201c\u201d()\t]|\n\s*\n|^\W*+(?:or|is|was|now)?\W*+$"
    r"|\b(?:call|called|known|became|become|named|aka)\b"
)
_TITLE_LAST = regex.compile(r"(?r)\b(?:Mrs?|Ms|Dr|Miss|Lady|Lord)\.?\s*$")
_REACH = 200  # characters
_LEAST, _LEAD = 2, 3  # pronouns of one gender, and how many times those of the other


def by_pronouns(text: str, people: Sequence[tuple[Entity, Person]]) -> dict[Person, Person]:
    """Those names that a Mr or Mrs in this text could be taken for, each with its `pronouns`.

    Those are the he or she that follow it, and count where no list has the first name.
    """
    titled = {name.surname for _, name in people if name.gender}
    votes: dict[str, Counter[str]] = {
        name.given[0]: Counter()
        for _, name in people
        if name.surname in titled and name.given and not likely_gender(name.given[0])
    }
    if not votes:
        return {}
    for this, after in pairwise([*people, None]):
        assert this
        entity, name = this
        if not name.gender and (first := (*name.given, name.surname)[0]) in votes:
            end = min(entity.end + _REACH, after[0].start if after else len(text))
            if found := _NEXT.search(text, entity.end, end):
                votes[first][found.lastgroup or ""] += 1
    genders: defaultdict[str, str] = defaultdict(str)
    for first, own in votes.items():
        for gender, other in ("mf", "fm"):
            if own[gender] >= max(_LEAST, _LEAD * own[other]):
                genders[first] = gender
    return {
        name: name._replace(pronouns=genders[name.given[0]])
        for _, name in people
        if name.given and genders[name.given[0]]
    }


def relatives(
    text: str, people: Sequence[tuple[Entity, Person]], bearers: Mapping[Person, Person]
) -> set[Person]:
    """The titled surnames that were taken for someone whom one sentence sets beside them.

    In "May looked at Mrs Welland", Mrs Welland is not May Welland.
    """
    found = set()
    for (first, a), (second, b) in pairwise(people):
        if a.given or b.given or bool(a.titles) == bool(b.titles) or a.surname == b.surname:
            continue
        titled, bearer = a if a.titles else b, bearers.get(a)
        if not bearer or bearer != bearers.get(b) or titled.surname != bearer.surname:
            continue
        gap = text[first.end : second.start]
        if len(gap) < _REACH and not _NO_CONTRAST.search(_TITLE_LAST.sub("", gap)):
            found.add(titled)
    return found
