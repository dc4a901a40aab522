"""Character spans onto words, for everything that needs a tag per word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from widener.document import Document, Entity, Sentence, Span
from widener.segment import Segmenter
from widener.tags import WordSpan


@dataclass
class Aligned:
    """Sentences in which every entity covers whole words."""

    sentences: list[Sentence]
    spans: list[list[WordSpan]]  # for each sentence
    off_boundary: list[Entity] = field(default_factory=list)  # a word was cut to fit these
    lost: list[Entity] = field(default_factory=list)  # these overlap another or cover no word


def without_overlaps(entities: Iterable[Entity]) -> list[Entity]:
    """The one rule for overlaps: the span that starts first stays, and of those the longest."""
    kept: list[Entity] = []
    for entity in sorted(entities, key=_order):
        if not kept or entity.start >= kept[-1].end:
            kept.append(entity)
    return kept


def layers(spans: Iterable[Entity]) -> tuple[tuple[Entity, ...], tuple[Entity, ...]]:
    """A document's `entities` and its `nested`."""
    ordered = sorted(spans, key=_order)
    flat = without_overlaps(ordered)
    taken = set(map(id, flat))
    return tuple(flat), tuple(span for span in ordered if id(span) not in taken)


def _order(entity: Entity) -> tuple[int, int, str]:
    return entity.start, -entity.end, entity.label


def cut_words(
    document: Document, segmenter: Segmenter, spans: Iterable[Entity]
) -> tuple[list[Span], set[int], set[int]]:
    """The words, cut at the spans' edges; the words that part sentences; and the cuts' offsets."""
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    words: list[Span] = []
    breaks, cuts = {0}, set()
    for sentence in segmenter.sentences(document):
        for start, end in sentence.words:
            inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
            cuts.update(inside)
            words.extend(
                (a, b) for a, b in pairwise([start, *inside, end]) if document.text[a:b].strip()
            )
        breaks.add(len(words))
    return words, breaks, cuts


def tokens(document: Document, segmenter: Segmenter) -> list[tuple[int, int, bool]]:
    """Words as spaCy has them, each with whether a space follows: with that, they are the text.

    So other white space is a word too. Every span, nested or not, covers whole ones.
    """
    text, spans = document.text, document.spans
    edges = {edge for word in cut_words(document, segmenter, spans)[0] for edge in word}
    edges |= {edge for span in spans for edge in (span.start, span.end)}
    found: list[tuple[int, int, bool]] = []
    for start, end in pairwise(sorted(edges | {0, len(text)})):
        if found and text[start] == " " and not found[-1][2]:
            found[-1], start = (*found[-1][:2], True), start + 1
        if start < end:
            found.append((start, end, False))
    return found


def align(document: Document, segmenter: Segmenter) -> Aligned:
    """Cut words at entities' edges, and join sentences that an entity runs across."""
    entities = without_overlaps(document.entities or ())
    words, breaks, cuts = cut_words(document, segmenter, entities)
    result = Aligned([], [])
    kept = set(entities)
    result.lost.extend(entity for entity in document.entities or () if entity not in kept)
    starts = [start for start, _ in words]
    spans: list[WordSpan] = []
    for entity in entities:
        first, stop = bisect_left(starts, entity.start), bisect_left(starts, entity.end)
        if first == stop:
            result.lost.append(entity)
            continue
        if entity.start in cuts or entity.end in cuts:
            result.off_boundary.append(entity)
        breaks.difference_update(range(first + 1, stop))
        spans.append((first, stop, entity.label))

    firsts = [span[0] for span in spans]
    for a, b in pairwise(sorted(breaks)):
        result.sentences.append(Sentence(tuple(words[a:b])))
        here = spans[bisect_left(firsts, a) : bisect_left(firsts, b)]
        result.spans.append([(first - a, stop - a, label) for first, stop, label in here])
    return result
