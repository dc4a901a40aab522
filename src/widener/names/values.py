"""What patterns find, reduced to what is the same however it is written."""

import regex

from widener.names.words import fold, spelling


def plain_value(text: str, label: str) -> str:
    if label == "URL":  # whose path has case
        host, _, path = regex.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", text).partition("/")
        return f"{host.lower()}/{path.rstrip('/')}"
    if label == "PHONE":
        return _national_number(text)
    text = fold(spelling(text))
    if label in ("EMAIL", "IP"):
        return text
    if label == "DATE":
        text = regex.sub(r"(?<=\d)(?:st|nd|rd|th)\b(?: of\b)?|\b0(?=\d\b)", "", text)
        text = regex.sub(r"^(\p{L}+)\W+(\d\d?)\b", r"\2 \1", text)  # March 12 is 12 March
    return ("" if label in ("IBAN", "CARD", "ID") else " ").join(regex.findall(r"\w+", text))


def _national_number(text: str) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse(regex.sub("^00", "+", text))
    except phonenumbers.NumberParseException:  # it has no country code
        return regex.sub(r"^0+|^1(?=\d{10}$)", "", regex.sub(r"\D", "", text)) or text
    return f"{number.national_number}{number.extension or ''}"
