"""Terms that a text defines for a name: Quorix Ltd (the "Supplier"), or a bracketed acronym."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import regex

from widener.document import Entity, Span
from widener.names.words import spelling, without_possessive
from widener.rules.terms import TermFinder

_TERM = r"[\"\u201c\u2018'] ?(?:[Tt]he\s)?(?P<term>\p{Lu}[\w\s&.-]{0,40}?),? ?[\"\u201d\u2019']"
_LEAD = (
    r"(?i:(?:the|hereinafter|hereafter|herein|referred|to|as|called|known|also|or|in|such|capacity)"
    r"[\s,:]{1,4}){0,8}"
)
_DEFINITION = regex.compile(
    rf"\(\s?{_LEAD}(?:{_TERM}(?:\sor\s{_LEAD}{_TERM})?|(?P<acronym>\p{{Lu}}[\p{{Lu}}&]{{1,7}}))\s?\)"
    rf"|[(,]\s?(?=herei?n?after){_LEAD}(?:{_TERM}|(?P<term>\p{{Lu}}\w{{1,30}})(?=\)))"
)
_MEANS = regex.compile(rf"{_TERM}\s(?:means|shall\smean|refers\sto)\s(?:the\s)?")
# What may stand between a party and its term: ", a company registered in Leeds".
_DESCRIPTION = regex.compile(
    r"(?i)(?: ?,\s(?:LLC|Inc|Ltd|L\.?P|N\.?A)\b)?[ .]{0,3}"
    r"(?:,?\s++(?:an?|of|whose|having|with|as|incorporated|registered|residing|born)\s"
    r"|\s*+\((?:company|registered|no)\b)"
)
_AGENT = regex.compile(r"(?ri)\b(?:represented|acting)\s(?:by|through)\s(?:\w{2,3}\.?\s)?")
_CLAUSE_END = regex.compile(r"(?r);|\n\s*\n|(?<=\p{Ll}{4}|\d)\.\s+(?=\p{Lu})")
_NOT_PARTIES = regex.compile(
    r"(?i)\b(?:agreement|contract|lease|deed|date|term|period|price|fee|share|property|premise"
    r"|good|service|product|loan|note|act|plan|project|site|claim|transaction|partie)s?$"
)
_MAX_DESCRIPTION = 400  # characters
# "Company Secretary" and "Holding Company" are other things than the Company.
_LONGER_BEFORE = regex.compile(r"(?r)\b(?!The |If |Each |Neither )\p{Lu}\p{Ll}+ ")
_LONGER_AFTER = regex.compile(r" \p{Lu}\p{Ll}|-\w")

Terms = dict[str, tuple[int, Span]]


def definitions(text: str, entities: Sequence[Entity], parties: Sequence[bool]) -> Terms:
    """Each term, with the number of the entity that it stands for and the span that defines it.

    `entities` are in the text's order, and `parties` says which are people or organisations.
    """
    found: Terms = {}
    disputed = set()
    for term, i, span in _definitions(text, entities, parties):
        term = spelling(term)
        if entities[found.setdefault(term, (i, span))[0]].text.lower() != entities[i].text.lower():
            disputed.add(term)
    return {
        term: one
        for term, one in found.items()
        if term not in disputed and not _NOT_PARTIES.search(term)
    }


def uses(text: str, terms: Terms, entities: Sequence[Entity]) -> Iterator[tuple[int, int, int]]:
    """Where the terms stand outside entities and definitions, with the entity that each means."""
    if not terms:
        return
    taken = bytearray(len(text))
    for start, end in [(e.start, e.end) for e in entities] + [span for _, span in terms.values()]:
        taken[start:end] = b"\1" * (end - start)
    found = TermFinder({term: [term] for term in terms}).find(text)
    for start, end, term in sorted(found, key=lambda one: (one[0], -one[1])):
        if (
            spelling(text[start:end]) in (term, term.upper())
            and not any(taken[start:end])
            and not _LONGER_BEFORE.match(text, max(0, start - 30), start)
            and not _LONGER_AFTER.match(text, end)
        ):
            taken[start:end] = b"\1" * (end - start)
            yield start, end, terms[term][0]


def as_term(entity: Entity) -> str:
    return without_possessive(spelling(entity.text)).lower().removeprefix("the ")


def _definitions(
    text: str, entities: Sequence[Entity], parties: Sequence[bool]
) -> Iterator[tuple[str, int, Span]]:
    starts = [entity.start for entity in entities]
    previous = 0
    for match in _DEFINITION.finditer(text):
        at = match.start()
        since, previous = max(previous, at - _MAX_DESCRIPTION), match.end()
        if clause_end := _CLAUSE_END.search(text, since, at):
            since = clause_end.end()
        before = range(bisect_left(starts, since), bisect_right(starts, at))
        beside = [i for i in before[-1:] if not text[entities[i].end : at].strip(" .,\r\n")]
        if acronym := match["acronym"]:
            for i in beside:
                if _abbreviates(acronym, entities[i].text):
                    yield acronym, i, match.span()
            continue
        described = [i for i in before if _DESCRIPTION.match(text, entities[i].end)]
        for i in described + beside:
            if parties[i] and not _AGENT.match(text, since, starts[i]):
                yield from ((term, i, match.span()) for term in match.captures("term"))
                break
    for match in _MEANS.finditer(text) if "mean" in text or "refers" in text else ():
        i = bisect_left(starts, match.end())
        if starts[i : i + 1] == [match.end()] and parties[i]:
            yield match["term"], i, match.span()


def _abbreviates(acronym: str, name: str) -> bool:
    """Whether its letters come in the name in order. "Ilsa Brenmark (UK)" defines nothing."""
    letters = iter(name.upper().removeprefix("THE "))
    wanted = acronym.replace("&", "")
    return next(letters, "") == wanted[0] and all(one in letters for one in wanted[1:])
