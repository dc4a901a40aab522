"""The names that a text's layout shows: in headers, before a speaker's words, and in columns."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex

from widener.document import SURE, Entity, Span, trim
from widener.labels import PERSON, grouping_of, kind_of
from widener.names.first_names import is_first_name
from widener.names.mail.addresses import is_shared, spelling_each, spelt_name
from widener.names.mail.headers import Header, Party, headers
from widener.names.people import is_surname_first, parse_person
from widener.names.speakers import speakers
from widener.names.things import parse_thing
from widener.names.words import fold, spelling
from widener.redaction.finding import columns

FOUND_BY = "layout"

_NAME = regex.compile(
    r"\p{L}[\p{L}\p{M}.'\u2019-]*+(?:,?[\s>]++\p{L}[\p{L}\p{M}.'\u2019-]*+|,\p{L}++){0,4}"
)
_ROW = regex.compile(r"(?m)^[^\t\n]*+\t.*+")
_CELL = regex.compile(r"(?<=^|\t)[^\t]*+")
_INITIAL_LAST = regex.compile(r"\p{Ll} \p{Lu}\.?$")
_LEAST_ROWS = 4  # with the headings, for the cells of a column to outvote one of them


def by_layout(text: str, entities: Sequence[Entity]) -> list[Entity]:
    """What should stand in place of the entities that it overlaps, in order.

    A rule's entities stay as they are, and so does an annotation outside a header.
    """
    names = [
        one
        for one in sorted(entities, key=lambda one: (one.start, -one.end))
        if grouping_of(one.label) in ("people", "things")
        and one.found_by not in ("term", "pattern")
    ]
    guesses = [one for one in names if one.score is not None]
    people = [one for one in names if kind_of(one.label) == PERSON]
    spans = [
        *_correspondents(text, headers(text), people),
        *_speakers(text, guesses),
        *_surnames_first(text, [one for one in people if (one.score or 0) >= SURE]),
    ]
    found = [(*span, PERSON) for span in spans] + list(_cells(text, guesses))
    is_right = {
        (one.start, one.end, kind_of(one.label)) for one in names if (one.score or 1) >= SURE
    }
    result: list[Entity] = []
    reached = 0
    for start, end, label in sorted(found, key=lambda one: (one[0], -one[1])):
        if start >= reached and (start, end, kind_of(label)) not in is_right:
            result.append(Entity(start, end, label, text[start:end], found_by=FOUND_BY))
        reached = max(reached, end)
    return result


def _correspondents(text: str, found: Sequence[Header], people: Sequence[Entity]) -> Iterator[Span]:
    starts = [one.start for one in people]
    for party in (party for header in found for party in header.parties):
        if party.name:
            last = bisect_right(starts, party.name[1] - 1) - 1
            if _is_person(text, party, last >= 0 and people[last].end > party.name[0]):
                yield party.name


def _is_person(text: str, party: Party, is_found: bool) -> bool:
    """Whether a display name is one person's, rather than a list's or a firm's."""
    assert party.name
    name = spelling(text[slice(*party.name)].replace(">", " "))
    if not _NAME.fullmatch(name) or parse_thing(name).legal_form:
        return False
    person = parse_person(name)
    is_known = is_first_name((*person.given, person.surname)[0])
    if " " in person.surname or (is_shared(name) and not is_known):
        return False
    if is_found or is_known or is_surname_first(name):
        return True
    address = fold(text[slice(*party.address)]) if party.address else ""
    spelt = spelt_name(address)
    if (
        person.given
        and spelt
        and (spelt.given[0], spelt.surname) == (person.given[0], person.surname)
    ):
        return True
    is_spelt = bool(spelling_each([address], [person], nearby=False))
    return is_spelt or (len(person.given) == 2 and len(person.given[1]) == 1)  # Odo J Varnick


def _speakers(text: str, guesses: Sequence[Entity]) -> list[Span]:
    """With the other places where a model found their names."""
    spans = speakers(text, {one.text for one in guesses})
    names = {text[start:end] for start, end in spans}
    return spans + [(one.start, one.end) for one in guesses if one.text in names]


def _surnames_first(text: str, people: Sequence[Entity]) -> Iterator[Span]:
    """Two names with a comma between are one, if something shows that they are no list."""
    pairs = [(a, b) for a, b in pairwise(people) if text[a.end : b.start] == ", "]
    parsed = (parse_person(one.text) for one in people if pairs)
    known = {(one.given[0], one.surname) for one in parsed if one.given}
    for a, b in pairs:
        if is_surname_first(both := text[a.start : b.end]):
            person = parse_person(both)
            is_known = bool(person.given) and (person.given[0], person.surname) in known
            is_initialled = _INITIAL_LAST.search(both) and not is_first_name(a.text)
            if is_known or person.generation or is_initialled:
                yield a.start, b.end


def _cells(text: str, guesses: Sequence[Entity]) -> Iterator[tuple[int, int, str]]:
    """A name that fills a cell is what its column's heading says, or what most others are."""
    whole = {(one.start, one.end): one.label for one in reversed(guesses)}
    for table in _tables(text) if guesses and "\t" in text else ():
        # Where the first row has names too, it is a form, whose lines each hold another thing.
        is_form = any(cell in whole for cell in table[0])
        for heading, *cells in zip(*table, strict=True):
            found = {cell: whole[cell] for cell in cells if cell in whole}
            label = columns.by_heading(text[slice(*heading)])
            if not (label or is_form) and len(table) >= _LEAST_ROWS:
                label = columns.by_cells(Counter(found.values()), len(cells) * 4 // 3)
            if label and grouping_of(label) in ("people", "things"):
                yield from ((start, end, label) for start, end in found)


def _tables(text: str) -> Iterator[list[list[Span]]]:
    """Neighbouring lines that have as many tabs."""
    rows, end, block = [], 0, 0
    for line in _ROW.finditer(text):
        block += bool(text[end : line.start()].strip())
        at, end = line.span()
        cells = [trim(text, at + one.start(), at + one.end()) for one in _CELL.finditer(line[0])]
        rows.append(((block, len(cells)), cells))
    for _, own in groupby(rows, lambda row: row[0]):
        yield [cells for _, cells in own]
