"""An index as one self-contained page. It holds data, of which its script draws a screenful."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

import regex

from widener.document import Sentence, Span
from widener.errors import plural, printable
from widener.files.json_values import to_json
from widener.names.records import Listing, Mention
from widener.reports.highlight import Palette
from widener.reports.page import CLOSING, asset, escape, opening

_MAX_SENTENCE = 600  # characters. A longer one, such as a list, is shown in parts.
_MARGIN = 150  # characters beside a mention in such a part
_SPACES = regex.compile(r"\s+")

Numbered = list[tuple[int, Mention]]  # each with its name's number


def summary(index: Listing) -> str:
    n_mentions = sum(len(name.mentions) for name in index.names)
    return (
        f"{plural(len(index.names), 'name')}, {plural(n_mentions, 'mention')}, "
        f"{plural(len(index.documents), 'document')}"
    )


def write_index_page(index: Listing, file: TextIO) -> None:
    palette = Palette()
    labels = dict.fromkeys(name.label for name in index.names)
    content = {
        "labels": [[printable(label), palette[label]] for label in labels],
        "documents": [printable(str(document.id)) for document in index.documents],
        "names": [
            {
                "name": printable(name.name),
                "label": printable(name.label),
                "variants": [[printable(text), n] for text, n in name.counts.items()],
                "ambiguous": name.ambiguous,
            }
            for name in index.names
        ],
        "passages": list(_passages(index)),
    }
    data = to_json(content).replace("<", "\\u003c")  # or a text could end the element
    file.write(opening("Index of names", asset("index.js"), style=asset("index.css")))
    file.write(f'<p id="summary">{escape(summary(index))}</p>{asset("index.html")}')
    file.write(f'<script type="application/json" id="data">{data}</script>{CLOSING}')


def _passages(index: Listing) -> Iterator[list[Any]]:
    """[document, page, text, name, mention, text, name, mention, ..., text], in reading order."""
    by_document = defaultdict(list)
    for number, name in enumerate(index.names):
        for mention in name.mentions:
            by_document[mention.document].append((number, mention))
    for i, mentions in sorted(by_document.items()):
        document = index.documents[i]
        mentions.sort(key=lambda pair: pair[1].start)
        for own, sentence in _in_sentences(mentions, index.segmenter.sentences(document)):
            yield [i, own[0][1].page or 0, *_cut(document.text, own, sentence)]


def _in_sentences(
    mentions: Numbered, sentences: Sequence[Sentence]
) -> Iterator[tuple[Numbered, Span]]:
    """The mentions to show together, and their sentence: two, if a mention runs across."""
    starts = [sentence.start for sentence in sentences]

    def around(mention: Mention) -> Span:
        first, last = (bisect_right(starts, at) - 1 for at in (mention.start, mention.end - 1))
        start = starts[first] if first >= 0 else mention.start
        return start, max(mention.end, sentences[last].end if last >= 0 else 0)

    at = 0
    while at < len(mentions):
        first, stop = mentions[at][1], at + 1
        start, end = around(first)
        limit = first.start + _MAX_SENTENCE
        while stop < len(mentions) and mentions[stop][1].start < min(end, limit):
            end, stop = around(mentions[stop][1])[1], stop + 1
        yield mentions[at:stop], (start, end)
        at = stop


def _cut(text: str, mentions: Numbered, sentence: Span) -> list[Any]:
    def shown(start: int, end: int) -> str:
        return printable(_SPACES.sub(" ", text[start:end]))

    at, end = sentence
    if end - at > _MAX_SENTENCE:
        at, end = max(at, mentions[0][1].start - _MARGIN), min(end, mentions[-1][1].end + _MARGIN)
    lead = "…" * (at > sentence[0])
    parts: list[Any] = []
    for number, mention in mentions:
        parts += [lead + shown(at, mention.start), number, shown(mention.start, mention.end)]
        at, lead = mention.end, ""
    return [*parts, shown(at, end) + "…" * (end < sentence[1])]
