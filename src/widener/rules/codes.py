"""Codes that nothing explains, and that may therefore point to someone."""

from collections.abc import Iterator

from widener.rules.figures import is_cited, is_counted, is_quantity, is_statute
from widener.rules.shapes import DASH, WORD, any_of, digits, shape

_PART = rf"[{WORD}--_]++"
_TOKEN = shape(
    r"(?<![\d.,])\d{1,3}(?:,\d{3})++(?!\d)(?:\.\d++)?(?P<plain>)\p{L}{0,6}+"  # 31,450
    r"|(?<!\d)\d\d?(?::[0-5]\d){1,2}(?:[.,]\d{1,9})?(?!\d)(?P<plain>)"  # 10:15:00.123
    r"|[A-Z]{2}\d\d(?: [A-Z]{4})?(?: (?=\d)[A-Z\d]{4}){2,7}(?: \d[A-Z\d]{0,2})?(?!\w)"  # an IBAN
    r"|\d{2,6}(?: \d{3,6}){1,7}(?<=[\d ]{9})(?!\w|[.,:/\-]\d)"  # 731 204 586
    rf"|{_PART}(?:(?:[\-\u2010\u2011/.]|_{{1,2}}){_PART})*+"
)
_DIGIT = shape(r"\d")
_YEAR = r"(?:1[5-9]\d\d|20\d\d|2100)"
_MONTH = rf"(?i:{any_of('jan feb mar apr may jun jul aug sep oct nov dec')}\p{{L}}{{0,6}})"
_DAY = r"[0-3]?\d"
_PERIOD = rf"(?:(?:[QH][1-4]|[1-4]Q|[FC]Y|{_MONTH})[\-/]?(?:{_YEAR}|\d\d)?|{_YEAR}(?:s|[QH][1-4])?)"
_NAMES = any_of(  # of things that everyone has
    "sha aes rsa md crc utf ucs base int uint float win windows office python java html http "
    "oauth ipv ext fat x arm amd covid sars-cov icd dsm iphone galaxy cp latin log omega ftse "
    "nasdaq boeing airbus pbkdf argon vlan tls ssl cyp"
)
_PLAIN = shape(
    "|".join(
        [
            r"\d{1,4}|[1-9]\d{0,2}0{3,}|[1-9]\d{0,2}(?:\.\d{3}){1,3}(?<=000)",  # counts
            rf"{_PERIOD}(?:[\-/](?:{_PERIOD}|\d\d?)){{0,3}}",
            rf"{_YEAR}([\-/.]){_DAY}\1{_DAY}(?:T\d\d)?",
            rf"{_DAY}([\-/.])(?:{_DAY}|{_MONTH})\2(?:{_YEAR}|\d\d)",
            rf"{_DAY}[\-/.](?:{_YEAR}|{_MONTH})",
            rf"\d\d?/\d\d?-\d\d?/\d\d?|{_YEAR}-(?:[IVX]{{1,4}}|[A-Z])",
            r"(?!\d{3}/0)\d{1,3}[\-/]\d{1,3}|\d\d?(?:[\-/]\d\d?){2}|\d{1,5}0-\d{1,5}00",  # 120/80
            r"\d{1,3}\.\d{1,3}[\-/]\d{1,3}(?:\.\d{1,3})?|\d{1,3}[\-/]\d{1,3}\.\d{1,3}",
            # clauses and versions
            r"(?:[vVA-Z]\.?)?\d{1,3}(?:\.(?:\d\d?|[ivx]{1,4})){1,4}[a-z]?(?:-?(?:rc|alpha|beta)\d?)?",
            r"\d\d?\.\d\d?\.\d{1,3}|0x\p{AHex}{1,8}",
            r"\d\d?\.(?:\d\d?\.?){0,3}\p{Lu}[\p{L}\-]{2,30}",  # the heading 2.1Term
            r"[vV]\d{1,4}(?:\.\d{1,5}){0,3}",
            rf"(?:HMAC-)?(?i:{_NAMES})(?:-?\d{{1,4}}(?:[._\-]\d\d?|-[A-Z]{{3}}|[A-Z]\d\d?)?)|[Ee]d25519",
            r"20(?:1[5-9]|[23]\d)/[1-9]\d\d",  # an EU law since 2015
        ]
    )
)
# Q3, MP3, 10-K, HbA1c, H1N1 and 401k are too short to tell one person from the rest.
_SHORT = shape(
    r"(?!.*\d{3}|(?!fy)\p{Ll}{2}\d\d)(?:.{1,4}|(?=.*\p{Lu})(?!(?:.*\d){3}).{5})|\d{3}-?\p{L}|\p{Lu}-?\d{3}"
)
_ORDINARY = shape(rf"\p{{L}}++|\d{{1,3}}|{_YEAR}s?")
_A_YEAR = shape(_YEAR)
_DASH = shape(DASH)
_LEADING_WORD = shape(r"(?i:nos?|pp?|art|para|sec|fig|vol|ch|ss?|cl|reg)\.(?=\d)")
_NEXT_SENTENCE = shape(r"(?<=\d)\.\p{Lu}\p{Ll}{1,20}$")
_FILE_TYPES = any_of(
    "pdf doc docx xls xlsx ppt pptx csv txt json xml htm html png jpg jpeg gif zip log py js"
)
_FILE_TYPE = shape(rf"(?i)\.{_FILE_TYPES}$")
_IN_FILE_NAME = shape(r"[_.]|(?<=\p{Ll}{3})(?=\d)")
_LONGEST = 200  # of what can be ordinary; the checks need not read more


