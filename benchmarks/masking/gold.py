"""The marked corpora, and TAB's measures (Pilán et al., 2022) on them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import CORPORA
from benchmarks.masking.markup import marked, written
from widener import Document
from widener.labels import exposed

Span = tuple[int, int]
MEASURES = ("direct", "indirect", "kept", "precision")

_WORKPLACE = {
    **dict.fromkeys(("PER", "CONTACT", "ADDRESS", "ID", "SECRET", "BIRTH"), "direct"),
    **dict.fromkeys(("PLACE", "DATE", "HEALTH", "JOB", "TRAIT", "AMOUNT"), "indirect"),
    "KEEP": "kept",
}
_OURS = {
    **dict.fromkeys(exposed("direct"), "direct"),
    **dict.fromkeys(exposed("indirect"), "indirect"),
    **dict.fromkeys(exposed("public"), "kept"),
}
_WORD = re.compile(r"[^\W_]+")
# Titles and function words, which TAB's own script forgives.
_FORGIVEN = re.compile(
    r"(?i)mrs?|ms|no|nr|s|an?|the|and|or|about|after|as|at|before|between|by|during|for|from|in"
    r"|into|of|on|over|since|to|until|with"
)


class Item(NamedTuple):
    """An identifier with all its mentions, or something that must stay."""

    measure: str
    label: str
    mentions: list[Span]


class Gold(NamedTuple):
    text: str
    readings: list[list[Item]]  # one for each annotator


def corpora(split: str) -> dict[str, list[Gold]]:
    """Choose on "dev", and report "test"."""
    judgments = _annotated(CORPORA / f"tab/{split}.json")
    if split == "dev":
        papers, lives = (
            [_gold(one, _OURS) for one in written(Path(__file__).with_name(f"dev-{name}.txt"))]
            for name in ("papers", "lives")
        )
        return {"office papers": papers, "judgments": judgments, "biographies": lives}
    files = sorted(CORPORA.glob("workplace/*.txt"))
    return {
        "office papers": [_gold(marked(f.read_text("utf-8"), f.name), _WORKPLACE) for f in files],
        "judgments": judgments,
        "biographies": _annotated(CORPORA / "biographies/biographies.json"),
    }


def _gold(document: Document, measures: dict[str, str]) -> Gold:
    items = [Item(measures[e.label], e.label, [(e.start, e.end)]) for e in document.entities]
    return Gold(document.text, [items])


def _annotated(path: Path) -> list[Gold]:
    return [
        Gold(one["text"], [_items(a["entity_mentions"]) for a in one["annotations"].values()])
        for one in json.loads(path.read_text("utf-8"))
    ]


def _items(mentions: Iterable[dict]) -> list[Item]:
    entities = defaultdict(list)
    for mention in mentions:
        if mention["identifier_type"] != "NO_MASK":
            entities[mention["entity_id"]].append(mention)
    return [
        Item(
            "direct" if own[0]["identifier_type"] == "DIRECT" else "indirect",
            own[0]["entity_type"],
            [(one["start_offset"], one["end_offset"]) for one in own],
        )
        for own in entities.values()
    ]


def verdicts(gold: Gold, masks: Iterable[Span]) -> Iterator[tuple[Item, bool]]:
    """Each item with whether it fared as it should, and likewise each masked word."""
    covered = {at for span in masks for at in range(*span)}
    for items in gold.readings:
        for item in items:
            letters = {at for span in item.mentions for at in _letters(gold.text, span)}
            yield (
                item,
                covered.isdisjoint(letters) if item.measure == "kept" else letters <= covered,
            )
        wanted = {
            at for i in items if i.measure != "kept" for span in i.mentions for at in range(*span)
        }
        for word in _WORD.finditer(gold.text):
            if word.start() in covered:
                yield Item("precision", "", [word.span()]), word.start() in wanted


def figures(corpus: Sequence[Gold], masks: Sequence[Iterable[Span]]) -> dict[str, float]:
    """In per cent."""
    n = Counter(
        (item.measure, right)
        for gold, own in zip(corpus, masks, strict=True)
        for item, right in verdicts(gold, own)
    )
    totals = {measure: n[measure, True] + n[measure, False] for measure in MEASURES}
    return {measure: 100 * n[measure, True] / total for measure, total in totals.items() if total}


def _letters(text: str, span: Span) -> Iterator[int]:
    words = list(_WORD.finditer(text, *span))
    for word in [word for word in words if not _FORGIVEN.fullmatch(word[0])] or words:
        yield from range(*word.span())
