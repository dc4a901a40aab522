"""The names that a person has joined or parted. `resolve` obeys them."""

from collections.abc import Sequence

from widener.case.store import Case
from widener.errors import UsageError
from widener.labels import PERSON
from widener.names.joins import Join, Spelling, letters
from widener.names.people import parse_person

_SPELT = (
    "SELECT iif(spelling = '', marks.text, spelling), title, label, person, "
    "coalesce(document, json_extract(extra, '$.id')) FROM marks JOIN passages ON id = passage"
)


def decided(case: Case) -> list[Join]:
    """Those that were made in the case itself, in order."""
    return list(map(Join.from_dict, case.get("joins", ())))


def store(case: Case, joins: Sequence[Join]) -> None:
    """In place of those that were decided before."""
    case.set("joins", [one.to_dict() for one in joins])


def store_listed(case: Case, joins: Sequence[Join]) -> None:
    """A file's, in place of those of the file that was given before."""
    case.set("listed joins", [one.to_dict() for one in joins])


def standing(case: Case) -> list[Join]:
    """All that hold. A later one overrules an earlier one."""
    return [*map(Join.from_dict, case.get("listed joins", ())), *decided(case)]


def joining(case: Case, names: Sequence[int]) -> list[Join]:
    """What makes one name of these, which are numbers that marks have."""
    own = [_spellings(case, "name = ?", name) for name in dict.fromkeys(names) if name >= 0]
    fullest = [_anywhere(_fullest(spellings)) for spellings in own if spellings]
    if len(set(fullest)) < len(fullest):  # namesakes that were parted
        fullest = [_fullest(own[0]), *(one for spellings in own[1:] for one in spellings)]
    return [Join(tuple(fullest))]


def parting(
    case: Case, name: int, places: Sequence[tuple[int, int, int]], only_there: bool = False
) -> list[Join]:
    """What gives the spellings at these places a name of their own, everywhere or `only_there`."""
    here = "name = ? AND passage = ? AND start < ? AND end > ?"
    chosen = [
        one for id, start, end in places for one in _spellings(case, here, name, id, end, start)
    ]

    def identity(one: Spelling) -> object:
        return letters(one.text), only_there and one.document

    leaving = {identity(one): one if only_there else _anywhere(one) for one in chosen}
    staying = [one for one in _spellings(case, "name = ?", name) if identity(one) not in leaving]
    if not (leaving and staying):
        raise UsageError("To part a name, choose some of its spellings, and leave some.")
    apart = Join((_anywhere(_fullest(staying)), *leaving.values()), apart=True)
    return [apart, Join(tuple(leaving.values()))] if len(leaving) > 1 else [apart]


def _spellings(case: Case, where: str, *values: object) -> list[Spelling]:
    def shown(text: str, title: str, person: bool) -> str:
        return f"{title} {text}" if title and person and not parse_person(text).given else text

    rows = case.run(f"{_SPELT} WHERE {where} GROUP BY 1, 2, 3, 4, 5 ORDER BY min(rank)", *values)
    return [
        Spelling(shown(text, title, person), PERSON if person else label, str(document))
        for text, title, label, person, document in rows
    ]


def _fullest(spellings: Sequence[Spelling]) -> Spelling:
    def merit(one: Spelling) -> tuple[bool, int]:
        return one.label == PERSON and bool(parse_person(one.text).given), len(one.text)

    return max(spellings, key=merit)


def _anywhere(one: Spelling) -> Spelling:
    return Spelling(one.text, one.label)
