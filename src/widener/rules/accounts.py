"""IBANs, payment cards, and the numbers that states give to people."""

from collections.abc import Callable, Iterator

from widener.document import Span
from widener.rules import checksums
from widener.rules.shapes import DASH, END, GAP, NOT_IN_IBAN, SPACE, START, any_of, digits, shape

_JOINT = rf"(?:{GAP}|{DASH})"
_IBAN = shape(
    rf"(?<![A-Za-z0-9])(?P<group>[A-Za-z]{{2}} ?[0-9]{{2}}[A-Za-z0-9]{{0,30}}+)"
    rf"(?:{_JOINT}(?P<group>[A-Za-z0-9]{{1,30}}+)){{0,9}}"
)
_CARD = shape(
    rf"(?=\d{{4}}){START}{NOT_IN_IBAN}(?:(?P<end>\d{{13,19}})|\d{{4}}{_JOINT}"
    rf"(?:(?P<end>\d{{6}}{_JOINT}\d{{4,5}})|(?:\d{{4}}{_JOINT}){{2}}(?P<end>\d{{1,4}})"
    rf"(?P<end>{_JOINT}\d{{3}})?)){END}"
)
_ISSUED = shape(
    r"4(?:\d{12}|\d{15}|\d{18})"  # Visa
    r"|(?:5[0-8]|2[2-7])\d{14}"  # Mastercard, Maestro and Mir
    r"|3[47]\d{13}|3[0689]\d{12}(?:\d\d)?"  # American Express and Diners
    r"|(?:35|6\d)\d{14,17}"  # JCB, Discover, UnionPay and RuPay
)

_MONTH, _DAY = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_IDS: list[tuple[str, Callable[[str], bool]]] = [
    # United States: social security and taxpayer numbers
    (
        rf"(?!000|666)[0-9]{{3}}(?P<by>{DASH}|{SPACE})(?!00)[0-9]{{2}}(?P=by)(?!0000)[0-9]{{4}}",
        bool,
    ),
    (rf"[A-Z]{{2}}(?:{SPACE}?[0-9]{{2}}){{3}}{SPACE}?[A-D]", bool),  # UK: national insurance
    (r"[0-9]{3}-[0-9]{3}-[0-9]{3}", checksums.luhn),  # Canada
    (r"(?:[0-9]{2}\.?|[XYZ]-?[0-9]\.?)[0-9]{3}\.?[0-9]{3}-?[A-Z]", checksums.spanish),
    (r"[A-Z]{6}[0-9L-V]{2}[A-EHLMPRST][0-9L-V]{2}[A-Z][0-9L-V]{3}[A-Z]", checksums.italian),
    (rf"{_DAY}{_MONTH}[0-9]{{2}}[\-+A-FU-Y][0-9]{{3}}[0-9A-Y]", checksums.finnish),
    (  # Sweden
        rf"(?:19|20)?[0-9]{{2}}{_MONTH}[0-9]{{2}}[\-+][0-9]{{4}}",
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
_NAMES = any_of(
    "passport ssn social_security social_insurance national_insurance nino nhs medicare aadhaar "
    "national_id tax_id taxpayer_id tax_file identity_card id_card id_number sort_code pesel "
    "personnummer steuer-id account_number account_no routing_number"
)
_NAMED_ID = shape(
    rf"\b(?:(?i:{_NAMES}|driv(?:er['\u2019]?s?|ing) licen[cs]e)|SIN|TFN|BSN|EIN|I?TIN|DNI|CPF|NI)\b"
    r"(?i:\W{1,3}(?:number|no|nr|is|was)\b){0,2}[\s.:#(]{0,5}"
    r"(?P<value>(?:[A-Z]{1,2} )?(?=[A-Z\-]{0,6}[0-9])[A-Z0-9]{1,20}+"
    rf"(?:(?:{DASH}|[ ./])(?=[A-Z]?[0-9])[A-Z0-9]{{1,12}}+){{0,5}})(?!\w)"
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
    if not 15 <= len(value) <= 34 or sum(map(str.isdigit, value)) < 6:
        return False
    from schwifty import IBAN

    return IBAN(value, allow_invalid=True).is_valid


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


def find_ids(text: str) -> Iterator[Span]:
    for match in _ID.finditer(text):
        _, is_valid = next(one for i, one in enumerate(_IDS) if match[f"id{i}"])
        if is_valid(_compact(match[0])):
            yield match.span()
    for match in _NAMED_ID.finditer(text):  # a mistyped number that is called one still identifies
        if len(digits(match["value"])) >= 6:
            yield match.span("value")
