"""Postal addresses: a street with its number, the lines up to its postcode, or a postcode alone."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.shapes import DASH, GAP, SPACE, WIDE_GAP, any_of, shape

_BREAK = rf"(?: ?,{WIDE_GAP}?|{GAP})"
_NAME = r"(?:(?:St|Mt|Ft|[NSEW])\.|\p{Lu}[\p{L}\p{M}'\u2019\-]{0,24}+|\d{1,3}(?i:st|nd|rd|th)\b)"
_NUMBER = rf"\d{{1,5}}[A-Za-z]?(?:(?:{DASH}|/)\d{{1,5}}[A-Za-z]?)?\b"
_UNITS = any_of("flat apartment apt suite ste unit room floor level building")
_UNIT = (
    rf"(?:(?:(?i:{_UNITS})\.? #?|# ?)(?:\d{{1,5}}[A-Za-z]?|[A-Z]\d{{0,4}})\b"
    r"|\d{1,3}(?i:st|nd|rd|th) (?i:floor)\b)"
)
_STREETS = any_of("street road avenue lane boulevard crescent terrace parkway")
_OTHER_STREETS = any_of(
    "drive way close court place square gardens grove hill park row walk mews parade circle plaza "
    "highway trail alley quay wharf green rise loop gate broadway embankment"
)
_SHORT_STREETS = any_of("st rd ave av blvd ln dr ct pl sq pkwy hwy cres gdns")
_STREET = rf"(?=\p{{Lu}})(?i:{_STREETS}\b|{_OTHER_STREETS}\b|{_SHORT_STREETS}\b(?:\.(?=,))?)"
_COMPASS = (
    r"(?:\.?,? (?:[NS][EW]\b|[NS]\.[EW]\.)| (?:North|South|East|West|[NSEW])\b(?! \p{Lu}|\.\w))?"
)
# "2 hours down the road" and "the 1996 Supreme Court ruling" are no addresses.
_NOT_NAMES = any_of(
    "a an the of on in at to for and or by from per down up off this that way lane mile miles km "
    "year years day days hour hours minute minutes block blocks more new other supreme appeal "
    "appeals federal district county crown magistrates"
)
_LOWER_NAME = rf"(?!{_NOT_NAMES}\b)\p{{Ll}}{{3,20}}"
_COURT = rf"(?i:(?:{_NOT_NAMES}|high) court)"
_ENDINGS = any_of(
    "straße strasse str\\. weg platz allee gasse straat laan gracht plein katu tie gatan vägen "
    "gade vej veien"
)
_OPENINGS = any_of("Calle Avenida Paseo Plaza Carrer Via Viale Piazza Corso Rua")
_LINK = any_of("de del della di da do dos du des la las le los")
_FOREIGN_NAME = rf"(?:{_LINK} ){{0,2}}(?:[dl]['\u2019])?{_NAME}"

_STATES = any_of(
    "AL AK AZ AR CA CO CT DE DC D\\.C\\. FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE "
    "NV NH NJ NM NY NC ND OH OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY"
)
_ZIP = r"\d{5}(?:-\d{4})?"
_BRITISH_CODE = rf"[A-PR-UWYZ][A-Y]?\d[A-Z\d]?{GAP}\d[ABD-HJLNP-UW-Z]{{2}}"
_CANADIAN_CODE = r"[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d"
_IRISH_CODE = r"[AC-FHKNPRTV-Y]\d\d (?=\d{0,3}[A-Z])[AC-FHKNPRTV-Y][\dAC-FHKNPRTV-Y]{3}"
_CODE = (
    rf"(?:{_BRITISH_CODE}|{_IRISH_CODE}|{_CANADIAN_CODE}|{_STATES},?{GAP}{_ZIP}"
    rf"|(?:NSW|VIC|QLD|SA|WA|TAS|NT|ACT) \d{{4}})\b"
)
_TOWNS = rf"(?:{_BREAK}(?:{_NAME}|upon|on|under)){{0,7}}?"
_TO_CODE = rf"\.?{_TOWNS}{_BREAK}{_CODE}"
_TO_PLAIN_CODE = rf"\.?{_TOWNS}{_BREAK}(?:{_ZIP}|\d{{6}}|[A-Z]{{1,2}}\d[A-Z\d]?\d[A-Z]{{2}})\b"
_CODE_AND_TOWN = (
    rf"{_BREAK}(?:[A-Z]{{1,2}}-)?"
    rf"(?:\d{{4}} ?[A-Z]{{2}}|\d{{4,5}}|\d{{3}} \d\d|\d{{4}}-\d{{3}}) {_NAME}"
)
_REST = rf"(?:\.?{_BREAK}{_UNIT}){{0,2}}(?:{_TO_CODE}|{_CODE_AND_TOWN}|{_TO_PLAIN_CODE})?"

# Park of Commerce Blvd. Before "Court" or "Park", such words more often name an institution.
_LINKED_NAME = (
    rf"(?:{_NAME}{GAP}){{1,2}}(?:(?:of|the|and|&|on|{_LINK}){GAP}){{1,2}}(?:{_NAME}{GAP}){{1,2}}"
    rf"(?=(?i:{_STREETS}|{_SHORT_STREETS}|drive|way)\b)"
)

_FORMS = [
    rf"(?:{_UNIT}{_BREAK}){{0,2}}(?:"
    rf"{_NUMBER},?(?:{SPACE}|{GAP}(?=(?:{_NAME} ){{1,4}}(?i:{_STREETS})))"  # not a list of scores
    rf"(?!{_COURT})(?:(?:{_NAME}{GAP}){{1,4}}|{_LINKED_NAME}){_STREET}{_COMPASS}{_REST}"
    rf"|{_NUMBER} (?:Avenue|Boulevard) of (?:the )?{_NAME}{_REST}"
    rf"|{_NUMBER} (?:{_LOWER_NAME} ){{1,2}}(?:street|road|avenue|lane|terrace|crescent|rd|ave)\b"
    rf"(?:(?:{_BREAK}{_LOWER_NAME}){{0,3}}{_BREAK}(?i:{_BRITISH_CODE})\b|{_REST})"
    rf"|{_NUMBER},? {_NAME}(?: {_NAME}){{0,3}}(?:{_BREAK}{_UNIT})?{_TO_CODE})",
    rf"(?:(?:{_NAME} ){{1,2}}(?:House|Cottage|Farm|Lodge){_BREAK})?"
    rf"(?:{_NAME} ){{1,3}}{_STREET}{_TO_CODE}",
    rf"{_NUMBER}(?: bis)?,? (?i:rue|avenue|boulevard|place|quai|chemin|impasse|allée)"
    rf"(?: {_FOREIGN_NAME}){{1,4}}{_REST}",
    rf"(?:\p{{Lu}}[\p{{L}}\-]{{2,30}}(?i:{_ENDINGS})|{_NAME} (?:Straße|Strasse|Str\.|Allee|Platz)"
    rf"|{_OPENINGS}(?: {_FOREIGN_NAME}){{1,4}},?) \d{{1,3}}[a-zA-Z]?\b{_REST}",
    rf"(?i:P\.? ?O\.? Box|Post Office Box) \d{{1,6}}\b{_REST}",
    rf"(?:{_NAME} ){{0,2}}{_NAME},{GAP}{_STATES} {_ZIP}\b",
    rf"(?:{_BRITISH_CODE}|{_CANADIAN_CODE})\b",
]
_ADDRESS = shape(
    rf"(?<![\w$\u00a3\u20ac]|\d[.,:/\-])(?=[\d\p{{Lu}}#]|(?:{_UNITS}) )(?:{'|'.join(_FORMS)})"
)


def find_addresses(text: str) -> Iterator[Span]:
    return (match.span() for match in _ADDRESS.finditer(text))
