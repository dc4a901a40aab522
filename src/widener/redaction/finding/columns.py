"""What a table's column holds, as its heading says or else as most of its cells do."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import regex

from widener.labels import PERSON, grouping_of, kind_of

KEEP = "keep"  # in place of a label, for a column that stays as it is

_LEAST_VOTES = 2
_LONGEST_VALUE = 8  # words. A longer cell is prose, whatever its column, unless it is an address.
_NUMBER = r"(?: (?:number|no|nr|num))?"
_SOMEONE = (
    r"(?:first|last|given|family|full|middle|maiden|legal|preferred|known|display|fore|sur|nick"
    r"|[fl]|patient|client|customer|tenant|employee|staff|student|pupil|member|contact|applicant"
    r"|claimant|child|parent|mother|father|spouse|partner|guardian|manager|owner|holder|person)"
)
_COUNTED = r"(?:row|line|page|item|version|step|sequence|seq|part|clause|section|week|room|model)"
# Each is matched against the end of a heading, where English has the word that says what it is:
# an "account number" is a number, and an "account status" is not. The first to match wins.
_HEADINGS = {
    "BIRTH": r"d ?o ?b|birth ?(?:date|day|year)|(?:date|year) of birth|born",
    "AGE": r"age",
    "EMAIL": r"e ?mail(?: address)?",
    "IP": r"ip(?: addr(?:ess)?)?",
    "PHONE": rf"(?:(?:tele|cell)?phone|tel|mobile|mob|fax|landline|pager|ext(?:ension)?){_NUMBER}"
    r"|(?:contact|cell) (?:number|no)|msisdn",
    "IBAN": "iban",
    "CARD": rf"(?:credit|debit|payment) card{_NUMBER}|^card{_NUMBER}",
    "SECRET": r"pass ?(?:word|code|phrase)(?: hash)?|passwd|pwd|pin|secret|token|cv[vc]"
    r"|(?:api|access|private|secret|licen[cs]e) key|(?:access|door|security) (?:code|answer)",
    "ADDRESS": r"(?<!mac |web )addr(?:ess)?(?: line)?|street|post ?code|postal code|zip(?: ?code)?"
    r"|eircode|lat(?:itude)?|lon|lng|longitude|coordinates|(?:house|flat) (?:number|no)",
    "ID": rf"(?<!^|\b{_COUNTED} )(?:number|no|nr|num|id|identifier)|ref(?:erence)?|[gu]uid|ssn|sin"
    r"|nino|ni|nhs|mrn|urn|tin|utr|vin|imei|serial|passport|licen[cs]e|plate|reg(?:istration)?"
    r"|account|acct|sort code",
    "USER": r"user ?name|login|logon|handle|screen name",
    PERSON: rf"{_SOMEONE}(?: s)? ?names?|name of {_SOMEONE}|next of kin",
    "JOB": r"job title|occupation|profession",
    "HEALTH": r"diagnos[ie]s|disabilit(?:y|ies)|allerg(?:y|ies)|(?:medical|health) conditions?",
    "GROUP": r"nationality|ethnicity|ethnic (?:group|origin)|religion|sexual orientation|caste",
    "MONEY": r"salary|wages?|pay|income|earnings|arrears",
    "LOC": r"town|city|village|county|birth ?place|place of birth",
    "ORG": r"employer|(?:company|employer|school) name",
    "DATE": r"date",
}
_ENDINGS = {label: regex.compile(rf"(?:^| )(?:{one})$") for label, one in _HEADINGS.items()}
_ALIASES = {"USER": "ID"}  # an ID that needs no digit
_NEEDS = {
    **dict.fromkeys(("BIRTH", "AGE", "IP", "MONEY", "DATE"), regex.compile(r"\d")),
    "ID": regex.compile(r"^(?=.{3}).*\d"),  # a shorter one only counts the rows
    **dict.fromkeys(("PHONE", "IBAN", "CARD"), regex.compile(r"\d\D?\d\D?\d")),
    "EMAIL": regex.compile("@"),
    PERSON: regex.compile(r"\p{L}"),
}
_WORD = regex.compile(r"\p{Lu}++(?!\p{Ll})|\p{Lu}?\p{Ll}++|#")
_REMARK = regex.compile(r"(?<=\w\s*)\([^()]*\)")  # Phone (home)
_QUALIFIER = regex.compile(r"(?<=.)(?: (?:home|work|primary|secondary|alt|other|new|old))+$")
_NOTHING = regex.compile(
    r"(?i)\W*+(?:n/?a|none|null|nil|nan|unknown|tb[acd]|true|false|yes|no|total"
    r"|not (?:known|given|stated|provided|applicable)|prefer not to say)?\W*+"
)


def plain_heading(heading: str) -> str:
    """Its words in lower case, however they are joined: `accountNumber`, `ACCOUNT_NUMBER_2`."""
    words = _WORD.findall(_REMARK.sub("", heading[:200]))
    return _QUALIFIER.sub("", " ".join(words).lower().replace("#", "no"))


def identity(heading: str) -> str:
    """The same for a heading however a user types it."""
    return "".join(filter(str.isalnum, heading.casefold())) or heading


@lru_cache(maxsize=4096)
def _said(heading: str) -> str | None:
    words = plain_heading(heading)
    return next((label for label, ending in _ENDINGS.items() if ending.search(words)), None)


def by_heading(heading: str) -> str | None:
    said = _said(heading)
    return said and _ALIASES.get(said, said)


def by_cells(found: Mapping[str, int], n_cells: int) -> str | None:
    """`found` counts, by label, the cells that are wholly one find. Most must be of one kind."""
    kinds: Counter[str] = Counter()
    for label, n in found.items():
        kinds[kind_of(label)] += n
    for kind, n in kinds.most_common(1):
        if n >= _LEAST_VOTES and 2 * n > n_cells:
            return max((label for label in found if kind_of(label) == kind), key=found.__getitem__)
    return None


def is_filled(text: str) -> bool:
    return not _NOTHING.fullmatch(text)


def fits(text: str, label: str, heading: str) -> bool:
    """Whether a cell can be what its column is: "ask at the desk" is no phone number."""
    needed = _NEEDS.get(_said(heading) or label)
    is_prose = len(text.split(None, _LONGEST_VALUE)) > _LONGEST_VALUE and label != "ADDRESS"
    is_name = grouping_of(label) in ("people", "things")
    if is_prose or not is_filled(text) or (is_name and not any(map(str.isalpha, text))):
        return False
    return not needed or bool(needed.search(text))
