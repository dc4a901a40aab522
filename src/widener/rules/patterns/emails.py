"""E-mail addresses: as they should be written, with a stray space, in braces, or spelt out."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.patterns.internet import DOMAINS, HOST
from widener.rules.shapes import GAP, WORD, any_of, before, shape

_LABEL = rf"[{WORD}\-]{{1,63}}+"
_ENDING = rf"(?:xn--\w{{1,59}}|[{WORD}--\d_]{{2,24}}+)"
# A host may hold a space only if it is unfinished before it, and has a common ending after it.
_LOOSE_HOST = (
    rf"{_LABEL}(?:\.{_LABEL}|(?<!\.{DOMAINS})(?:\.{GAP}| \. ?)(?!\p{{Lu}}){_LABEL}){{1,8}}"
    rf"(?<=[.\s](?i:{DOMAINS}))"
)
_AT = shape(
    rf"@(?:{_LOOSE_HOST}(?!\.\w)|{HOST}{_ENDING})|@(?P<apart>{GAP}){_LOOSE_HOST}"
    rf"|(?i:[\[(]at[\])] ?{_LABEL}(?:(?:\.| ?[\[(]dot[\])] ?| dot ){_LABEL}){{1,8}})"
)
# The bar and the backtick are legal too, but in text they frame an address.
_MAILBOX = shape(
    rf"(?r)(?:(?P<plain>[{WORD}.'\u2019%+\-&#$!*^~=/?]{{1,256}}+)"
    rf"|\{{[\w.,;|+\-\s]{{1,400}}\}}|\[[\w.\-]{{1,64}}(?:, ?[\w.\-]{{1,64}}){{1,20}}\]"
    rf"|(?<!\w)\"\w[\w .,']{{0,62}}\")(?P<apart>{GAP})?"
)
_FIELDS = any_of(
    "mail to from cc user name login addr address owner sender recipient rcpt id account contact "
    "author by admin customer actor subject value"
)
_NOT_MAILBOX = shape(  # what leads up to it: dots, a field's name, a path, a number
    rf"(?:.*(?:\.{{3}}|--|(?i:{_FIELDS})s?=|[?&]\w{{1,40}}=|\d/|\.{DOMAINS}/)(?=\W?\w)|/.*/)?\W*+"
)
_IN_URL = shape(r"(?r)://[^\s/:@]{0,64}:[^\s/@]{0,64}")  # a password, and then its host
_WORDS = any_of(
    "me us him her them you it is are was be at to on or and of in for by with this that here "
    "there mail email address addresses work home please thanks now today again all both"
)
_COMMON_ENDING = shape(rf"(?i)[.\s\])]{DOMAINS}$")
_WORD = shape(rf"(?i){_WORDS}")
# "to gwen. tarrow@", but not "for your help. tarrow@"
_FIRST_HALF = shape(
    rf"(?r)(?:(?:^|[\n\t:;,<(\[\"]|\b(?i:to|at|or|and|is|on|cc|from|e?mail|contact|try)\s)\s{{0,3}}"
    rf"(?P<half>(?!(?i:{_WORDS})\b)\p{{L}}{{1,30}})\.{GAP}"
    rf"|\b(?P<half>\p{{L}}{{1,30}})(?:_{GAP}| \.))"
)


def find_emails(text: str) -> Iterator[Span]:
    last_end = 0
    for host in _AT.finditer(text):
        mailbox = _MAILBOX.match(text, last_end, host.start())
        if not mailbox:
            continue
        start = mailbox.start()
        if mailbox["plain"]:
            lead = _NOT_MAILBOX.match(text, *mailbox.span("plain"))
            start = lead.end() if lead else start
            name = text[start : mailbox.end("plain")]
            apart = mailbox["apart"] or host["apart"]
            if not name or before(_IN_URL, text, start):
                continue
            if apart and (_is_word(name) or not _COMMON_ENDING.search(host[0])):
                continue
            half = "." not in name and before(_FIRST_HALF, text, start)
            if half and half.start("half") >= last_end and half["half"].islower() == name.islower():
                start = half.start("half")
        yield start, host.end()
        last_end = host.end()


def _is_word(name: str) -> bool:
    """As in "find us @ example.com", or at the end of a sentence."""
    return bool(_WORD.fullmatch(name)) or not name[-1].isalnum()
