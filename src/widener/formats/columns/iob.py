"""spaCy's IOB: a sentence to a line, each word as word|tag or word|pos|tag."""

from collections import Counter
from collections.abc import Iterator

from widener.errors import quote
from widener.files.findings import Item
from widener.files.source import Source
from widener.formats.columns.column_roles import Roles, tag_kind
from widener.formats.columns.word_rows import Row, gather

_SAMPLE = 10_000


def _sample(source: Source) -> list[str]:
    return "".join(source.head).split(maxsplit=_SAMPLE)[:_SAMPLE]


def _kind(words: list[str]) -> str | None:
    return tag_kind(Counter(word.rpartition("|")[2] for word in words if "|" in word))


def looks_like_iob(source: Source) -> bool:
    words = _sample(source)
    barred = [word for word in words if "|" in word[1:-1]]
    return 10 * len(barred) > 9 * len(words) and _kind(barred) is not None


def read_iob(source: Source) -> Iterator[Item]:
    words = _sample(source)
    n_bars = Counter(word.count("|") for word in words).most_common(1)[0][0] if words else 1
    kind = _kind(words)
    roles = Roles(2, 0, 1, indexed=False, bare=kind == "bare", untyped=kind == "untyped")
    return gather(source, _rows(source, max(n_bars, 1)), roles)


def _rows(source: Source, n_bars: int) -> Iterator[Row]:
    for number, line in source.lines():
        for word in line.split():
            cells = word.rsplit("|", n_bars)
            if len(cells) <= n_bars:
                form = "word|tag" if n_bars == 1 else "word|pos|tag"
                raise source.error(number, f"{quote(word)} is not of the form {form}. Correct it.")
            yield number, [cells[0], cells[-1]]
        yield number, []
