"""Real contracts, mail and meetings, labelled by `english`, the patterns and CUAD's parties."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import widener
from benchmarks.accuracy.parties import Contract, contracts
from benchmarks.common import CORPORA
from widener import Document, Entity

_SURE = 0.9  # below this score, a teacher's span may be anything
_PASSAGE = 1500  # characters
_MEETING_PASSAGES = 8  # of each transcript
_DEFINED = re.compile(r"[\"“]([A-Z][^\"“”]{1,40}?)[,.]?[\"”]")


def agreements(teacher: widener.Tagger) -> Iterator[Document]:
    given = [Contract(_opening(one.text), one.parties) for one in contracts("train")]
    tagged = _read(teacher, (one.text for one in given))
    ordinary = {word for one in given for word in re.findall(r"(?<![@.])\b[a-z]+\b", one.text)}
    for contract, document in zip(given, tagged, strict=True):
        terms = set(_DEFINED.findall(contract.text))
        short = {term for term in terms if _names_a_party(term, contract.companies, ordinary)}
        parties = [
            Entity(*one.span(), "ORG", one[0])
            for name in sorted({*contract.companies, *short}, key=lambda name: (-len(name), name))
            for one in contract.mentions(re.sub(r"(?i)^the ", "", name))
        ]
        roles = {term.lower() for term in terms if ordinary.issuperset(term.lower().split())}
        others = [one for one in document.entities if one.text.lower() not in roles]
        yield replace(document, entities=_apart([*parties, *others]))


def mail(teacher: widener.Tagger) -> Iterator[Document]:
    texts = (_opening(one.text) for one in widener.read(CORPORA / "enron"))
    return _read(teacher, dict.fromkeys(texts))


def meetings(teacher: widener.Tagger) -> Iterator[Document]:
    """The passages with the most capitals, where the names are."""
    passages = []
    for file in sorted(CORPORA.glob("meetings/*.txt")):
        own = re.findall(rf"(?s).{{1,{_PASSAGE}}}(?:\n|\. |$)", file.read_text("utf-8"))
        own.sort(key=lambda one: -len(set(re.findall(r"(?<=[a-z,] )[A-Z]\w+", one))))
        passages += own[:_MEETING_PASSAGES]
    for document in _read(teacher, passages):
        marks = [range(*one.span()) for one in re.finditer(r"\{\w+\}", document.text)]
        spoken = (e for e in document.entities if not any(e.start in mark for mark in marks))
        yield replace(document, entities=tuple(spoken))


def _opening(text: str) -> str:
    return text if len(text) <= _PASSAGE else text[:_PASSAGE].rpartition(" ")[0]


def _names_a_party(term: str, companies: list[str], ordinary: set[str]) -> bool:
    """Whether a defined term is a company's short name, rather than its role."""
    if term.lower().split()[0] in ordinary:
        return any(name.lower().startswith(term.lower()) for name in companies)
    in_order = ".*".join(map(re.escape, re.findall(r"\w", term.lower())))
    return any(re.search(rf"\b{in_order}", name.lower()) for name in companies)


def _read(teacher: widener.Tagger, texts: Iterable[str]) -> Iterator[Document]:
    for document in teacher.tag_many(texts, threshold=0.2):
        entities = (
            Entity(e.start, e.end, e.label if (e.score or 1) >= _SURE else "?", e.text)
            for e in document.entities
        )
        yield Document(document.text, entities=tuple(entities))


def _apart(entities: list[Entity]) -> tuple[Entity, ...]:
    """Of spans that overlap, the one that is given first."""
    kept: list[Entity] = []
    for entity in entities:
        if all(entity.end <= one.start or one.end <= entity.start for one in kept):
            kept.append(entity)
    return tuple(sorted(kept, key=lambda one: one.start))
