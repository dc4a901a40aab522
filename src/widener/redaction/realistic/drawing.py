"""Draws invented words and values: always the same for one thing, and never one that is taken."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import import_module
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple, Protocol

from widener.names.people import TITLES
from widener.names.phrases import squeeze
from widener.redaction.finding.ordinary import ORDINARY
from widener.redaction.masks import Mask
from widener.redaction.stand_ins.inventions import Inventions

_LOCALES = ("en_GB", "en_US", "en_NZ")
_RUDE = ("dick", "cock", "butt", "cumm", "fann", "gay")  # as a name's first letters
_TRIES = 60
_LISTED_TRIES = 12  # after which a list is nearly used up, and two of its words are blended


class Name(NamedTuple):
    id: str  # its label and number, which a key keeps from run to run
    mentions: Sequence[Mask]  # one for each spelling and title


class Way(Protocol):
    def stand_in(self, text: str, name: Name) -> str | None:
        """For one spelling of a name, or None if there is no fair one."""


class Draws:
    def __init__(self, inventions: Inventions, is_held: Callable[[str], bool]) -> None:
        """`is_held` says whether the case has a word or a value, which is given squeezed."""
        self.inventions, self._is_held = inventions, is_held
        self._taken = set(map(squeeze, inventions.chosen.values()))

    def chance(self, about: str) -> Random:
        return Random(f"{self.inventions.seed} {about}")

    def value(self, of: str, draw: Callable[[Random], str], like: str = "") -> str | None:
        """None if all are taken. What is drawn follows from `like`, or else from `of`."""
        if of in self.inventions.chosen:
            return self.inventions.chosen[of]
        chance = self.chance(like or of)
        return self._first_free(of, (draw(chance) for _ in range(_TRIES)))

    def word(self, of: str, listed: str, like: str = "", endings: Sequence[str] = ("",)) -> str:
        """One of those that Faker has `listed`, or a blend of two."""
        if of in self.inventions.chosen:
            return self.inventions.chosen[of]
        chance, words = self.chance(like or of), _listed(listed)

        def drawn(n_tries: int) -> str:
            word = chance.choice(words)
            for _ in range(n_tries // _LISTED_TRIES):
                word = word[: len(word) // 2 + 1] + chance.choice(words)[2:].lower()
            return word + chance.choice(endings)

        word = self._first_free(of, map(drawn, range(100 * _TRIES)))
        assert word
        return word

    def _first_free(self, of: str, drawn: Iterable[str]) -> str | None:
        for one in drawn:
            if (letters := squeeze(one)) not in self._taken and not self._is_held(letters):
                self._taken.add(letters)
                self.inventions.chosen[of] = one
                return one
        return None


def scrambled(text: str, chance: Random) -> str:
    """Other digits and letters in the same places. A number gains no leading zero."""

    def other(at: int, one: str) -> str:
        if one.isdigit():
            return chance.choice(digits[one != "0" and not text[:at][-1:].isdigit() :])
        if one.isalpha():
            return chance.choice(ascii_uppercase if one.isupper() else ascii_lowercase)
        return one

    return "".join(other(at, one) for at, one in enumerate(text))


def laid_out(characters: str, like: str, counts: Callable[[str], bool] = str.isalnum) -> str:
    """With the spaces and punctuation of another text, which has as many characters that count."""
    new = iter(characters)
    return "".join(next(new, "") if counts(one) else one for one in like)


def cased(word: str, like: str) -> str:
    return (
        word.upper()
        if like.isupper() and len(like) > 1
        else word.lower()
        if like.islower()
        else word
    )


@cache
def _listed(name: str) -> list[str]:
    """Without ordinary words, which could not be told from the text when it is restored."""
    providers = (import_module(f"faker.providers.person.{one}").Provider for one in _LOCALES)
    words = {word for provider in providers for word in getattr(provider, name)}
    plain = (word for word in words if word.isascii() and word.isalpha() and len(word) > 3)
    plain = (word for word in plain if not word.lower().startswith(_RUDE))
    return sorted(one for one in plain if one.lower() not in ORDINARY and one.lower() not in TITLES)
