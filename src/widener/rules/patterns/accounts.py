"""IBANs, payment cards, and the numbers that states give to people."""

from collections.abc import Callable, Iterator

from widener.document import Span
from widener.rules.patterns import checksums
from widener.rules.shapes import DASH, END, GAP, NOT_IN_IBAN, SPACE, START, before, digits, shape

_JOINT = rf"(?:{GAP}|{DASH})"
_IBAN = shape(
    rf"(?<![A-Za-z0-9])(?P<group>[A-Za-z]{{2}} ?[0-9]{{2}}[A-Za-z0-9]{{0,30}}+)"
    rf"(?:{_JOINT}(?P<group>[A-Za-z0-9]{{1,30}}+)){{0,9}}"
)
_CARD = shape(
    rf"(?=\d{{4}}){START}{NOT_IN_IBAN}(?:(?P<end>\d{{12,19}})|\d{{4}}{_JOINT}"
    rf"(?:(?P<end>\d{{6}}{_JOINT}\d{{4,5}})|(?:\d{{4}}{_JOINT}){{2}}(?P<end>\d{{1,4}})"
    rf"(?P<end>{_JOINT}\d{{1,3}})?|\d{{4}}{_JOINT}(?P<end>\d{{4,5}}))){END}"
)
_ISSUED = shape(
    r"4(?:\d{12}|\d{15}|\d{18})"  # Visa
    r"|(?:5[0-8]|2[2-7])\d{14}"  # Mastercard, Maestro and Mir
    r"|3[47]\d{13}|3[0689]\d{12}(?:\d\d)?"  # American Express and Diners
    r"|(?:35|6\d)\d{14,17}"  # JCB, Discover, UnionPay and RuPay
    r"|8[12]\d{14}"  # RuPay
    r"|(?:50(?:18|20|38)|5612|5893|6304|6390|6759|676[1-3]|0604)\d{8,15}"  # Maestro, of any length
)
_LAST_FOUR = shape(rf"(?<=[\s*xX\u2022])\d{{4}}{END}")
_HIDDEN = shape(  # what stands for the rest of the number
    r"(?r)(?:(?i:card|visa|amex)(?: number| no\.)?,? \(?(?:ending|ends)(?: in| with)?:?\s{1,22}"
    r"|(?P<starred>(?<![\w*])(?:\d{4,6}[ \-]?(?:[*xX\u2022][ \-]?){6,12}"
    r"|(?:[*xX\u2022][ \-]?){11,12})))"
)

_MONTH, _DAY = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_IDS: list[tuple[str, Callable[[str], bool]]] = [
    # United States: social security and taxpayer numbers
    (
        rf"(?!000|666)[0-9]{{3}}(?P<by>{DASH}|{SPACE})(?!00)[0-9]{{2}}(?P=by)(?!0000)[0-9]{{4}}",
        bool,
    ),
    (rf"[A-Z]{{2}}(?:{GAP}?[0-9]{{2}}){{3}}{GAP}?[A-D]", bool),  # UK: national insurance
    (r"[0-9]{3}-[0-9]{3}-[0-9]{3}", checksums.luhn),  # Canada
    (  # with spaces, where it is no amount
        rf"(?<!(?:[\d\p{{Sc}}]|\b(?:EUR|USD|GBP|CAD)){SPACE}?)[0-79][0-9]{{2}}(?:{GAP}[0-9]{{3}}){{2}}"
        rf"(?!,\d|{SPACE}?(?:\d{{3}}|\p{{Sc}}|EUR|USD|GBP|CAD|euros|dollars))",
        checksums.luhn,
    ),
    (r"(?:[0-9]{2}\.?|[XYZ]-?[0-9]\.?)[0-9]{3}\.?[0-9]{3}-?[A-Z]", checksums.spanish),
    (r"[A-Z]{6}[0-9L-V]{2}[A-EHLMPRST][0-9L-V]{2}[A-Z][0-9L-V]{3}[A-Z]", checksums.italian),
    (rf"{_DAY}{_MONTH}[0-9]{{2}}[\-+A-FU-Y][0-9]{{3}}[0-9A-Y]", checksums.finnish),
    (  # Sweden
        rf"(?:(?:19|20)?[0-9]{{2}}{_MONTH}[0-9]{{2}}[\-+]|(?:19|20)[0-9]{{2}}{_MONTH}{_DAY} ?)"
        r"[0-9]{4}",
        lambda value: checksums.luhn(value[-10:]),
    ),
    (r"[12](?: ?[0-9]{2}){2} ?(?:[0-9]{2}|2[AB])(?: ?[0-9]{3}){2} ?[0-9]{2}", checksums.french),
    (r"[0-9]{3}\.[0-9]{3}\.[0-9]{3}-[0-9]{2}", checksums.brazilian),
    (rf"[1-8][0-9]{{5}}(?:19|20)[0-9]{{2}}{_MONTH}{_DAY}[0-9]{{3}}[0-9X]", checksums.chinese),
    (r"(?<!\d )[2-9][0-9]{3} [0-9]{4} [0-9]{4}(?! \d)", checksums.verhoeff),  # India: Aadhaar
    (r"[A-Z]{3}[ABCFGHJLPT][A-Z][0-9]{4}[A-Z]", bool),  # India: PAN
]
_ID = shape(
    rf"(?=[A-Z]{{0,6}}[ \-]?[0-9]){START}{NOT_IN_IBAN}"
    rf"(?:{'|'.join(f'(?P<id{i}>{form})' for i, (form, _) in enumerate(_IDS))}){END}"
)


def _compact(text: str) -> str:
    return "".join(filter(str.isalnum, text)).upper()


def find_ibans(text: str) -> Iterator[Span]:
    for match in _IBAN.finditer(text, overlapped=True):
        for end in match.ends("group"):  # the words after it look like more groups
            if _is_iban(_compact(text[match.start() : end])):
                yield match.start(), end
                break


def _is_iban(value: str) -> bool:
    return sum(map(str.isdigit, value)) >= 6 and checksums.iban(value)


def find_cards(text: str) -> Iterator[Span]:
    at = 0
    while match := _CARD.search(text, at):
        at = match.start() + 1
        for end in match.ends("end"):  # three more digits may be its security code
            number = digits(text[match.start() : end])
            if _ISSUED.fullmatch(number) and checksums.luhn(number):
                yield match.start(), end
                at = end
                break
    for match in _LAST_FOUR.finditer(text):
        if rest := before(_HIDDEN, text, match.start()):
            yield rest.start() if rest["starred"] else match.start(), match.end()


def find_state_numbers(text: str) -> Iterator[Span]:
    for match in _ID.finditer(text):
        _, is_valid = next(one for i, one in enumerate(_IDS) if match[f"id{i}"])
        if is_valid(_compact(match[0])):
            yield match.span()
