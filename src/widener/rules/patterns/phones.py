"""Phone numbers: by their country's plan, by a telling shape, or after a word such as "tel"."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.shapes import (
    DASH,
    GAP,
    NOT_IN_IBAN,
    SPACE,
    WORD,
    WRAP,
    any_of,
    before,
    digits,
    shape,
)

# How sure a find is: it looks right, has its country's length, or is in its country's plan.
_NO, _LIKELY, _POSSIBLE, _VALID = range(4)

_JOINT = rf"(?:{SPACE}?(?:{DASH}|/)(?:{WRAP}|{SPACE})?|\.|{GAP})"
_GROUP = r"(?:\(\+?\d{1,5}\)|\d{1,15}+)"
_NUMBER = shape(
    rf"(?=[\d(+])(?:(?<!{WORD})|(?<=\p{{L}}\p{{Ll}}{{2}}|\b(?:TEL|FAX))(?P<glued>))"
    r"(?<!\b\d{4} (?=\d{4} \d{4} \d{4}\b))"  # the rest of a card's number
    rf"(?<!\d[.:\-]|\b\d\d?/|[+$\u00a3\u20ac]){NOT_IN_IBAN}(?:\+{SPACE}?)?"
    rf"(?P<group>{_GROUP})(?:{_JOINT}?(?P<group>{_GROUP})){{0,7}}"
)
_EXTENSION = shape(rf"(?i),?{SPACE}?(?:x|ext\.?|extension){SPACE}?\d{{1,6}}\b")
_LONE_EXTENSION = shape(
    rf"\b(?:(?i:extn?\.?|extension(?: number| no\.| is)?(?! (?:19|20)\d\d\b)):?{GAP}?"
    r"(?P<value>\d-\d{4}|\d{3,6})|(?<![\d\-/=] ?|(?i:card|visa) )(?P<value>x(?:\d-\d{4}|\d{4,5})))"
    r"(?!\w|[.,/\-]\d| (?:days|months|hours|sq|square|met)|%)"
)
_NEXT_WORD = shape(r"\p{L}{2,20}+(?!\w)")
_EXIT = shape(rf"\(?(?:0011|011|010|00|8{_JOINT}?10)\)?(?P<apart>{_JOINT})?\(?(?=[1-9])")
_COUNTRY_FIRST = shape(rf"\(?[2-9]\d{{1,2}}\)?(?:{_JOINT}\(?\d{{1,4}}\)?){{1,3}}{_JOINT}\d{{4}}")
_RUNS_ON = shape(rf"{WORD}|[.:\-]\d|%")
_FIGURES = shape(rf"(?r)\d{SPACE}\d{{1,6}}{SPACE}")
_CUES = any_of(
    "tel telephone phone phoned ph mob mobile cell cellphone fax facsimile call called ring dial "
    "whatsapp hotline helpline landline pager switchboard telefon téléphone tél"
)
_CUE = shape(
    rf"(?ri)\b{_CUES}\b(?:\W{{1,3}}(?:me|us|him|her|them|at|on|is|no|number)){{0,3}}\W{{0,6}}"
)
_NORTH_AMERICAN = shape(
    rf"(?:1{_JOINT}?)?(?:\([2-9]\d\d\){_JOINT}?\d{{3}}{_JOINT}?"
    rf"|[2-9]\d\d{_JOINT}\d{{3}}(?:{DASH}{WRAP}?|\.))\d{{4}}"
)
_NORTH_AMERICAN_SPACED = shape(rf"(?:1{GAP})?\d{{3}}{_JOINT}\d{{3}}{GAP}\d{{4}}")
_TRUNK = shape(
    rf"(?:\(0[1-9]\d{{0,3}}\){_JOINT}?|0[1-9]\d{{0,4}}{_JOINT})\d{{2,8}}(?:{_JOINT}\d{{2,6}}){{0,3}}"
)
_ELSEWHERE = shape(  # Brazil, Spain, short numbers after a 0, and unassigned US and UK ones
    r"\([1-9]\d\) ?\d{4,5}[ \-]\d{4}|[6-9]\d\d(?: \d\d){3}|0[1-9]\d? (?:\d{6}|\d{3} \d{3,4})"
    r"|01-\d{3}[ \-]\d{4}"
    r"|(?:\(1\d\d\) ?|1\d\d-)\d{3}-\d{4}|07\d{9}"
)
_DATE = shape(
    r"\d\d?([./\-])\d\d?\1(?:(?:19|20)\d\d\b|\d\d\s)"
    r"|(?:19|20)\d\d(?:-\d\d-\d\d|-(?:19|20)\d\d)\b"
)


def find_phones(text: str) -> Iterator[Span]:
    numbers = list(_whole_numbers(text))
    yield from numbers
    ends = {end for _, end in numbers}
    for match in _LONE_EXTENSION.finditer(text):
        if match.end() not in ends:
            yield match.span("value")


def _whole_numbers(text: str) -> Iterator[Span]:
    at = last_end = 0
    while match := _NUMBER.search(text, at):
        start, at = match.start(), match.ends("group")[0]
        if len(match[0]) < 7:
            continue
        cued = bool(before(_CUE, text, start))
        amid_figures = start > last_end + 2 and before(_FIGURES, text, start)
        best, surest = None, _POSSIBLE if amid_figures else _NO
        for end in reversed(match.ends("group")):  # other figures may follow the number
            extension = _EXTENSION.match(text, end)
            runs_on = not extension and _RUNS_ON.match(text, end)
            if runs_on and not _NEXT_WORD.match(text, end):
                continue
            written = text[start:end]
            sureness = _sureness(written, cued)
            glued = runs_on or (match["glued"] is not None and not cued)
            if glued and (sureness < _POSSIBLE or written.isdecimal()):  # part of a code
                continue
            if sureness > surest:
                best, surest = extension.end() if extension else end, sureness
        if best:
            yield start, best
            at = last_end = best


def _sureness(written: str, cued: bool) -> int:
    number = digits(written)
    if not 7 <= len(number) <= 18 or _DATE.match(written):
        return _NO
    if "+" in written[:2]:
        # An old plan's number may have a length that no number has today.
        grouped = 9 <= len(number) <= 14 and _COUNTRY_FIRST.fullmatch(written.lstrip("(+ "))
        return _by_plan(number) or (_LIKELY if cued or grouped else _NO)
    return _dialled_abroad(written, cued) or _dialled_at_home(written, number, cued)


def _dialled_abroad(written: str, cued: bool) -> int:
    """A country's code after an exit prefix, or alone as a first group."""
    prefix = _EXIT.match(written)
    rest = written[prefix.end() :] if prefix else written
    number, grouped = digits(rest), _COUNTRY_FIRST.fullmatch(rest)
    if not prefix:
        telling = grouped and len(number) > 10 and (cued or "-" in rest or "(" in rest)
        return _POSSIBLE if telling and _by_plan(number) == _VALID else _NO
    if len(number) < 9 and not written.startswith("00"):  # 0113 and 010 open home numbers too
        return _NO
    sureness = _by_plan(number)
    if cued or grouped:
        return sureness or (_LIKELY if grouped and prefix["apart"] and len(number) < 14 else _NO)
    plain = written.isdecimal() and not (written.startswith("011") and len(written) > 12)
    return _VALID if sureness == _VALID and not plain else _NO


