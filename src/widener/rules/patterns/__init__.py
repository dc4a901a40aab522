"""The built-in patterns, by label."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial

import regex

from widener.document import Span
from widener.labels import TREE
from widener.rules.shapes import Finder

PATTERN_LABELS = (
    "EMAIL", "PHONE", "IBAN", "CARD", "URL", "IP", "ID", "SECRET", "BIRTH", "DATE", "ADDRESS",
)  # fmt: skip
_WITHOUT_DIGITS = ("EMAIL", "URL", "ID", "SECRET")
_DIGIT = regex.compile(r"[\d月]")  # a Chinese date may be all in characters


@cache
def _finders(languages: frozenset[str]) -> list[tuple[str, Finder]]:
    """The more particular come first, and so win a span that two of them find."""
    from widener.rules.patterns import (  # slow to compile
        accounts,
        addresses,
        births,
        coordinates,
        dates,
        emails,
        foreign_dates,
        internet,
        phones,
        plates,
        references,
        secrets,
        user_names,
    )

    def in_each(find: Callable[..., Iterator[Span]], label: str) -> list[tuple[str, Finder]]:
        return [(label, partial(find, language=one)) for one in sorted(languages)]

    return [
        ("EMAIL", emails.find_emails),
        ("URL", internet.find_urls),
        ("IBAN", accounts.find_ibans),
        ("CARD", accounts.find_cards),
        ("SECRET", secrets.find_secrets),
        ("BIRTH", births.find_births),
        *in_each(foreign_dates.find_births, "BIRTH"),
        ("ID", accounts.find_state_numbers),
        ("IP", internet.find_ips),
        ("ID", internet.find_macs),
        ("ID", references.find_references),
        ("ID", plates.find_plates),
        ("ID", user_names.find_user_names),
        ("DATE", dates.find_dates),
        *in_each(foreign_dates.find_dates, "DATE"),
        ("PHONE", phones.find_phones),
        ("ADDRESS", addresses.find_addresses),
        ("ADDRESS", coordinates.find_coordinates),
    ]


def find_patterns(
    text: str, labels: Collection[str], languages: Collection[str] = ()
) -> Iterator[tuple[int, int, str]]:
    """A find has the narrowest of `labels` that fits: a birth date is a BIRTH, or else a DATE."""
    if not labels:
        return
    others = frozenset(languages) - {"en"}
    has_digits = bool(_DIGIT.search(text))
    seen: set[tuple[Span, str]] = set()
    for own, find in _finders(others):
        fitting = [label for label in TREE.lineage(own) if label in labels]
        if fitting and (has_digits or own in _WITHOUT_DIGITS):
            for span in find(text):
                if (span, own) not in seen:
                    seen.update((span, label) for label in fitting)
                    yield *span, fitting[0]
