"""Tags in IO, IOB1, IOB2, BIOES and BILOU, to and from spans of words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, get_args

Scheme = Literal["io", "iob1", "iob2", "bioes", "bilou"]
SCHEMES: tuple[Scheme, ...] = get_args(Scheme)

WordSpan = tuple[int, int, str]  # first word, one past the last, label

UNTYPED = "ENTITY"  # the label of tags that have none: B, I, O
PREFIXED = re.compile(r"([BIESLUM])[-_](\S.*)", re.IGNORECASE)
_SUFFIXED = re.compile(r"(.+)[-_]([BI])")
_ROLES = {"L": "E", "U": "S", "M": "I"}


@lru_cache(maxsize=4096)
def split_tag(tag: str) -> tuple[str, str]:
    """A tag's role (O, B, I, E or S) and its label. A bare label is an IO tag."""
    if tag in ("O", "o", "0"):
        return "O", ""
    if tag in ("B", "I"):
        return tag, UNTYPED
    if match := PREFIXED.fullmatch(tag):
        prefix, label = match.groups()
        if prefix.islower():  # the whole tag was lower-cased
            prefix, label = prefix.upper(), label.upper()
        return _ROLES.get(prefix, prefix), label
    if match := _SUFFIXED.fullmatch(tag):
        return match[2], match[1]
    return "I", tag


def continues(previous: str, tag: str) -> bool:
    """Whether `tag` carries on the entity that `previous` is in, by conlleval's rules."""
    (role_before, label_before), (role, label) = split_tag(previous), split_tag(tag)
    return role in "IE" and role_before in "BI" and label == label_before


def tag_spans(tags: Sequence[str]) -> list[WordSpan]:
    """The entities that conlleval finds: a tag that cannot continue an entity opens one."""
    spans: list[WordSpan] = []
    for i, tag in enumerate(tags):
        if tag == "O":
            continue
        role, label = split_tag(tag)
        if i and continues(tags[i - 1], tag):
            spans[-1] = (spans[-1][0], i + 1, label)
        elif role != "O":
            spans.append((i, i + 1, label))
    return spans


def span_tags(spans: Iterable[WordSpan], n_words: int, scheme: Scheme = "iob2") -> list[str]:
    """Tags for spans that are in order and do not overlap."""
    tags = ["O"] * n_words
    before = None
    for first, stop, label in spans:
        tags[first:stop] = [f"I-{label}"] * (stop - first)
        if scheme != "io" and (scheme != "iob1" or before == (first, label)):
            tags[first] = f"B-{label}"
        if scheme in ("bioes", "bilou"):
            last, only = "ES" if scheme == "bioes" else "LU"
            tags[stop - 1] = f"{only if stop - first == 1 else last}-{label}"
        before = (stop, label)
    return tags


def illegal_spans(tags: Sequence[str], scheme: Scheme) -> list[WordSpan]:
    """The entities that are not written as the scheme would write them."""
    spans = tag_spans(tags)
    proper = span_tags(spans, len(tags), scheme)
    return [
        span
        for span in spans
        if any(split_tag(tags[i]) != split_tag(proper[i]) for i in range(span[0], span[1]))
    ]


class SchemeEvidence:
    """Tells a corpus's scheme from its tags, letting a few faulty entities be outvoted."""

    def __init__(self, sentences: Iterable[Sequence[str]] = ()) -> None:
        self._counts: Counter[str] = Counter()
        for tags in sentences:
            self.add(tags)

    def add(self, tags: Sequence[str]) -> None:
        before = None
        for first, stop, label in tag_spans(tags):
            if split_tag(tags[stop - 1])[0] in "ES":
                self._counts["bilou" if tags[stop - 1][0] in "LUlu" else "bioes"] += 1
            elif split_tag(tags[first])[0] != "B":
                self._counts["io"] += 1
            else:
                self._counts["touching" if before == (first, label) else "iob2"] += 1
            before = (stop, label)

    @property
    def scheme(self) -> Scheme:
        candidates: tuple[Scheme, ...] = ("iob2", "bioes", "bilou", "io")
        best = max(candidates, key=lambda scheme: self._counts[scheme])
        return "iob1" if best == "io" and self._counts["touching"] else best
