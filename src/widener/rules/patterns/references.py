"""Codes after a word that names them: "case no. 48213/07", "MRN 4471902", "staffId=E20931"."""

from collections.abc import Iterator

import regex

from widener.document import Span
from widener.rules.figures import is_cited, is_counted, is_quantity, is_statute
from widener.rules.patterns.dates import date_end
from widener.rules.patterns.phones import find_phones
from widener.rules.shapes import DASH, GAP, SPACE, WORD, WRAP, any_of, before, digits, shape

_PART = r"[A-Za-z\d]{1,40}+"
_WHOLE = rf"{_PART}(?:(?:{DASH}|[/._]|(?<=\d):(?=\d\d-)){_PART}){{0,9}}+"
_CODE = shape(  # "AB 12 3456 C" is one code
    rf"(?<!{WORD}|[\p{{Sc}}@]|\w[/.\-](?<!(?i:no|nr|ref)\.))(?=[A-Za-z/._\-]{{0,24}}+ ?\d)"
    rf"(?!(?i:no|nr|ref)\.|(?:NO|ID|REF|IS) )(?:(?P<prefix>[A-Z]{{1,3}}) )?"
    rf"(?P<first>(?=[A-Za-z/._\-]{{0,24}}+\d){_WHOLE})"
    rf"(?P<more>(?:{SPACE}|(?<=\b\d{{2,4}}){WRAP}(?=\d{{3,4}}\b))"
    rf"(?<=\b[A-Z\d]{{1,6}}\s{{1,42}})(?=[A-Z]?\d[A-Z\d]{{1,7}}\b)(?![\d/.\-]{{0,9}}\p{{Ll}}|\d{{1,8}}[.,:]\d){_WHOLE}){{0,5}}(?!{WORD}|@)"
)
_NUMBER_WORDS = any_of("number numbers no nos nr num n\u00b0 n\u00ba # code")
# Each of these names a code with no "number" after it.
_NAMES = any_of(
    "id ids identifier ref refs reference mrn urn utr vin imei serial s/n passport ssn nino nhs "
    "social_security social_insurance national_insurance medicare medicaid aadhaar pesel "
    "personnummer sort_code acct a/c npi uid"
)
_CAPITALS = any_of("SIN TFN BSN EIN ITIN TIN DNI CPF NI CHI PNC CAD VAT PO")
# So do these, but counts and years follow them too.
_THINGS = any_of(
    "case claim ticket account policy invoice docket incident booking application applications "
    "employee staff member membership customer patient student tenancy tracking routing card "
    "licence license badge"
)
# What these number is public, or is part of a document.
_PUBLIC = any_of(
    "page line row clause section paragraph article rule item chapter volume issue exhibit "
    "schedule annex appendix amendment figure table step version build release model part error "
    "status exit fault response port law act decree decree-law regulation directive protocol "
    "resolution ordinance statute convention recommendation circular gazette standard form "
    "isbn issn room flight route zip post postal area country dialling colour color dress "
    "the a source civil criminal penal revenue box suite"
)
_PHONES = any_of("phone telephone tel fax mobile cell pager extension ext dial-in")
_MARKS = r"[\s.,:=#*|\"'(\[\-\u2013]{0,24}"
_OPENS = r"(?:(?<!\p{L})|(?<=\p{Ll})(?=\p{Lu}))"  # a word, or a part of accountNumber
_CUE = shape(
    rf"(?r)(?:{_OPENS}(?:(?P<name>(?i:{_NAMES})|{_CAPITALS})|(?P<thing>(?i:{_THINGS})))"
    rf"(?:[\s._(\-]{{0,22}}(?P<number>(?i:{_NUMBER_WORDS})))?"
    rf"|(?:{_OPENS}|(?=#))(?!(?<==[\"']?|&)#)(?P<number>(?i:{_NUMBER_WORDS})))"
    rf"(?:\.?\s{{1,22}}(?i:is|was|are))?(?P<marks>{_MARKS})"
)
_OF_NO_ONE = shape(rf"(?ri)\b(?:{_PUBLIC}|{_PHONES})(?:(?<!\ba)s)?[\s._:(\-]{{0,22}}")
_SENTENCE_END = shape(r"(?<!\b(?i:nos?|nr|num|refs?|acct))\.\s|,|\n\s*\n")
_YEARS = shape(r"(?:19|20)\d\d(?:[/\-](?:19|20)?\d\d)?")
_AND = shape(rf"(?:,?{GAP}(?:and|or|&)|,){GAP}")


def find_references(text: str) -> Iterator[Span]:
    at, last_end, last_form = 0, 0, ""
    while code := _CODE.search(text, at):
        start, end = code.start(), _end(text, code)
        at = code.start("first") if code["prefix"] else code.end("first")
        value = text[start:end]
        if len(value) < 3:
            continue
        follows = last_end and _AND.fullmatch(text, last_end, start)
        if (follows and _form(value) == last_form) or _is_named(text, start, end):
            yield start, end
            at, last_end, last_form = end, end, _form(value)


def _end(text: str, code: regex.Match[str]) -> int:
    """Spaced groups belong to the code up to one that opens a date."""
    end = code.end("first")
    for start, stop in code.spans("more"):
        if date_end(text, start + 1):
            break
        end = stop
    return end


def _form(value: str) -> str:
    """What the codes of one list share: 131/02 and 48213/07, or plain numbers of one length."""
    return regex.sub(r"\d" if value.isdecimal() else r"\d{3,}", "0", regex.sub(r"\d", "1", value))


def _is_named(text: str, start: int, end: int) -> bool:
    cue = before(_CUE, text, start)
    if not cue or _SENTENCE_END.search(text, cue.start("marks"), start):
        return False
    value = text[start:end]
    n_digits = len(digits(value))
    if n_digits < 3 and not (cue["name"] or cue["number"]):
        return False
    if (n_digits < 3 and len(value) < 6) or is_statute(value):
        return False
    if is_quantity(value) and (n_digits < 6 or "." in value):
        return False
    if _YEARS.fullmatch(value) and not (cue["number"] and (cue["name"] or cue["thing"])):
        return False
    if date_end(text, start) >= end and "sort" not in cue[0].lower():
        return False
    if cue["name"] or (cue["thing"] and cue["number"]):
        return True
    # "Number" or a thing's name alone says less, so the code must be no count and no phone's.
    if is_cited(text, start) or (cue["number"] and before(_OF_NO_ONE, text, cue.start())):
        return False
    if value.isdecimal() and (n_digits < 4 or is_counted(text, start, end)):
        return False
    return all(at > 0 for at, _ in find_phones(value))
