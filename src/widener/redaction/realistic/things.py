"""Firms, places and addresses: an invented word, with the words that say what kind it is."""

from collections.abc import Sequence
from random import Random

import regex

from widener.names.phrases import squeeze
from widener.redaction.realistic.drawing import Draws, Name, cased, laid_out, scrambled

_FIRMS = (
    "ltd limited plc llp llc inc corp corporation co company gmbh ag sa bv group holdings partners "
    "bank council school college academy university institute hospital clinic surgery practice "
    "trust foundation association society union club church hotel police court solicitors housing"
)
_PLACES = (
    "street st road rd lane ln avenue ave close drive way court place square terrace crescent "
    "gardens grove row boulevard house flat apartment apt suite unit floor po box park estate "
    "station airport river lake valley island bay beach county"
)
_FIRM_WORDS, _PLACE_WORDS = frozenset(_FIRMS.split()), frozenset(_PLACES.split())
_TOWNS = ("ton", "ford", "bury", "field", "wick", "ham", "mouth", "dale")
_WORD = regex.compile(r"[\p{L}\p{M}\d]+(?:['\u2019-][\p{L}\p{M}\d]+)*")
_POSSESSIVE = regex.compile(r"['\u2019]s$")
_ADDRESS_PART = regex.compile(
    r"(?P<postcode>\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b)|(?P<number>\w*\d\w*)"
    r"|(?P<kind>(?i:\L<kinds>)\b)"
    r"|\p{L}[\p{L}\p{M}'\u2019-]*+(?: (?!(?i:\L<kinds>)\b)\p{L}[\p{L}\p{M}'\u2019-]*+(?!\d))*",
    kinds=_PLACE_WORDS,
)


class Firm:
    kind, common = "firm", _FIRM_WORDS
    endings: Sequence[str] = ("",)

    def __init__(self, draws: Draws) -> None:
        self._draws = draws

    def stand_in(self, text: str, name: Name) -> str | None:
        fullest = max((one.spelling for one in name.mentions), key=len)
        own, common = self._parts(fullest)
        word = self.invented("".join(own or common), f"{self.kind} of {name.id}")
        ending = found[0] if (found := _POSSESSIVE.search(text)) else ""
        bare = text.removesuffix(ending)
        if (
            bare.isupper()
            and " " not in bare
            and " " in fullest
            and squeeze(bare) not in map(squeeze, own)
        ):
            short = word[: max(3 - len(common), 1)] + "".join(one[0] for one in common)
            return short.upper() + ending
        return (
            " ".join([cased(word, bare if len(bare) > 4 else ""), *self._parts(bare)[1]]) + ending
        )

    def invented(self, real: str, id: str = "") -> str:
        word = self._draws.word(f"{self.kind} {squeeze(real)}", "last_names", endings=self.endings)
        return self._draws.inventions.chosen.setdefault(id, word) if id else word

    def _parts(self, text: str) -> tuple[list[str], list[str]]:
        """Its own words, and those that many have. Not all of a name may stay."""
        words = _WORD.findall(_POSSESSIVE.sub("", text))
        common = [one for one in words[1:] or () if one.lower() in self.common]
        if len(words) > 2 and words[0].lower() in self.common and words[1] == "of":
            common = [words[0], *common]
        return [one for one in words if one not in common], common


class Place(Firm):
    kind, common, endings = "place", _PLACE_WORDS, _TOWNS


class Address:
    """A British postcode begins with Q, as no real one does."""

    def __init__(self, draws: Draws) -> None:
        self._draws, self._places = draws, Place(draws)

    def stand_in(self, text: str, name: Name) -> str | None:
        def new(part: regex.Match[str]) -> str:
            said = part[0]
            if part["kind"]:
                return said
            if not (part["postcode"] or part["number"]):
                return cased(self._places.invented(said), said if len(said) > 2 else "")
            street = "" if part["postcode"] else squeeze(text[part.end() :])[:5]
            chance = self._draws.chance(f"address {squeeze(said)} {street}")
            return laid_out(_other("".join(said.split()), chance, bool(part["postcode"])), said)

        invented = _ADDRESS_PART.sub(new, text)
        return None if squeeze(invented) == squeeze(text) else invented


def _other(code: str, chance: Random, is_postcode: bool) -> str:
    while (new := scrambled(code, chance)) == code:
        pass
    return f"Q{new[1:]}" if is_postcode else new
