"""The names of organisations, places and all else that is not a person."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from widener.names.words import fold, spelling, without_possessive

_LEGAL_FORMS = {
    form: form
    for form in regex.split(" ", "ltd inc corp co plc llc llp lp gmbh ag sa sarl spa srl bv nv ab")
} | {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co"}
_LEGAL_FORMS |= {form: form for form in ("oy", "oyj", "asa", "kg", "se", "pty", "pte", "pvt", "na")}
_WRITTEN_OUT = {"&": "and", "st": "saint", "mt": "mount", "ft": "fort", "dept": "department"}
_WRITTEN_OUT |= {"univ": "university", "intl": "international", "bros": "brothers"}
_WRITTEN_OUT |= {"organisation": "organization", "centre": "center"}
_MINOR = {"the", "of", "and", "for", "on", "in", "de"}
_WORD = regex.compile(r"(?:\p{L}\.){1,8}\p{L}\b|\w++(?:'\w++)*+[+#]*+|[&\p{S}]")
_MAX_WORDS = 12  # of a name that has short forms


class Thing(NamedTuple):
    words: tuple[str, ...]  # folded, without "the" or the legal form
    legal_form: tuple[str, ...] = ()
    capitals: bool = False  # whether it could be an acronym


@lru_cache(maxsize=1 << 14)
def parse_thing(text: str, company: bool = True) -> Thing:
    text = without_possessive(spelling(text))
    written = [word.replace(".", "").replace("'", "") for word in _WORD.findall(text)] or [text]
    if len(written) > 1 and written[0].lower() == "the":
        del written[0]
    words = [_WRITTEN_OUT.get(word, word) for word in map(fold, written)]
    form: list[str] = []
    while company and len(words) > 1 and (words[-1] in _LEGAL_FORMS or words[-1] == "and"):
        if (last := words.pop()) != "and":
            form.insert(0, _LEGAL_FORMS[last])
    return Thing(tuple(words), tuple(form), len(words) == 1 and written[0].isupper())


def link_things(names: Collection[Thing], nearby: bool, company: bool) -> dict[Thing, Thing | None]:
    """For each name, the fullest name of the same thing, or None if several things fit."""
    alike = defaultdict(list)
    for name in names:
        alike[name.words].append(name)
    fuller: defaultdict[tuple[str, ...], set[Thing]] = defaultdict(set)
    spelt_out: defaultdict[tuple[str, ...], set[Thing]] = defaultdict(set)
    links: dict[Thing, Thing | None] = {}
    for words in sorted(alike, key=len, reverse=True):
        capitals = any(name.capitals for name in alike[words])
        # Quorix Ltd and Quorix GmbH are two companies, but Quorix Co. Ltd is the first.
        formal = {
            name.legal_form[-1]: name._replace(capitals=capitals)
            for name in sorted(alike[words], key=lambda name: len(name.legal_form))
            if name.legal_form
        }
        own = set(formal.values())
        fitting = own or (capitals and spelt_out.get(words)) or fuller.get(words)
        if not fitting:
            fitting = own = {Thing(words, (), capitals)}
        only = next(iter(fitting)) if len(fitting) == 1 else None
        for name in alike[words]:
            links[name] = formal[name.legal_form[-1]] if name.legal_form else only
        for thing in own if len(words) <= _MAX_WORDS else ():
            for acronym in acronyms(thing):
                if nearby or len(acronym) > 2:  # two letters stand for too many things
                    spelt_out[(acronym,)].add(thing)
            for n in _short_lengths(thing, nearby) if company else ():
                fuller[words[:n]].add(thing)
    return links


def acronyms(thing: Thing) -> Iterator[str]:
    if len(thing.words) > 1:
        for words in (thing.words, thing.words + thing.legal_form[:1]):
            yield "".join(word[0] for word in words if word)
            yield "".join(word[0] for word in words if word and word not in _MINOR)


def _short_lengths(thing: Thing, nearby: bool) -> range:
    """How many first words may stand for it: Quorix, for Quorix Freight Ltd."""
    n = len(thing.words)
    return range(1, n) if nearby else range(n - 1, n) if thing.legal_form else range(0)