def unexplained_codes(text: str) -> Iterator[tuple[int, int]]:
    """Each run of letters and digits, or long run of digits, that is no ordinary figure or term."""
    for match in _TOKEN.finditer(text) if _DIGIT.search(text) else ():
        token = match[0]
        if token.isalpha() or match["plain"] is not None or not _DIGIT.search(token):
            continue
        start, end = match.span()
        if lead := _LEADING_WORD.match(token):  # no.48213
            start += lead.end()
        if tail := _NEXT_SENTENCE.search(token):
            end -= len(tail[0])
        if len(token) > _LONGEST or not _is_explained(text, start, end):
            yield start, end


def _is_explained(text: str, start: int, end: int) -> bool:
    token = _DASH.sub("-", text[start:end])
    if file_type := _FILE_TYPE.search(token):
        token = _IN_FILE_NAME.sub("-", token[: file_type.start()])
    if " " in token:
        groups = token.split()
        is_row = all(one.endswith("0") or _A_YEAR.fullmatch(one) for one in groups)
        if is_row or token.endswith(" 000"):
            return True
    elif _is_plain(token) or _is_phrase(token):
        return True
    return token[0].isdecimal() and (is_cited(text, start) or is_counted(text, start, end))


def _is_plain(token: str) -> bool:
    return bool(
        _PLAIN.fullmatch(token)
        or _SHORT.fullmatch(token)
        or is_quantity(token)
        or is_statute(token)
    )


def _is_phrase(token: str) -> bool:
    """Words joined to ordinary figures: mid-2020, COVID-19, 20mg/day, P45/P60, but not AB-123."""
    parts = token.replace("/", "-").split("-")
    if len(parts) == 1 or not all(_ORDINARY.fullmatch(one) or _is_plain(one) for one in parts):
        return False
    numbers = [one for one in parts if one.isdecimal()]
    if not all(map(_ORDINARY.fullmatch, numbers)):
        return False
    has_word = any(one.isalpha() and len(one) > 1 and not one.isupper() for one in parts)
    if has_word:
        return len(numbers) < 3 or len(parts) > len(numbers) + 1
    return len(digits(token)) < 3 or (not numbers and "-" not in token)
