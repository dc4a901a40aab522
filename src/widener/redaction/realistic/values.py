"""Contact details and codes. They keep their form, and come from ranges that are no one's."""

import ipaddress
from random import Random

import regex

from widener.names.phrases import squeeze
from widener.redaction.realistic.drawing import Draws, Name, laid_out, scrambled
from widener.redaction.realistic.people import People

_OFFICES = frozenset({"info", "admin", "office", "contact", "sales", "support", "enquiries"})
_LINK = regex.compile(r"(?i)((?:[a-z]+://)?(?:www\.)?)([^/?#\s]+)/?(.*)", regex.DOTALL)
_EXTENSION = regex.compile(r"(?i) ?(?:x|ext\.?|extension) ?\d+$")
_BRITISH = {"7": "7700900", "2": "2079460"}  # Ofcom's numbers for drama, by their first digit
_NETWORKS = ("192.0.2", "198.51.100", "203.0.113")  # RFC 5737


class Code:
    def __init__(self, draws: Draws, people: People) -> None:
        self._draws, self._people = draws, people

    def stand_in(self, text: str, name: Name) -> str | None:
        bare = "".join(filter(str.isalnum, text))
        new = self._draws.value(f"code {squeeze(text)}", lambda chance: self._drawn(bare, chance))
        return new and laid_out(new, text)

    def _drawn(self, bare: str, chance: Random) -> str:
        return scrambled(bare, chance)

    def _handle(self, text: str) -> str:
        chance = self._draws.chance(f"handle {squeeze(text)}")
        return regex.sub(r"\d+", lambda one: scrambled(one[0], chance), self._people.handle(text))

    def _site(self, host: str) -> str:
        """RFC 2606 keeps .example free."""
        return f"{self._draws.word(f'site {host.lower()}', 'last_names').lower()}.example"


class Identifier(Code):
    """A user name follows its owner's invented name."""

    def stand_in(self, text: str, name: Name) -> str | None:
        is_handle = regex.search(r"\p{Ll}{4}", text) and " " not in text
        return self._handle(text) if is_handle else super().stand_in(text, name)


class Iban(Code):
    """No account has the check digits 00."""

    def _drawn(self, bare: str, chance: Random) -> str:
        new = scrambled(bare, chance)
        return f"{bare[:2]}00{new[4:]}" if regex.match(r"[A-Za-z]{2}\d\d", bare) else new


class Card(Code):
    """No bank's cards begin with 0."""

    def _drawn(self, bare: str, chance: Random) -> str:
        return "0" + scrambled(bare, chance)[1:]


class Email(Code):
    def stand_in(self, text: str, name: Name) -> str | None:
        local, _, host = "".join(text.split()).rpartition("@")
        if not (local and host):
            return None
        return f"{local if local.lower() in _OFFICES else self._handle(local)}@{self._site(host)}"


class Link(Code):
    def stand_in(self, text: str, name: Name) -> str | None:
        if not (found := _LINK.fullmatch(text)):
            return None
        start, host, path = found.groups()
        page = path and f"/{self._draws.word(f'page {path}', 'last_names').lower()}"
        return f"{start}{self._site(host)}{page}"


class Ip(Code):
    def stand_in(self, text: str, name: Name) -> str | None:
        try:
            address = ipaddress.ip_address(text)
        except ValueError:
            return None

        def drawn(chance: Random) -> str:
            if address.version == 6:  # RFC 3849
                return f"2001:db8::{chance.getrandbits(16):x}:{chance.getrandbits(16):x}"
            return f"{chance.choice(_NETWORKS)}.{chance.randrange(1, 255)}"

        return self._draws.value(f"ip {address}", drawn)


class Phone(Code):
    """British and North American numbers come from those that are kept for fiction."""

    def stand_in(self, text: str, name: Name) -> str | None:
        number = _EXTENSION.sub("", text)
        digits = "".join(filter(str.isdecimal, number))
        if not digits or any(map(str.isalpha, number)):
            return None
        kept, own, start = _parts(digits, number.lstrip("( ").startswith("+"))

        def drawn(chance: Random) -> str:
            first = f"{chance.randrange(201, 990)}55501" if start == "1" else start
            return first + scrambled(own, chance)[len(first) :]

        new = self._draws.value(f"phone {own}", drawn)
        chance = self._draws.chance(text)
        extension = regex.sub(r"\d+", lambda one: scrambled(one[0], chance), text[len(number) :])
        return new and laid_out(kept + new, number, str.isdecimal) + extension


def _parts(digits: str, has_plus: bool) -> tuple[str, str, str]:
    """What dials the country, the rest, and how a reserved one starts: "1" for North America."""
    kept, own = digits[:-10], digits[-10:]
    if len(own) == 10 and kept in (("44", "440") if has_plus else ("0", "0044")):
        return kept, own, _BRITISH.get(own[0], "1632960")
    if len(own) == 10 and own[0] > "1" and kept in (("1",) if has_plus else ("", "1", "001")):
        return kept, own, "1"
    n_kept = 2 if has_plus else len(digits) - len(digits.lstrip("0"))
    return digits[:n_kept], digits[n_kept:], "55501" * (len(digits) == 7 and not n_kept)
