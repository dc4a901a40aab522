"""An index as one self-contained page. It holds data, of which its script draws a screenful."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, TextIO

import regex

from widener.document import Sentence, Span
from widener.errors import plural, printable
from widener.files.json_values import to_json
from widener.labels import grouping_of
from widener.names.people import TITLES
from widener.names.records import Listing, Mention, Message
from widener.reports.highlight import Palette
from widener.reports.page import CLOSING, asset, escape, opening

_SCRIPTS = ("data", "parts", "search", "charts", "entry", "main")
_MAX_GAP = 2000  # characters between mentions. Of more, the page holds only the margins.
_MARGIN = 150
_MAX_MENTIONS = 200  # of a sentence. A longer one is a list, and is held in parts.
_MAX_HEADER, _MAX_MESSAGE = 600, 4000  # characters
_RANKS = {"people": 0, "things": 1}
_BLANK_LINES = regex.compile(r"\n\s*\n")
_SPACES = regex.compile(r"\s+")

Numbered = list[tuple[int, Mention]]  # each with its name's number


def summary(index: Listing) -> str:
    n_mentions = sum(len(name.mentions) for name in index.names)
    n_names = sum(name.owner is None for name in index.names)
    return (
        f"{plural(n_names, 'name')}, {plural(n_mentions, 'mention')}, "
        f"{plural(len(index.documents), 'document')}"
    )


def write_index_page(index: Listing, file: TextIO) -> None:
    palette = Palette()
    labels = dict.fromkeys(name.label for name in index.names)
    days = {one.document: one.date for name in index.names for one in name.mentions}
    content = {
        "labels": [
            [printable(label), palette[label], _RANKS.get(grouping_of(label), 2)]
            for label in labels
        ],
        "titles": list(TITLES),
        "documents": [
            [printable(str(one.id)), _day(days.get(i))] for i, one in enumerate(index.documents)
        ],
        "names": [
            {
                "name": printable(name.name),
                "label": printable(name.label),
                "variants": [[printable(text), n] for text, n in name.counts.items()],
            }
            | ({"ambiguous": True, "candidates": name.candidates} if name.ambiguous else {})
            | ({} if name.owner is None else {"owner": name.owner})
            for name in index.names
        ],
        "passages": list(_passages(index)),
        "messages": [_message(one, index.documents[one.document].text) for one in index.messages],
    }
    data = to_json(content).replace("<", "\\u003c")  # or a text could end the element
    script = "".join(asset(f"indexes/{name}.js") for name in _SCRIPTS)
    file.write(opening("Index of names", script, style=asset("indexes/page.css")))
    file.write(f'<p id="summary">{escape(summary(index))}</p>{asset("indexes/page.html")}')
    file.write(f'<script type="application/json" id="data">{data}</script>{CLOSING}')


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _message(message: Message, text: str) -> dict[str, Any]:
    own = text[message.start : message.end].strip()
    if (subject := own.find("Subject:")) > _MAX_HEADER:  # a long list of recipients
        own = f"{own[:_MAX_HEADER]}…\n{own[subject:]}"
    shown = _BLANK_LINES.sub("\n\n", own[:_MAX_MESSAGE].replace("\r", ""))
    return {
        "document": message.document,
        "quoted": message.start > 0,
        "date": _day(message.date),
        "subject": printable(message.subject),
        "sender": message.sender,
        "recipients": message.recipients,
        "text": printable(shown) + "…" * (len(own) > _MAX_MESSAGE),
    }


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
        limit = min(len(mentions), at + _MAX_MENTIONS)
        while stop < limit and mentions[stop][1].start < end:
            end, stop = around(mentions[stop][1])[1], stop + 1
        yield mentions[at:stop], (start, end)
        at = stop


def _cut(text: str, mentions: Numbered, sentence: Span) -> list[Any]:
    def shown(start: int, end: int) -> str:
        return printable(_SPACES.sub(" ", text[start:end]))

    def between(start: int, end: int) -> str:
        if end - start <= _MAX_GAP:
            return shown(start, end)
        opening = shown(start, start + _MARGIN) if start > sentence[0] else ""
        return opening + "…" + (shown(end - _MARGIN, end) if end < sentence[1] else "")

    at, end = sentence
    parts: list[Any] = []
    for number, mention in mentions:
        parts += [between(at, mention.start), number, shown(mention.start, mention.end)]
        at = mention.end
    return [*parts, between(at, end)]
