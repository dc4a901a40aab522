"""The headers in a text: a message's own, and those that a reply or a forward quotes.

They are read from the text, so a printed message, a memo and a tagged record have them too.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from widener.document import Span
from widener.names.first_names import is_first_name
from widener.names.mail.addresses import ADDRESS
from widener.names.mail.dates import When, when
from widener.names.people import is_surname_first

_KEYS = {
    "from": "from von de van från fra",
    "to": "to an à para aan till til",
    "cc": "cc kopie",
    "bcc": "bcc",
    "other": "sender reply-to",
    "date": "date datum fecha",
    "sent": "sent gesendet envoyé enviado verzonden skickat sendt",
    "subject": "subject betreff objet asunto onderwerp ämne emne",
}
_KEY_OF = {word: key for key, words in _KEYS.items() for word in words.split()}
_LISTS = ("to", "cc", "bcc")
_FIELD = regex.compile(rf"(?im)^[ \t>*]{{0,40}}+({'|'.join(_KEY_OF)})\*? ?:\*?")
_ANY_FIELD = regex.compile(r"[ \t>*]*+[\w-]{2,30}:|[ \t>]*+(?:\r?\n|$)")  # or a blank line
_BETWEEN = regex.compile(r"[\s>]*+(?:[\w-]{2,30}:.*+[\s>]*+){0,4}")  # such as Importance: High
_STAMP = r"(?P<stamp>\d\d?[/.]\d\d?[/.]\d{2,4}\s++\d\d?:\d\d[:\d]*+(?:\s[AP]M)?)"
_STAMPED = regex.compile(rf"(?:\son)?\s{_STAMP}")
# Lotus Notes gives the sender and the time above To, with no key.
_ABOVE = regex.compile(
    rf"(?m)^[ \t>]*+(?![-\s]|Sent by:)(?P<who>.{{2,120}}?)(?: on |[ \t]*+\r?\n[ \t>]*+"
    rf"(?:Sent by:.*+\n\s*+)?){_STAMP}.{{0,8}}+\s*+(?:(?:Please respond|Sent by).*+\s*+)*+\Z"
)
_PIECE = regex.compile(r'(?:"[^"]{0,200}+"|<[^<>]{0,300}+>|\([^()]{0,80}+\)|[^,;])++')
# A display name ends where an address, a remark or a directory's path begins.
_NAME = regex.compile(
    r"[\s>\"'*]*+((?:(?!\s(?i:on behalf of|via)\s)[^\"<(\[/@*|\n\t]|\n[> \t]*+){1,120})"
)
_LONGEST_LIST = 2000  # lines


class Party(NamedTuple):
    name: Span | None
    address: Span | None


class Header(NamedTuple):
    start: int
    end: int
    sender: Party | None
    recipients: tuple[Party, ...]
    others: tuple[Party, ...]  # such as Reply-To
    stamp: Span  # where it gives the time
    when: When
    subject: str

    @property
    def parties(self) -> list[Party]:
        return [*filter(None, [self.sender]), *self.recipients, *self.others]


class _Field(NamedTuple):
    key: str
    start: int  # of its line
    value: Span


def headers(text: str) -> list[Header]:
    """In order. A message's own starts at 0."""
    if ":" not in text or "\n" not in text:
        return []
    found: list[Header] = []
    for block in _blocks(text):
        keys = {field.key for field in block}
        if len(keys) > 1 and not keys.isdisjoint(("from", "to")):
            found.append(_header(text, block, found[-1].end if found else 0))
    return found


def _blocks(text: str) -> Iterator[list[_Field]]:
    matches = list(_FIELD.finditer(text))
    block: list[_Field] = []
    for match, after in pairwise([*matches, None]):
        assert match
        key = _KEY_OF.get(match[1].lower(), "other")
        end = _value_end(text, match.end(), after.start() if after else None, key)
        if block:
            is_next = _BETWEEN.fullmatch(text, block[-1].value[1], match.start())
            is_again = key != block[-1].key or key not in (*_LISTS, "other")
            if not is_next or (is_again and key != "other" and any(key == f.key for f in block)):
                yield block
                block = []
        block.append(_Field(key, match.start(), (match.end(), end)))
    if block:
        yield block


def _value_end(text: str, start: int, next_field: int | None, key: str) -> int:
    """A list of people wraps up to the next field, or else as long as its lines end in commas."""
    ends: list[int] = []
    while len(ends) < _LONGEST_LIST:
        end = text.find("\n", ends[-1] + 1 if ends else start)
        ends.append(len(text) if end < 0 else end)
        if end + 1 == next_field:
            return end
        if end < 0 or key not in (*_LISTS, "from") or _ANY_FIELD.match(text, end + 1):
            break
    closing = (end for end in ends if not text[end - 4 : end].rstrip().endswith((",", ";")))
    return next(closing, ends[-1])


def _header(text: str, block: list[_Field], since: int) -> Header:
    values = {field.key: field.value for field in reversed(block)}
    start, stamp = block[0].start, values.get("sent", values.get("date"))
    sender = values.get("from")
    if sender and (stamped := _STAMPED.search(text, *sender)):
        sender, stamp = (sender[0], stamped.start()), stamp or stamped.span("stamp")
    elif not sender and (above := _ABOVE.search(text, max(since, start - 400), start)):
        start, sender, stamp = above.start(), above.span("who"), above.span("stamp")

    def listed(*keys: str) -> tuple[Party, ...]:
        own = (field.value for field in block if field.key in keys)
        return tuple(one for value in own for one in _parties(text, value, "sent" in values))

    return Header(
        start if text[: min(start, 100)].strip() or start > 100 else 0,
        block[-1].value[1],
        next(_parties(text, sender, True), None) if sender else None,
        listed(*_LISTS),
        listed("other"),
        stamp or (0, 0),
        when(text[slice(*stamp)] if stamp else ""),
        " ".join(text[slice(*values.get("subject", (0, 0)))].split()),
    )


def _parties(text: str, value: Span, outlook: bool) -> Iterator[Party]:
    """Outlook parts people by semicolons, and has commas in their names. Others go by commas."""
    pieces = [one.span() for one in _PIECE.finditer(text, *value)]
    by_semicolons = ";" in text[slice(*value)].rstrip().rstrip(";")
    i = 0
    while i < len(pieces):
        party = _party(text, *pieces[i])
        if i + 1 < len(pieces) and text[pieces[i][1]] == "," and not party.address:
            both, after = _party(text, pieces[i][0], pieces[i + 1][1]), _party(text, *pieces[i + 1])
            name = text[slice(*both.name)] if both.name else ""
            if after.name and "," in name:
                is_pair = all(is_first_name(one.strip()) for one in name.split(","))
                is_alone = len(pieces) == 2 and (outlook or not is_pair)
                if by_semicolons or (is_surname_first(name) and (is_alone or both.address)):
                    party, i = both, i + 1
        i += 1
        if party.name or party.address:
            yield party


def _party(text: str, start: int, end: int) -> Party:
    address = ADDRESS.search(text, start, end)
    spans = (one.span() for one in ADDRESS.finditer(text, start, end))
    # "ilsa@quorix.example via Lists" <list@...> came from the one in brackets.
    own = next((one for one in spans if text[one[0] - 1] == "<"), address and address.span())
    found = _NAME.match(text, start, address.start() if address else end)
    said = found[1].rstrip("> \t\r\n\xa0',") if found else ""
    is_name = found and any(map(str.isalpha, said)) and ":" not in said and "=" not in said
    name = (found.start(1), found.start(1) + len(said)) if found and is_name else None
    return Party(name, own or None)
