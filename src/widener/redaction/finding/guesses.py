"""What is made of a model's answer, and of the codes that nothing accounts for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import regex

from widener.document import SURE, Entity
from widener.documents.passages import Passage
from widener.labels import ORGANISATION, PERSON, exposed, grouping_of, kind_of
from widener.redaction.finding.foreign import Part
from widener.redaction.finding.ordinary import FILLERS, SMALL_WORDS
from widener.redaction.masks import Mask, cover
from widener.rules.codes import unexplained_codes

_WORD = regex.compile(r"\p{Lu}\.|\w+")
_INDIRECT = 3  # times the threshold; chosen on dev
_HINTING, _PUBLIC = exposed("indirect"), exposed("public")
CODE = "ID"
_FIGURES = regex.compile(r"[\d\p{Lu}]")
_IDLE = FILLERS | SMALL_WORDS
# The "staff" of "staff no. 48213" is no job.
_NAMES_A_CODE = regex.compile(r"(?i) (?:no\.?|number|id)[:\s#]{1,3}[\p{L}\-]{0,4}\d")
_RESTS = {
    CODE: regex.compile(r"(?:[/\-][\p{Lu}\d]{1,20}\b){1,9}"),  # the /1 of DAL/1
    "SECRET": regex.compile(r"(?:[\-+!#$%*@^~_]{1,9}\w{0,99}){1,20}"),
}


def codes(text: str, finds: Sequence[Mask]) -> Iterator[Mask]:
    """Those that no sure find accounts for, as a law does for its number."""
    spans = list(unexplained_codes(text))
    covered = cover((one for one in finds if spans and not one.doubt), len(text))
    for start, end in spans:
        rest = "".join(text[at] for at in range(start, end) if not covered[at])
        if _FIGURES.search(rest):  # rather than a word that was typed on to a value
            yield Mask(start, end, CODE, text[start:end], None, "pattern", "an unexplained code")


def likely(entities: Sequence[Entity], threshold: float) -> Iterator[Entity]:
    """Without faint guesses that a plain word, or a public name, identifies indirectly."""
    public = {(e.start, e.end) for e in entities if e.label in _PUBLIC and (e.score or 0) >= SURE}
    for entity in entities:
        is_name = grouping_of(entity.label) == "things" and (entity.start, entity.end) not in public
        is_faint = entity.score is not None and entity.score < min(_INDIRECT * threshold, SURE)
        if is_name or not is_faint or entity.label not in _HINTING:
            yield entity


def trimmed(entities: Iterable[Entity], text: str) -> Iterator[Entity]:
    """Without greetings, small words and punctuation at the ends of the model's weaker finds.

    A code or a secret that it found in part is made whole.
    """
    return (_whole(one, text) for entity in entities if (one := _trimmed(entity, text)))


def _whole(entity: Entity, text: str) -> Entity:
    rest = _RESTS[entity.label].match(text, entity.end) if entity.label in _RESTS else None
    return replace(entity, end=rest.end(), text=text[entity.start : rest.end()]) if rest else entity


def _trimmed(entity: Entity, text: str) -> Entity | None:
    if entity.score is None:
        return entity
    if grouping_of(entity.label) == "details" and _NAMES_A_CODE.match(text, entity.end):
        return None
    if entity.score >= SURE:
        return None if entity.text.lower() in FILLERS else entity
    words = _WORD.finditer(text, entity.start, entity.end)
    if not (proper := [word for word in words if word[0].lower() not in _IDLE]):
        return None
    start, end = proper[0].start(), proper[-1].end()
    return replace(entity, start=start, end=end, text=text[start:end])


def of_both(
    english: Sequence[Entity], multilingual: Sequence[Entity], foreign: Sequence[Part], size: int
) -> tuple[list[Entity], list[Entity]]:
    """What to believe of each model, in a text of this `size` that has `foreign` parts.

    There the English model still knows an age or an account, but a name that it is unsure of is
    mostly an ordinary word. Elsewhere it also knows best what is a law or a country.
    """
    is_foreign = cover(foreign, size)

    def is_believed(one: Entity) -> bool:
        is_detail = grouping_of(one.label) == "details" or any(map(str.isdigit, one.text))
        return _is_sure(one) or is_detail or not is_foreign[one.start]

    def knows_best(one: Entity) -> bool:
        is_name = grouping_of(one.label) in ("people", "things")
        return _is_sure(one) and not (is_name and is_foreign[one.start])

    taken = cover((one for one in english if knows_best(one)), size)
    return list(filter(is_believed, english)), [
        one
        for one in multilingual
        if kind_of(one.label) == PERSON or not all(taken[one.start : one.end])
    ]


def _is_sure(entity: Entity) -> bool:
    return entity.score is None or entity.score >= SURE


def in_cell(cell: Passage, answer: Iterable[Entity], shift: int) -> Iterator[Entity]:
    """Only a sure name counts in a short cell, or every status and category would be masked."""
    reached = 0  # by those, with which their other likely labels go
    for entity in answer:
        start, end = max(entity.start - shift, 0), entity.end - shift
        kind, text = kind_of(entity.label), cell.text[start:end]
        # A column may be named after someone, but "id" or "qty" is no one.
        named = (
            kind in (PERSON, ORGANISATION) if " " in text else kind == PERSON and text[:1].isupper()
        )
        if cell.role in ("heading", "name") and not named:
            continue
        is_name = grouping_of(entity.label) in ("people", "things")
        if not is_name or _is_sure(entity):
            reached = max(reached, end)
        if 0 < end <= reached:
            yield replace(entity, start=start, end=end, text=text)
