"""Does context need its order, or just its document? The same sentences among other neighbours."""

import heapq
import random
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from widener.align import align
from widener.document import Document
from widener.engine import Engine
from widener.errors import warn
from widener.scoring.scores import Scores, key
from widener.studies.rereading import Progress
from widener.tags import span_tags


class Row(NamedTuple):
    """A sentence."""

    words: list[str]
    tags: list[str]
    scored: bool = True  # or else only there as context


def by_order(
    engine: Engine, gold: Sequence[Document], seed: int, progress: Progress
) -> dict[str, Scores]:
    draw = random.Random(seed)
    true = [rows for document in gold if (rows := _rows(document, engine))]
    orders = {"true": true, "shuffled": [draw.sample(rows, len(rows)) for rows in true]}
    if len(true) > 1:
        orders["other documents"] = list(among_strangers(true, draw))
    else:
        warn("the corpus is one document, so no context can be drawn from others.")
    results, done, total = {}, 0, sum(map(len, orders.values()))
    for name, groups in orders.items():
        documents = [
            Document.from_words((row.words for row in rows), (row.tags for row in rows))
            for rows in groups
        ]
        n_gold = n_predicted = n_correct = 0
        for rows, document, tagged in zip(
            groups, documents, engine.tag_many(documents), strict=True
        ):
            wanted, found = _scored(document, rows), _scored(tagged, rows)
            n_gold, n_predicted = n_gold + len(wanted), n_predicted + len(found)
            n_correct += len(wanted & found)
            done += 1
            progress(done, total)
        results[name] = Scores(n_gold, n_predicted, n_correct)
    return results


def among_strangers(documents: Sequence[list[Row]], draw: random.Random) -> Iterator[list[Row]]:
    """Groups as long as the documents, where there are enough, with no two sentences from one."""
    left = [draw.sample(rows, len(rows)) for rows in documents]
    # The fullest give first, so that all run out together.
    queue = sorted((-len(rows), draw.random(), i) for i, rows in enumerate(left))
    sizes = cycle(len(rows) for rows in documents)
    while left[queue[0][2]]:
        sources = [heapq.heappop(queue)[2] for _ in range(min(next(sizes), len(queue)))]
        group = [
            left[i].pop() if left[i] else draw.choice(documents[i])._replace(scored=False)
            for i in sources
        ]
        for i in sources:
            heapq.heappush(queue, (-len(left[i]), draw.random(), i))
        yield draw.sample(group, len(group))


def _rows(document: Document, engine: Engine) -> list[Row]:
    aligned = align(document, engine.segmenter)
    if aligned.lost:
        warn(f"{document.place}: {len(aligned.lost)} overlapping or empty spans are not scored.")
    return [
        Row(document.words(sentence), span_tags(spans, len(sentence.words)))
        for sentence, spans in zip(aligned.sentences, aligned.spans, strict=True)
    ]


def _scored(document: Document, rows: Sequence[Row]) -> set[tuple[int, int, str]]:
    starts = {
        start
        for sentence, row in zip(document.sentences or (), rows, strict=True)
        if row.scored
        for start, _ in sentence.words
    }
    return {key(entity) for entity in document.entities or () if entity.start in starts}
