"""Which column holds the words and which the tags, told from a sample of rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from widener.errors import quote, warn
from widener.files.findings import Facts
from widener.files.source import Source
from widener.tags import split_tag

TAG = re.compile(r"[Oo]|[BIESLUMbieslum][-_][^\W\d].*")
INDEX = re.compile(r"\d{1,100}(?:[-.]\d{1,100})?")
_SURE = re.compile(r"[BI][-_].*|[SU][-_][^a-z]{2,}|[bi][-_].*")  # not E-mail or U-turn
_CODE = re.compile(r"[^a-z]*|[^\s\d=]*+[\d=]\S*|[BI]-.*")  # a part of speech, a number, a feature
_BARE_LABEL = re.compile(r"[^\W\d][\w.:/-]+")
_CHUNKS = {*"NP VP PP ADVP ADJP SBAR PRT CONJP INTJ LST UCP NC VC PC".split()}  # noqa: SIM905
_ROLES = {*"BIESLU"}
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

_MAX_WIDTH = 50  # columns in which tags are looked for

Sample = Sequence[Sequence[Sequence[str]]]  # sentences of rows of cells


@dataclass(frozen=True)
class Roles:
    width: int
    word: int
    tag: int | None
    indexed: bool  # the first column numbers the words
    bare: bool  # tags may be labels without a prefix
    untyped: bool = False  # tags are a prefix without a label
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
    """A column named form holds words only beside their tags: a tax form is more common."""
    return is_header(header) or any(name.lower() in _WORD_HEADERS[:-1] for name in header)


def tag_kind(values: Counter[str]) -> str | None:
    """What a column holds: "entities", "chunks", "untyped", "bare" labels, "outside", or None."""
    total = values.total()
    n_outside = values["O"] + values["o"]
    prefixed = {value: n for value, n in values.items() if len(value) > 1 and TAG.fullmatch(value)}
    if prefixed and 2 * (n_outside + values["0"] + sum(prefixed.values())) >= total:
        return "chunks" if {split_tag(tag)[1] for tag in prefixed} <= _CHUNKS else "entities"
    labels = [value for value in values if value not in ("O", "o")]
    roles = {label.upper() for label in labels}
    if roles <= _ROLES and roles & {"B", "I"} and (n_outside or roles >= {"B", "I"}):
        return "untyped"
    if labels and 3 * n_outside >= total and all(map(_BARE_LABEL.fullmatch, labels)):
        return "bare"
    return "outside" if n_outside and 2 * n_outside > total else None


def surely_tags(values: Counter[str]) -> bool:
    """Whether nothing but a tagger's work looks like this column."""
    if tag_kind(values) not in ("entities", "chunks"):
        return False
    tags = [value for value in values if TAG.fullmatch(value) and _SURE.fullmatch(value)]
    outside = values["O"] or values["o"] or values["0"]
    opened = {tag[2:] for tag in tags if tag[0] in "Bb"}
    return any(outside or tag.isupper() or (tag[0] in "Ii" and tag[2:] in opened) for tag in tags)


def holds_phrases(cells: Sequence[str]) -> bool:
    return 2 * sum(cell.strip().count(" ") > 1 for cell in cells) >= max(len(cells), 1)


def tag_evidence(rows: Sequence[Sequence[str]]) -> Literal["sure", "possible"] | None:
    """Whether the rows are tagged words. Short of sure tags, that has to explain every cell."""
    if not rows:
        return None
    width, n_rows = Counter(map(len, rows)).most_common(1)[0]
    if 2 * n_rows < len(rows):
        return None
    columns = [
        [row[i] if len(row) > i else "" for row in rows]
        for i in range(min(max(width, 2), _MAX_WIDTH))
    ]
    counts = list(map(Counter, columns))
    kinds = list(map(tag_kind, counts))
    others = [column for column, kind in zip(columns, kinds, strict=True) if not kind]
    prose = list(filter(_is_prose, others))
    if not any(kinds) or (prose and all(map(holds_phrases, prose))):
        return None
    sure = [i for i, column in enumerate(counts) if surely_tags(column)]
    if sure and sure[-1] > 0:
        return "sure"
    if not width <= _MAX_WIDTH or not accounted_for(others):
        return None
    if sure:
        return "sure"
    # A first column of O alone, or of O and other words, is how Portuguese begins its lines.
    later = [i for i, kind in enumerate(kinds) if kind and (i or kind == "untyped")]
    return "possible" if any(kinds[i] != "entities" or counts[i]["O"] for i in later) else None


def _is_prose(column: Sequence[str]) -> bool:
    return 2 * sum(not _CODE.fullmatch(cell) for cell in column) > len(column) > 0


def accounted_for(columns: Sequence[Sequence[str]]) -> bool:
    """Whether one column at most has words, and the others their lemmas, codes or numbers."""
    words, *rest = list(filter(_is_prose, columns)) or [[]]
    return all(
        2 * sum(a[:2].lower() == b[:2].lower() for a, b in zip(words, other, strict=True))
        > len(words)
        for other in rest
    ) and not holds_phrases(words)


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
    kind = "none" if tag is None else kinds[tag]
    return Roles(
        width, word, tag, indexed, kind in ("bare", None), kind == "untyped", tuple(others)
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
    for wanted in ("entities", "untyped", "bare", "outside"):
        if found := [i for i, kind in enumerate(kinds) if kind == wanted]:
            if len(found) > 1 and wanted != "outside":
                warn(
                    f"{source.name}: tags are read from column {found[0] + 1}; "
                    f"column {found[1] + 1} "
                    "has entity tags too. Choose with --tag-column."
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
