"""URLs, and IP and hardware addresses."""

import ipaddress
from collections.abc import Iterator

from widener.document import Span
from widener.rules.shapes import WORD, any_of, shape

HOST = rf"(?:[{WORD}\-]{{1,63}}+\.){{1,8}}"

# Without a scheme or a path, "notes.py" and "the end.It" must not pass for sites.
DOMAINS = any_of(
    "com org net edu gov mil int info biz io ai app dev eu uk de fr nl es fi se dk ch ie ca au nz "
    "jp cn ru br za tv example"
)
_REST = r"[^\s<>\"\u201c\u201d\u2018\u2019\u00ab\u00bb`|\\^\p{Cf}\u3000-\u303f\uff00-\uff20]"
_URL = shape(
    rf"(?<![A-Za-z])(?i:https?|s?ftps?|wss?)://[\w\[]{_REST}*+"
    rf"|(?<![{WORD}@.\-/])(?:(?i:www)\.{HOST}\p{{L}}{{2,24}}+"
    rf"|(?=[a-z\d]){HOST}{DOMAINS}"
    rf"|(?=[\w\-]{{0,62}}\p{{L}}){HOST}(?:{DOMAINS}|[a-z]{{2}})(?=/\w))"
    rf"(?!{WORD}|[\w.\-]{{0,64}}@|\.[a-z])(?::\d{{2,5}})?(?:[/?#]{_REST}*+)?"
)
_OPENERS = {")": "(", "]": "[", "}": "{"}

_IPV4 = r"(?:[0-9]{1,3}\.){3}[0-9]{1,3}"
_IP = shape(
    rf"(?<!{WORD}|\d\.)(?P<v4>{_IPV4})(?!{WORD}|\.\d)"
    rf"|(?<![\w.]|(?<![g-zG-Z]):)(?:[0-9A-Fa-f]{{0,4}}+:){{2,7}}(?:{_IPV4}|[0-9A-Fa-f]{{1,4}}+|:|(?<=::))"
    r"(?!\w|:\w)"
)
_MAC = shape(r"(?<![\w:\-])\p{AHex}{2}([:\-])(?:\p{AHex}{2}\1){4}\p{AHex}{2}(?![\w\-]|:\w)")
_NUMBERING = shape(r"(?ri)(?:\b(?:version|ver|v|release|build|section|clause|paragraph)\.?|§):? ?")


def find_urls(text: str) -> Iterator[Span]:
    for match in _URL.finditer(text):
        url, end = match[0], len(match[0])
        unopened = {close: url.count(close) - url.count(open) for close, open in _OPENERS.items()}
        while (last := url[end - 1]) in ".,;:!?'*\u2026" or unopened.get(last, 0) > 0:
            unopened[last] = unopened.get(last, 0) - 1
            end -= 1
        yield match.start(), match.start() + end


def find_ips(text: str) -> Iterator[Span]:
    for match in _IP.finditer(text):
        start = match.start()
        if match["v4"]:
            real = max(map(int, match[0].split("."))) < 256
            if real and not _NUMBERING.match(text, max(0, start - 16), start):
                yield match.span()
        elif _is_ipv6(match[0]):
            yield match.span()


def find_macs(text: str) -> Iterator[Span]:
    return (match.span() for match in _MAC.finditer(text))


def _is_ipv6(text: str) -> bool:
    try:
        ipaddress.IPv6Address(text)
    except ValueError:
        return False
    # Face::add and the slice [::2] are code.
    return text == "::1" or (len(text) > 5 and any(map(str.isdigit, text)))
