"""Layout: which line ends only wrap running text, and which part one thing from the next."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

import regex

from widener.document import Span
from widener.segment.lexicon import LINKS, OPENERS, PARTICLES, RANKS, SUFFIXES, TITLES
from widener.segment.words import LINE_END

# These scan whole texts, which `re` does fastest when a pattern opens with a set of characters.
LINE_BREAK = re.compile(r"[\n\r\v\x85\u2028\f\u2029](?:(?<=\r)\n)?+")
_PARAGRAPH_BREAK = re.compile(
    rf"{LINE_BREAK.pattern}(?:(?<=[\f\u2029])|[^\S\r\n\v\x85\u2028]*+{LINE_END})"
)
_GAP = re.compile(r"[\t ](?:(?<=\t)|(?<=\S ) {3,}+(?=\S))")  # between two cells of a row

_HEADING = regex.compile(r" {0,3}#{1,6} ")
_ITEM = regex.compile(r"\s*+(?:[-*+•◦▪●‣·|]|#{1,6}|\(?(?:\d{1,2}|[a-z])\))\s")
_NUMBERED = regex.compile(r"\s*+\d{1,2}\.\s")  # or the end of a sentence: May / 12. Then
_FIELD = regex.compile(r"\s*+\p{L}[\w-]{0,30}(?: [\w-]{1,30})?: ")
_ROW = regex.compile(r"\S(?:\t| {4})\s*+\S")
_SMALL_WORD = regex.compile(r"\p{Ll}++(?![\w@]|[.:]\S)")  # and no address
_BROKEN_WORD = regex.compile(r"(?r)\p{L}\p{M}?[\-\u2010\u2011\u00ad]")
_SENTENCE_END = regex.compile(r"""(?r)[\p{Sentence_Terminal}:;…][\p{Pe}\p{Pf}"' ]{0,4}""")

_COMMON = LINKS | OPENERS
_FULL = 0.8  # of its neighbours' width, since a proportional font fits more letters in some lines
_NARROW = 30  # characters: below this, lines of one length are likelier a list than a column
_WIDE = 150  # above this, a line is a paragraph by itself


def between(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> Iterator[Span]:
    """The spans that lie between a pattern's matches."""
    end = len(text) if end is None else end
    for match in pattern.finditer(text, start, end):
        yield start, match.start()
        start = match.end()
    yield start, end


def blocks(text: str, prose: bool) -> Iterator[Span]:
    """The stretches that no sentence runs out of: cells, lines and, in prose, wrapped lines."""
    if text.isprintable() and "    " not in text:
        yield 0, len(text)
        return
    has_gaps = "\t" in text or "    " in text
    for block in _unwrapped(text) if prose else between(LINE_BREAK, text):
        yield from between(_GAP, text, *block) if has_gaps else [block]


def _unwrapped(text: str) -> Iterator[Span]:
    for start, end in between(_PARAGRAPH_BREAK, text):
        spans = list(between(LINE_BREAK, text, start, end))
        lines = [text[a:b].rstrip() for a, b in spans]
        for (_, line_end), is_wrap in zip(spans, _wraps(lines), strict=False):
            if not is_wrap:
                yield start, line_end
                start = line_end
        yield start, end


def _wraps(lines: Sequence[str]) -> Iterator[bool]:
    """For each line but the last, whether its text goes on in the next."""

    def is_full(i: int, width: int) -> bool:
        """Whether the next line's first word would not have fitted."""
        line, following = lines[i], lines[i + 1]
        return (
            not _set_apart(line, following)
            and len(line) <= _WIDE
            and len(line) + 1 + len(following.split(maxsplit=1)[0]) > _FULL * width
        )

    def may_wrap(i: int) -> bool:
        return runs_on[i] or is_full(i, max(map(len, lines[max(i - 1, 0) : i + 2])))

    is_cased = not all(map(str.islower, lines))
    runs_on = [_runs_on(line, following, is_cased) for line, following in pairwise(lines)]
    for may, group in groupby(range(len(lines) - 1), may_wrap):
        own = list(group)
        run = lines[own[0] : own[-1] + 2]
        is_prose = may and _is_prose(run, any(runs_on[i] for i in own))
        width = min(max(map(len, run)), _NARROW)  # short items may stand just above the prose
        yield from (runs_on[i] or (is_prose and is_full(i, width)) for i in own)


def _set_apart(line: str, following: str) -> bool:
    """By the marks of a heading, a list, a table or a form."""
    return bool(
        not (line and following)
        or _HEADING.match(line)
        or _ITEM.match(following)
        or (_NUMBERED.match(following) and (_NUMBERED.match(line) or not line[-1].isalnum()))
        or (("\t" in following or "    " in following) and _ROW.search(following))
        or (_FIELD.match(line) and _FIELD.match(following))
    )


def _runs_on(line: str, following: str, is_cased: bool) -> bool:
    """Whether the words on both sides show one sentence, however long the lines are."""
    if _set_apart(line, following):
        return False
    before, after = line[-_WIDE:].split(), following.lstrip()[:_WIDE].split()
    last, first = before[-1], after[0]
    if _BROKEN_WORD.match(last) or last in LINKS or (last[-1] == "." and _is_title(last)):
        return True
    if _SMALL_WORD.match(first):
        return first not in PARTICLES and (
            not line.islower() or (is_cased and len(line) >= _NARROW)
        )
    if (_ITEM.match(line) or _NUMBERED.match(line)) and following.startswith(
        " "
    ):  # a hanging indent
        return True
    # Running text on both sides, and what can only be the rest of a name: met Ilsa / Brenmark in.
    return (
        last.istitle()
        and last.isalpha()
        and _is_running(before)
        and first.lower() not in OPENERS
        and _n_capitalised(after) == 1
        and bool(any(word.islower() for word in after) or _SENTENCE_END.match(after[-1]))
    )


def _is_prose(lines: Sequence[str], runs_on: bool) -> bool:
    """Whether full lines are wrapped text, and not a list whose items are about as long."""
    # In capitals, only the commonest words can be told from names.
    rows = [
        [
            word.lower() in _COMMON
            if line.isupper()
            else word[0].isalpha() and not word[0].isupper()
            for word in line.split()
        ]
        for line in lines
    ]
    share = sum(map(sum, rows)) / sum(map(len, rows))
    is_running = share >= (0.15 if lines[0].isupper() else 0.3)
    goes_on = any(row[0] for row in rows[1:])
    has_end = bool(_SENTENCE_END.match(lines[-1])) and (
        is_running or lines[-1].split()[-1].lower().rstrip(".") not in SUFFIXES
    )
    width = max(map(len, lines))
    if width < _NARROW:
        return is_running and (runs_on or (has_end and goes_on))
    if len(lines) == 2 and width < 2 * _NARROW and not lines[1].isupper():
        title, text = (line.split() for line in lines)  # if it is a title above a short sentence
        has_end &= _is_running(title) or min(_n_capitalised(title[::-1]), _n_capitalised(text)) < 2
    return runs_on or has_end or (goes_on and is_running)


def _is_running(words: Sequence[str]) -> bool:
    """Whether there is a word that a name or a heading would not have."""
    return any(_is_title(word) or (word.islower() and word not in LINKS) for word in words)


def _is_title(word: str) -> bool:
    """Or an initial."""
    name = word.removesuffix(".")
    return name.lower() in TITLES | RANKS or (len(word) == 2 and name != word and name.isupper())


def _n_capitalised(words: Sequence[str]) -> int:
    return len(list(takewhile(lambda word: word[0].isupper(), words)))
