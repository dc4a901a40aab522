"""The built-in patterns, by label."""

from collections.abc import Callable, Iterable, Iterator

import regex

from widener.document import Span

_EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8}")
_FINDERS: dict[str, Callable[[str], Iterable[Span]]] = {
    "EMAIL": lambda text: (match.span() for match in _EMAIL.finditer(text)),
}
PATTERN_LABELS = ("EMAIL", "PHONE", "IBAN", "CARD", "URL", "IP", "ID", "DATE", "ADDRESS")


def find_patterns(text: str, labels: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    for label in labels:
        if label in _FINDERS:
            yield from ((start, end, label) for start, end in _FINDERS[label](text))
