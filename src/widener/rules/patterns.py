"""The built-in patterns, by label."""

from collections.abc import Collection, Iterator
from functools import cache

import regex

from widener.rules.shapes import Finder

PATTERN_LABELS = ("EMAIL", "PHONE", "IBAN", "CARD", "URL", "IP", "ID", "DATE", "ADDRESS")
_DIGIT = regex.compile(r"\d")


@cache
def _finders() -> dict[str, Finder]:
    """The more particular come first, and so win a span that two of them find."""
    from widener.rules import accounts, addresses, dates, internet, phones  # slow to compile

    return {
        "EMAIL": internet.find_emails,
        "URL": internet.find_urls,
        "IBAN": accounts.find_ibans,
        "CARD": accounts.find_cards,
        "ID": accounts.find_ids,
        "IP": internet.find_ips,
        "DATE": dates.find_dates,
        "PHONE": phones.find_phones,
        "ADDRESS": addresses.find_addresses,
    }


def find_patterns(text: str, labels: Collection[str]) -> Iterator[tuple[int, int, str]]:
    if not labels:
        return
    has_digits = bool(_DIGIT.search(text))
    for label, find in _finders().items():
        if label in labels and (has_digits or label in ("EMAIL", "URL")):
            yield from ((start, end, label) for start, end in find(text))
