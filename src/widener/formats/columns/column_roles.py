"""Which column holds the words and which the tags, told from a sample of rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from widener.errors import quote, warn
from widener.files.source import Source
from widener.formats.format import Facts
from widener.tags import split_tag

TAG = re.compile(r"[Oo]|[BIESLUMbieslum][-_][^\W\d].*")
INDEX = re.compile(r"\d+(?:[-.]\d+)?")
_BARE_LABEL = re.compile(r"[^\W\d][\w.:/-]+")
_CHUNKS = {*"NP VP PP ADVP ADJP SBAR PRT CONJP INTJ LST UCP NC VC PC".split()}  # noqa: SIM905
_WORD_HEADERS = ("word", "words", "token", "tokens", "form")
_TAG_HEADERS = (
    "tag",
    "tags",
    "label",
    "labels",
    "ner",
    "ner_tag",
    "ner_tags",
    "ne",
    "entity",
    "bio",
    "iob",
)

Sample = Sequence[Sequence[Sequence[str]]]  # sentences of rows of cells


@dataclass(frozen=True)
class Roles:
    width: int
    word: int
    tag: int | None
    indexed: bool  # the first column numbers the words
    bare: bool  # tags may be labels without a prefix
    other_tags: tuple[int, ...] = ()  # further columns of entity tags

    @property
    def facts(self) -> Facts:
        found = {
            "word_column": self.word + 1,
            "tag_column": None if self.tag is None else self.tag + 1,
        }
        others = {"other_tag_columns": [i + 1 for i in self.other_tags]}
        return Facts(found | others if self.other_tags else found)


def is_header(cells: Sequence[str]) -> bool:
    names = [cell.lower() for cell in cells]
    return any(n in _WORD_HEADERS for n in names) and any(
        n in _TAG_HEADERS or n == "pos" for n in names
    )


def names_words(header: Sequence[str]) -> bool:
    return any(name.lower() in _WORD_HEADERS for name in header)


def tag_kind(values: Counter[str]) -> str | None:
    """What a column holds: "entities", "bare" labels, "chunks", only "outside" tags, or None."""
    total = values.total()
    n_outside = values["O"] + values["o"]
    prefixed = {value: n for value, n in values.items() if len(value) > 1 and TAG.fullmatch(value)}
    if prefixed and 2 * (n_outside + values["0"] + sum(prefixed.values())) >= total:
        return "chunks" if {split_tag(tag)[1] for tag in prefixed} <= _CHUNKS else "entities"
    labels = [value for value in values if value not in ("O", "o")]
    if labels and 3 * n_outside >= total and all(map(_BARE_LABEL.fullmatch, labels)):
        return "bare"
    return "outside" if n_outside and 2 * n_outside > total else None


def find_roles(source: Source, sample: Sample, header: Sequence[str] = ()) -> Roles:
    widths = Counter(len(row) for sentence in sample for row in sentence)
    width = len(header) or (widths.most_common(1)[0][0] if widths else 1)
    sample = [[row for row in sentence if len(row) == width] for sentence in sample]
    values = [Counter(row[i] for sentence in sample for row in sentence) for i in range(width)]
    kinds = [tag_kind(column) if width > 1 else None for column in values]

    word = _chosen(source, "--word-column", source.options.word_column, width, header)
    tag = _chosen(source, "--tag-column", source.options.tag_column, width, header)
    if word is None:
        word = next((i for i, name in enumerate(header) if name.lower() in _WORD_HEADERS), None)
    others: list[int] = []
    if tag is None:
        free = [None if i == word else kind for i, kind in enumerate(kinds)]
        tag, others = _tag_columns(source, free, header)
    if word is None:
        word = _word_column(source, sample, values, [i for i in range(width) if i != tag])
    indexed = word != 0 and tag != 0 and not header and all(map(INDEX.fullmatch, values[0]))
    return Roles(
        width, word, tag, indexed, tag is not None and kinds[tag] in ("bare", None), tuple(others)
    )


def _chosen(
    source: Source, option: str, given: int | str | None, width: int, header: Sequence[str]
) -> int | None:
    if given is None:
        return None
    if given in header:
        return header.index(given)
    if re.fullmatch(r"-?\d+", str(given)) and 1 <= abs(number := int(given)) <= width:
        return number - 1 if number > 0 else width + number
    names = f", or one of {quote(list(header), 200)}" if header else ""
    raise source.error(None, f"{option} is {quote(given)}. Give a number from 1 to {width}{names}.")


def _tag_columns(
    source: Source, kinds: Sequence[str | None], header: Sequence[str]
) -> tuple[int | None, list[int]]:
    """The column to read, and others like it."""
    for wanted in ("entities", "bare", "outside"):
        if found := [i for i, kind in enumerate(kinds) if kind == wanted]:
            if len(found) > 1 and wanted != "outside":
                warn(
                    f"{source.name}: tags are read from column {found[0] + 1}; "
                    f"column {found[1] + 1} "
                    "has entity tags too. --tag-column chooses."
                )
            return found[0], [] if wanted == "outside" else found[1:]
    if "chunks" in kinds:
        raise source.error(
            None,
            f"the only tags, in column {kinds.index('chunks') + 1}, look like syntactic chunks. "
            "If they are entities, name the column with --tag-column.",
        )
    named = next((i for i, name in enumerate(header) if name.lower() in _TAG_HEADERS), None)
    return len(kinds) - 1 if named is None and source.options.tag_names else named, []


def _word_column(
    source: Source, sample: Sample, values: list[Counter[str]], columns: list[int]
) -> int:
    def is_bookkeeping(i: int) -> bool:  # a word's number or offset, or a sentence's id
        pairs = [(a[i], b[i]) for sentence in sample for a, b in pairwise(sentence)]
        return all(map(INDEX.fullmatch, values[i])) or (
            len(pairs) > 1 and all(a == b for a, b in pairs)
        )

    candidates = [i for i in columns if not is_bookkeeping(i)] or columns
    if not candidates:
        raise source.error(None, "there is no column for the words. Check --tag-column.")
    first, richest = candidates[0], max(candidates, key=lambda i: len(values[i]))
    if len(values[richest]) > max(2 * len(values[first]), 10):
        raise source.error(
            None,
            f"the words may be in column {first + 1} or {richest + 1}. Name it with --word-column.",
        )
    return first
