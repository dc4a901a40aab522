"""Figures that explain themselves: quantities, times, and the numbers of laws and standards."""

from widener.rules.shapes import DASH, any_of, before, shape

_UNITS = any_of(
    "mg mcg ug \u00b5g \u03bcg ng g kg ml dl l cl iu mmol umol mol meq mmhg bpm kcal cal units "
    "mm cm m km nm in ft yd mi sqft sqm m2 m3 cm2 km2 ha lb lbs oz st mph kph kmh rpm psi cc "
    "kb mb gb tb kib mib gib kbps mbps gbps kbit mbit gbit "
    "bit bits bytes hz khz mhz ghz px pt dpi fps db "
    "w kw mw gw kwh mwh gwh v kv kva mah hp btu mmbtu mcf mmcf bcf dth bbl tons tonnes "
    "ns ms s sec secs min mins h hr hrs hour hours d day days wk wks week weeks mo month months "
    "y yr yrs year years yo k mn bn million billion p pc pp bp bps x c f am pm nd rd th"
)
_CURRENCIES = any_of("USD EUR GBP CHF CAD AUD JPY CNY RMB INR SEK NOK DKK PLN TRY TRL RUB Rs")
_NUMBER = r"\d{1,5}(?:\.\d{1,4})?"
_MEASURE = rf"(?!\d{{5}}\p{{L}}\b){_NUMBER}-?(?i:{_UNITS})"  # 48213K is a code
_CLOCK = r"[0-2]?\d(?:[.h]?[0-5]\d)?(?i:[ap]\.?m)?"
_QUANTITY = shape(
    rf"(?:{_NUMBER}(?i:{_UNITS})?(?:{DASH}|[/x])){{0,3}}{_MEASURE}"
    rf"(?:/(?:{_NUMBER})?\p{{L}}{{1,6}}){{0,2}}"
    rf"|(?:{_NUMBER}{DASH})?\d{{1,4}}(?:\.\d{{1,2}})?(?i:{_UNITS})?"
    rf"(?:{DASH}\p{{L}}\p{{Ll}}{{1,20}}){{1,4}}"  # 14-day
    rf"|\d{{1,5}}\.\d{{1,20}}(?:[eE]-?\d{{1,3}})?|\d{{1,12}}\.\d\d?|{_NUMBER}(?:x{_NUMBER}){{1,2}}"
    rf"|{_CURRENCIES}\.?\d{{1,9}}(?:\.\d\d?)?(?i:k|m|bn)?|\d{{1,9}}(?:\.\d\d)?{_CURRENCIES}"
    r"|\d(?:ft|st|lb)\d\d?(?:in|lb|oz)?|\d\d?h\d\dm?"
)
_TIME = shape(rf"{_CLOCK}(?:{DASH}{_CLOCK})?(?<=[mM])|[0-2]\d[0-5]\d{DASH}[0-2]\d[0-5][05]")
_STATUTE = shape(r"\d{1,4}/\d{1,4}/(?:EC|EEC|EU|JHA|CFSP|Euratom)|[CT]-\d{1,3}/\d\d")
_BODIES = any_of(
    "ISO IEC IEEE BS EN DIN ANSI ASTM RFC NIST SP FIPS IFRS IAS ASC SAE CVE CWE ISBN ISSN"
)
_LAWS = any_of(
    "regulation directive law act decree resolution section sections article articles "
    "rule rules clause paragraph chapter form version u\\.s\\.c c\\.f\\.r cfr usc gdpr"
)
_STANDARD = shape(rf"(?:iso|{_BODIES})(?:[/\-]{_BODIES})?-?\d[\d.\-]{{0,20}}")
_CITES = shape(
    rf"(?r)(?:\b{_BODIES}(?:-1[03])?:?|\b(?i:{_LAWS})s?\.?|\u00a7"
    r"|\((?:EU|EC|EEC)\)|\bEU|\bSI)(?:\s{1,3}(?i:no)\.?)?\s{0,22}"
)
_MONEY_BEFORE = shape(rf"(?r)(?:\p{{Sc}}|\b{_CURRENCIES}\.?) {{0,2}}")
_COUNTED = any_of(
    "people persons employees staff users customers patients residents inhabitants votes shares "
    "words pages copies rows records items times miles metres meters kilometres feet acres "
    "hectares square sq litres gallons barrels pounds dollars euros percent per"
)
_UNIT_AFTER = shape(
    rf" ?[%\u00b0]| ?\p{{Sc}}(?!\d)"
    rf"| (?:(?i:{_COUNTED}|(?!(?:in|am|pm|st|rd)\b|\w\b){_UNITS})|{_CURRENCIES})\b"
)


def is_quantity(token: str) -> bool:
    """A decimal, an ordinal, a time, or a number with its unit."""
    return bool(_QUANTITY.fullmatch(token) or _TIME.fullmatch(token))


def is_statute(token: str) -> bool:
    """The number of an EU law or judgment, or of a standard, by its form alone."""
    return bool(_STATUTE.fullmatch(token) or _STANDARD.fullmatch(token))


def is_counted(text: str, start: int, end: int) -> bool:
    """Whether a currency or a unit stands beside this number."""
    return bool(before(_MONEY_BEFORE, text, start) or _UNIT_AFTER.match(text, end))


def is_cited(text: str, start: int) -> bool:
    """Whether the word before this number makes it a law's, a standard's or a clause's."""
    return bool(before(_CITES, text, start))
