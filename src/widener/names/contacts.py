"""The phones and e-mail addresses that a text gives as someone's: beside a name, or under one."""

from collections.abc import Iterator, Sequence

import regex

from widener.document import Entity
from widener.labels import EMAIL, PERSON, PHONE

_WORDS = (
    "address at be can cell contacted direct e email ext extension fax home is line m mail mob "
    "mobile my no number office on or p ph phone reached s t tel telephone work f c w and"
)
_TIES = frozenset(_WORDS.split())
_WORD = regex.compile(r"\w+")
_NEXT_SENTENCE = regex.compile(r"[.!?;]\s+(?:and|or)?\s*$|\n[\s>]*\n")
_ONE_OF_TWO = regex.compile(r"(?r)(?:\b(?:and|or|of)|[&/])\s+(?:\p{Lu}\p{Ll}{1,3}\.?\s+)?")
_LINE_START = regex.compile(r"(?rm)^[ \t>*-]*")
_LINE_END = regex.compile(r"[ \t*]*+(?:,[^\n]{0,50})?\r?\n")
# A sentence, a header or a rule ends a signature.
_NO_SIGNATURE = regex.compile(
    r"(?m)(?:\b\p{Ll}+ ){4}|^[ \t>]*(?i:from|to|cc|subject|sent):|---|___|===|\n[\s>]*\n[\s>]*\n"
)
_LONGEST_GAP, _LONGEST_SIGNATURE = 60, 350  # characters


def contacts(
    text: str, entities: Sequence[Entity], kinds: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """The number of each value that is plainly one person's, and that of the person's mention."""
    person, reached, signs = None, None, False
    for i in sorted(range(len(entities)), key=lambda i: entities[i].start):
        entity = entities[i]
        if kinds[i] == PERSON:
            before = max(0, entity.start - _LONGEST_GAP)
            person = i
            reached = None if _ONE_OF_TWO.match(text, before, entity.start) else entity.end
            signs = _signs(text, entity)
        elif person is not None and kinds[i] in (EMAIL, PHONE):
            is_next = reached is not None and _ties(text, reached, entity, kinds[i])
            since = entities[person].end
            signs = signs and entity.start - since <= _LONGEST_SIGNATURE
            if is_next or (signs and not _NO_SIGNATURE.search(text, since, entity.start)):
                yield i, person
            reached = entity.end if is_next else None


def _signs(text: str, person: Entity) -> bool:
    """Whether the name has a line to itself, and is not a greeting."""
    start = _LINE_START.match(text, max(0, person.start - 20), person.start)
    end = _LINE_END.match(text, person.end)
    opens = start and text[start.start() - 1 : start.start()] in ("", "\n")
    return bool(opens and end and end[0].strip() != ",")


def _ties(text: str, start: int, value: Entity, kind: str) -> bool:
    if value.start - start > _LONGEST_GAP:
        return False
    gap = text[start : value.start]
    words = {*_WORD.findall(gap.lower())}
    if kind == EMAIL and words <= {"and", "or"}:  # the next of a list of recipients
        return False
    return words <= _TIES and not _NEXT_SENTENCE.search(gap)
