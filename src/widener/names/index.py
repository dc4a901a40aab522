"""`index`: documents in, and who and what they name out."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from widener.document import Document, Entity
from widener.errors import warn
from widener.formats.frames import check_texts
from widener.names.definitions import as_term, uses
from widener.names.grouping import Grouper, defined_terms, kinds
from widener.names.people import parse_person, title_before
from widener.names.records import Index, Mention, Name
from widener.names.things import parse_thing
from widener.names.words import spelling, without_possessive
from widener.segment import Lines, Segmenter
from widener.tagger import Tagger, as_document


def index(
    documents: Iterable[str | Document] | Document,
    tagger: Tagger | None = None,
    *,
    labels: Collection[str] | None = None,
    language: str = "en",
    lines: Lines = "prose",
) -> Index:
    """Group the documents' mentions into names, of all labels or of `labels`.

    A document that has entities is indexed by those. The others are tagged first, by `tagger` or
    the default one. `language` and `lines` say how the page finds sentences.
    """
    if isinstance(documents, str | os.PathLike):
        raise TypeError("index takes documents: give widener.read(path), or a list of texts")
    check_texts(documents)
    given = [documents] if isinstance(documents, Document) else map(as_document, documents)
    made = cache(lambda: tagger or Tagger(language=language, lines=lines))
    grouper, kept, members = Grouper(), [], []
    for number, one in enumerate(with_entities(given, lambda run: made().tag_many(run))):
        one = replace(one, id=number) if one.id is None else one
        grouper.add(one)
        members.append(_members(one, number))
        kept.append(Document(one.text, one.id, None, one.sentences, source=one.source))
    grouped = defaultdict(list)
    for own, groups in zip(members, grouper.groups(), strict=True):
        for member in own:
            grouped[groups[member.entity]].append(member)
    names = [_name(own, group in grouper.undecided) for group, own in grouped.items()]
    if labels is not None:
        names = _of_labels(names, {labels} if isinstance(labels, str) else set(labels))
    names.sort(key=lambda name: -len(name.mentions))
    return Index(tuple(names), tuple(kept), Segmenter(language, lines))


def with_entities(
    documents: Iterable[Document], tag_many: Callable[[Iterable[Document]], Iterable[Document]]
) -> Iterator[Document]:
    for untagged, run in groupby(documents, key=lambda document: document.entities is None):
        yield from (tag_many if untagged else iter)(run)


def _of_labels(names: list[Name], labels: set[str]) -> list[Name]:
    present = {name.label for name in names}
    if absent := labels - present:
        warn(
            f"nothing has the label {', '.join(sorted(absent))}; "
            f"the input has {', '.join(sorted(present)) or 'none'}."
        )
    return [name for name in names if name.label in labels]


class _Member(NamedTuple):
    mention: Mention
    entity: int  # the number, in its document, of the entity whose group it shares
    label: str
    kind: str
    listed: bool  # whether a term list gave the label


def _members(document: Document, number: int) -> list[_Member]:
    text, entities = document.text, document.entities or ()
    own_kinds, terms = kinds(document), defined_terms(document)
    aliases = {term.lower() for term in terms} - {as_term(entities[i]) for i, _ in terms.values()}

    def member(start: int, end: int, i: int, shown: str, defined: bool) -> _Member:
        mention = Mention(document.id, start, end, shown, document.page(start), number, defined)
        return _Member(mention, i, entities[i].label, own_kinds[i], entities[i].found_by == "term")

    members = [
        member(e.start, e.end, i, _shown(text, e, kind), bool(aliases) and as_term(e) in aliases)
        for i, (e, kind) in enumerate(zip(entities, own_kinds, strict=True))
    ]
    members += [
        member(start, end, i, spelling(text[start:end]), True)
        for start, end, i in uses(text, terms, entities)
    ]
    return sorted(members, key=lambda one: one.mention.start)


def _name(members: list[_Member], ambiguous: bool) -> Name:
    proper = [one for one in members if not one.mention.defined] or members
    labels = Counter(one.label for one in [one for one in proper if one.listed] or proper)
    name = _best(Counter(one.mention.text for one in proper), proper[0].kind)
    return Name(name, labels.most_common(1)[0][0], tuple(one.mention for one in members), ambiguous)


def _shown(text: str, entity: Entity, kind: str) -> str:
    written = spelling(text[entity.start : entity.end])
    if kind == "PER" and not parse_person(written).given:
        return f"{title_before(text, entity.start)[0]} {written}".lstrip()
    return written


def _best(counts: Counter[str], kind: str) -> str:
    """The fullest spelling, and of those the most usual."""

    def merit(text: str) -> tuple[object, ...]:
        cased = not (text.isupper() or text.islower())
        if kind != "PER":
            thing = parse_thing(text, kind == "ORG")
            return len(thing.words), bool(thing.legal_form), cased, counts[text]
        person = parse_person(text)
        n_whole = sum(len(word) > 1 for word in (*person.given, person.surname))
        fitly_titled = bool(person.titles) != bool(person.given)
        return n_whole, len(person.given), "," not in text, cased, fitly_titled, counts[text]

    return without_possessive(max(counts, key=merit))