def _dialled_at_home(written: str, number: str, cued: bool) -> int:
    if number.startswith("00"):
        return _NO
    if _NORTH_AMERICAN.fullmatch(written):
        return _VALID
    if _NORTH_AMERICAN_SPACED.fullmatch(written) and _by_plan(f"1{number[-10:]}") == _VALID:
        return _VALID
    if number[0] == "0" and 10 <= len(number) <= 12:
        # Most countries that dial 0 first have ten digits; Germany's plan allows nearly any.
        british = len(number) == 11 and _by_plan(f"44{number[1:]}") == _VALID
        if _TRUNK.fullmatch(written):
            return _VALID if british else _POSSIBLE
        if british and written.isdecimal():
            return _VALID
    return _POSSIBLE if _ELSEWHERE.fullmatch(written) or (cued and len(number) <= 13) else _NO


def _by_plan(number: str) -> int:
    """`number` opens with its country's code."""
    import phonenumbers

    try:
        parsed = phonenumbers.parse(f"+{number}")
    except phonenumbers.NumberParseException:
        return _NO
    whole = phonenumbers.is_possible_number_with_reason(parsed)
    if whole != phonenumbers.ValidationResult.IS_POSSIBLE:
        return _NO
    return _VALID if phonenumbers.is_valid_number(parsed) else _POSSIBLE
