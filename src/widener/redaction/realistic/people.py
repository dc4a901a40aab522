"""People: one invented name for each, in all their forms. A family keeps sharing its surname."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from widener.names.first_names import likely_gender
from widener.names.people import TITLES, parse_person
from widener.names.phrases import squeeze
from widener.redaction.realistic.drawing import Draws, Name, cased

_WORD = regex.compile(
    r"(\p{L}[\p{L}\p{M}]*+(?:(?:-|['\u2019](?![sS]\b))\p{L}[\p{L}\p{M}]*+)*+)('[sS]\b|\u2019[sS]\b)?"
)
_PARTICLES = regex.compile(
    r"(?<!\S)(?:van|von|de[nrl]?|d[uia]|dos|l[ae]|te[nr]|[ae]l|bin|ibn) (?=\S)"
)
_LINKS = frozenset({"and", "the", "of", "jr", "sr", "ii", "iii", "esq", "phd", "qc", "kc", "mp"})
_VERSUS = regex.compile(r"( vs?\.? )")  # a model may take the two parties for one name
_OF_A_FIRST_NAME = frozenset({"sir", "dame", "aunt", "auntie", "uncle", "king", "queen", "cousin"})
_FIRST_NAMES = {"m": "first_names_male", "f": "first_names_female", "": "first_names"}


@dataclass
class _Person:
    """The real words, squeezed, and those that stand in for them."""

    firsts: list[str]  # a nickname too
    surnames: list[str]
    first: str
    surname: str


class People:
    def __init__(self, draws: Draws, names: Iterable[Name]) -> None:
        self._draws = draws
        self._by_id: dict[str, _Person] = {}
        self._by_word: dict[str, list[_Person]] = {}
        # Full names come first, as they say whether a lone word is a first name.
        for name in sorted(names, key=lambda one: not any(" " in m.spelling for m in one.mentions)):
            self._by_id[name.id] = person = self._invented(name)
            for word in {*person.firsts, *person.surnames}:
                self._by_word.setdefault(word, []).append(person)

    def stand_in(self, text: str, name: Name) -> str | None:
        if any(map(str.isdigit, text)) or not _WORD.search(text):
            return None
        if len(parts := _VERSUS.split(text)) > 1:
            return "".join(one if i % 2 else self.handle(one) for i, one in enumerate(parts))
        person = self._by_id[name.id]
        text = text if text.islower() else _PARTICLES.sub("", text)
        n_words = len(_WORD.findall(text))

        def new(found: regex.Match[str]) -> str:
            word, letters = found[1], squeeze(found[1])
            is_own = letters in person.firsts or letters in person.surnames
            so_far = map(squeeze, text[: found.end()].split())  # Prince may be a middle name
            is_title = all(one in TITLES or one in _LINKS for one in so_far)
            if n_words > 1 and not is_own and (is_title or letters in _LINKS):
                return found[0]
            invented = self._form(letters, person, word.isupper() and not text.isupper())
            if is_own and word.istitle():  # a reply may use a word alone that never stood alone
                self._draws.inventions.note(invented, word)
            return cased(invented, word) + (found[2] or "")

        return _WORD.sub(new, text)

    def handle(self, text: str) -> str:
        """Such as odo.varnick or ovarnick2, with the invented name of whoever it is named after."""
        words = [squeeze(one) for one in regex.findall(r"\p{L}+", text)]
        parts = {part for word in words for part in _ends(word)}
        near = [one for part in sorted(parts) for one in self._by_word.get(part, ())]

        def fit(one: _Person) -> tuple[int, bool]:
            n_known = sum(not parts.isdisjoint(own) for own in (one.firsts, one.surnames))
            return n_known, any(first[0] == words[0][0] for first in one.firsts)

        person = max(near, key=fit, default=None) or _Person([], [], "", "")
        return regex.sub(
            r"\p{L}+", lambda one: cased(self._form(squeeze(one[0]), person), one[0]), text
        )

    def _form(self, word: str, person: _Person, is_initials: bool = False) -> str:
        if word in person.surnames:
            return person.surname
        if word in person.firsts and len(word) > 1:
            return person.first
        if len(word) == 1 or (is_initials and len(word) <= 3):
            return "".join(self._initial(letter, person) for letter in word)
        for surname in person.surnames:
            if word in (f"{surname}s", f"{surname}es"):
                return person.surname + ("es" if person.surname.endswith("s") else "s")
            if word.endswith(surname):
                return self._form(word.removesuffix(surname), person) + person.surname
        for first in person.firsts:
            if len(first) > 2 and word.startswith(first):
                return person.first + self._form(word.removeprefix(first), person)
        if gender := likely_gender(word):  # a middle name, or that of someone who is not named
            return self._draws.word(f"word {word}", _FIRST_NAMES[gender])
        return self._draws.word(f"surname {word}", "last_names")

    def _initial(self, letter: str, person: _Person) -> str:
        if any(one.startswith(letter) for one in person.firsts):
            return person.first[0]
        if any(one.startswith(letter) for one in person.surnames):
            return person.surname[0]
        return self._draws.chance(f"initial {letter} {person.first}").choice("ABCDEGHJKLMNPRSTW")

    def _invented(self, name: Name) -> _Person:
        parsed = [
            (parse_person(m.spelling.replace("_", " ")), m.title.lower()) for m in name.mentions
        ]
        parsed = [] if any(_VERSUS.search(m.spelling) for m in name.mentions) else parsed
        full = [one for one, _ in parsed if one.given]
        firsts = [squeeze(one.given[0]) for one in full]
        surnames = [squeeze(one.surname) for one in full]
        for one, title in parsed:
            if not one.given and " " not in one.surname:
                word = squeeze(one.surname)
                if not any(word.removesuffix("s") in known for known in (*firsts, *surnames)):
                    is_first = self._is_first(word, {title, *one.titles} - {""}, bool(full))
                    (firsts if is_first else surnames).append(word)
                elif word not in firsts and any(word in known for known in surnames):
                    surnames.append(word)  # half of a double one
                elif any(word in known for known in firsts):
                    firsts.append(word)
        firsts, surnames = ([one for one in own if one] for own in (firsts, surnames))
        genders = [TITLES.get(title) or one.gender for one, title in parsed]
        gender = next(filter(None, [*genders, *map(likely_gender, firsts)]), "")
        return _Person(
            firsts,
            surnames,
            self._first(name, firsts, surnames, gender),
            self._surname(name, surnames),
        )

    def _is_first(self, word: str, titles: set[str], has_full_name: bool) -> bool:
        if titles:
            return titles <= _OF_A_FIRST_NAME
        if has_full_name:
            return True
        if namesakes := self._by_word.get(word):
            return word in namesakes[0].firsts
        return bool(likely_gender(word))

    def _first(self, name: Name, firsts: list[str], surnames: list[str], gender: str) -> str:
        if not firsts:
            return ""
        if not surnames:  # it may be any of those who have it
            for other in self._by_word.get(firsts[0], ()):
                if firsts[0] in other.firsts:
                    return other.first
        like = f"first {max(firsts, key=len)} {surnames[:1]}"
        return self._draws.word(f"first {name.id}", _FIRST_NAMES[gender], like)

    def _surname(self, name: Name, surnames: list[str]) -> str:
        if not surnames:
            return ""
        family = self._draws.word(f"surname {surnames[0]}", "last_names")
        return self._draws.inventions.chosen.setdefault(f"family {name.id}", family)


def _ends(word: str) -> Iterable[str]:
    """The word, and what may be a name at either end of it."""
    return (word, *(end for n in range(4, len(word)) for end in (word[:n], word[-n:])))
