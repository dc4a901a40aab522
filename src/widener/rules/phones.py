"""Phone numbers: by their country's plan, by a telling shape, or after a word such as "tel"."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.shapes import DASH, NOT_IN_IBAN, SPACE, WORD, any_of, digits, shape

_JOINT = rf"(?:{SPACE}?(?:{DASH}|/){SPACE}?|\.|{SPACE}{{1,2}}|{SPACE}?\r?\n)"
_GROUP = r"(?:\(\+?\d{1,5}\)|\d{1,15}+)"
_NUMBER = shape(
    rf"(?=[\d(+])(?<!{WORD}|\d[.:\-]|\b\d\d?/|[+$\u00a3\u20ac]){NOT_IN_IBAN}(?:\+{SPACE}?)?"
    rf"(?P<group>{_GROUP})(?:{_JOINT}?(?P<group>{_GROUP})){{0,7}}"
)
_EXTENSION = shape(rf"(?i),?{SPACE}?(?:x|ext\.?|extension){SPACE}?\d{{1,6}}\b")
_RUNS_ON = shape(rf"{WORD}|[.:\-]\d|%")
_FIGURES = shape(rf"(?r)\d{SPACE}\d{{1,6}}{SPACE}")
_CUES = any_of(
    "tel telephone phone phoned ph mob mobile cell cellphone fax facsimile call called ring dial "
    "whatsapp hotline helpline landline telefon téléphone tél"
)
_CUE = shape(
    rf"(?ri)\b{_CUES}\b(?:\W{{1,3}}(?:me|us|him|her|them|at|on|is|no|number)){{0,3}}\W{{0,6}}"
)
_NORTH_AMERICAN = shape(
    rf"(?:1{_JOINT}?)?(?:\([2-9]\d\d\){_JOINT}?\d{{3}}{_JOINT}?"
    rf"|[2-9]\d\d{_JOINT}\d{{3}}(?:{DASH}|\.))\d{{4}}"
)
_NORTH_AMERICAN_SPACED = shape(r"(?:1\s)?\d{3}\s\d{3}\s\d{4}")
_TRUNK = shape(
    rf"(?:\(0[1-9]\d{{0,3}}\){_JOINT}?|0[1-9]\d{{0,4}}{_JOINT})\d{{2,8}}(?:{_JOINT}\d{{2,6}}){{0,3}}"
)
_ELSEWHERE = shape(  # Brazil, Spain, short numbers after a 0, and unassigned US and UK ones
    r"\([1-9]\d\) ?\d{4,5}[ \-]\d{4}|[6-9]\d\d(?: \d\d){3}|0[1-9]\d? (?:\d{6}|\d{3} \d{3,4})"
    r"|(?:\(1\d\d\) ?|1\d\d-)\d{3}-\d{4}|07\d{9}"
)
_DATE = shape(r"\d\d?([./\-])\d\d?\1(?:19|20)\d\d\b|(?:19|20)\d\d(?:-\d\d-\d\d|-(?:19|20)\d\d)\b")


def find_phones(text: str) -> Iterator[Span]:
    at = last_end = 0
    while match := _NUMBER.search(text, at):
        start, at = match.start(), match.ends("group")[0]
        if len(match[0]) < 7:
            continue
        cued = bool(_CUE.match(text, max(0, start - 40), start))
        amid_figures = start > last_end + 2 and _FIGURES.match(text, max(0, start - 9), start)
        best, surest = None, 1 if amid_figures else 0
        for end in reversed(match.ends("group")):  # other figures may follow the number
            extension = _EXTENSION.match(text, end)
            if extension or not _RUNS_ON.match(text, end):
                sureness = _sureness(text[start:end], cued)
                if sureness > surest:
                    best, surest = extension.end() if extension else end, sureness
        if best:
            yield start, best
            at = last_end = best


def _sureness(written: str, cued: bool) -> int:
    """2 for a number that a numbering plan allows, 1 for one that looks right, and else 0."""
    number = digits(written)
    if not 7 <= len(number) <= 17 or _DATE.match(written):
        return 0
    if "+" in written[:2]:
        return _by_plan(f"+{number}") or int(cued)
    if number.startswith("00"):
        sureness = _by_plan(f"+{number[2:]}")
        return sureness if cued or (sureness == 2 and not written.isdecimal()) else 0
    if _NORTH_AMERICAN.fullmatch(written):
        return 2
    if _NORTH_AMERICAN_SPACED.fullmatch(written) and _by_plan(f"+1{number[-10:]}") == 2:
        return 2
    if number[0] == "0" and 10 <= len(number) <= 12:
        # Most countries that dial 0 first have ten digits; Germany's plan allows nearly any.
        british = len(number) == 11 and _by_plan(f"+44{number[1:]}") == 2
        if _TRUNK.fullmatch(written):
            return 2 if british else 1
        if british and written.isdecimal():
            return 2
    return int(bool(_ELSEWHERE.fullmatch(written)) or (cued and len(number) <= 13))


def _by_plan(number: str) -> int:
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number)
    except phonenumbers.NumberParseException:
        return 0
    whole = phonenumbers.is_possible_number_with_reason(parsed)
    if whole != phonenumbers.ValidationResult.IS_POSSIBLE:
        return 0
    return 1 + phonenumbers.is_valid_number(parsed)
