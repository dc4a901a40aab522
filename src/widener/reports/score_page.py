"""The evaluation report: figures, a confusion matrix, and each error in its sentence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TextIO, get_args

from widener.document import Document, Entity, Span
from widener.reports.highlight import Palette
from widener.reports.page import CLOSING, asset, escape, marked, opening
from widener.scoring.mistakes import Kind, Mistake, mistakes
from widener.scoring.pairing import Pair
from widener.scoring.scores import Scores, count
from widener.segment import Segmenter

_CONTEXT = 300  # characters to either side, in a sentence that goes on and on
_NONE = "(none)"


def score_rows(scores: Scores) -> list[list[str]]:
    rows = [["label", "precision", "recall", "F1", "gold", "predicted", "correct"]]
    for label, one in [*scores.labels.items(), ("all", scores)]:
        measures = (f"{100 * value:.2f}" for value in (one.precision, one.recall, one.f1))
        rows.append([label, *measures, *map(str, (one.gold, one.predicted, one.correct))])
    return rows


def unmarked_hint(scores: Scores) -> Iterator[str]:
    """A label that the gold lacks scores 0, and looks like the model's weakest."""
    if unmarked := [label for label, one in scores.labels.items() if scores.gold and not one.gold]:
        n = sum(scores.labels[label].predicted for label in unmarked)
        yield (
            f"The gold has no {' or '.join(unmarked)}, so every such prediction ({n:,}) counts as "
            f"wrong. If its annotators did not mark that, add --ignore {','.join(unmarked)}."
        )


def write_score_page(pairs: Sequence[Pair], notes: Sequence[str], file: TextIO) -> None:
    scores, palette = count(pairs), Palette()
    header, *rows = score_rows(scores)
    body = "".join(_row(label, (f"<td>{cell}</td>" for cell in cells)) for label, *cells in rows)
    file.write(opening("Evaluation", asset("score_page.js")))
    file.write(f'<section id="scores"><h2>Scores</h2><table>{_header(header)}{body}</table>')
    file.write("".join(f"<p>{escape(note)}</p>" for note in notes) + "</section>\n")
    file.write(_confusion(pairs, list(scores.labels)))
    file.write(_filter(scores.labels))

    items: dict[Kind, list[str]] = {kind: [] for kind in get_args(Kind)}
    for pair in pairs:
        found = list(mistakes(pair))
        starts = [sentence.start for sentence in Segmenter().sentences(pair.gold)] if found else []
        edges = [0, *starts[1:], len(pair.gold.text) + 2]
        for mistake in found:
            items[mistake.kind].append(_item(pair.gold, edges, mistake, palette))
    for kind, listed in items.items():
        file.write(
            f'<section id="{kind.replace(" ", "-")}"><details{" open" * (len(listed) <= 20)}>'
            f'<summary>{kind.capitalize()}: <span class="count">{len(listed)}</span></summary>'
            f"<ol>{''.join(listed)}</ol></details></section>\n"
        )
    file.write(CLOSING)


def _filter(labels: Iterable[str]) -> str:
    options = "".join(f'<option value="{name}">{name}</option>' for name in map(escape, labels))
    return (
        '<form class="bar" autocomplete="off"><label for="label">Errors with the label</label> '
        f'<select id="label"><option value="">any</option>{options}</select></form>\n'
    )


def _header(names: Iterable[str]) -> str:
    return "<tr>" + "".join(f'<th scope="col">{escape(name)}</th>' for name in names) + "</tr>"


def _row(name: str, cells: Iterable[str]) -> str:
    return f'<tr><th scope="row">{escape(name)}</th>{"".join(cells)}</tr>'


def _confusion(pairs: Sequence[Pair], labels: list[str]) -> str:
    counts: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        gold, predicted = (
            {(e.start, e.end): e.label for e in side}
            for side in (pair.gold.entities or (), pair.predicted)
        )
        counts.update(
            (gold.get(span, _NONE), predicted.get(span, _NONE)) for span in gold | predicted
        )
    names = [*labels, _NONE]

    def cell(gold: str, predicted: str) -> str:
        n = counts[gold, predicted]
        return (
            f'<td class="{"right" if gold == predicted else "wrong"}">{n}</td>'
            if n
            else "<td></td>"
        )

    header = _header(["gold ↓ predicted →", *names])
    body = "".join(_row(gold, (cell(gold, predicted) for predicted in names)) for gold in names)
    return (
        f'<section id="confusion"><h2>Confusion</h2><table>{header}{body}</table>'
        "<p><small>Spans must match exactly: "
        f"one with a wrong boundary counts under {_NONE} on both sides."
        "</small></p></section>\n"
    )


def _item(document: Document, edges: list[int], mistake: Mistake, palette: Palette) -> str:
    entities = mistake.gold + mistake.predicted
    first, last = min(e.start for e in entities), max(e.end for e in entities)
    start = max(edges[bisect_right(edges, first) - 1], first - _CONTEXT)
    end = min(edges[bisect_right(edges, last - 1)], last + _CONTEXT)
    lines = (
        f"<div><small>{side}</small><span "
        f'class="text">{_excerpt(document, (start, end), shown, palette)}</span></div>'
        for side, shown in (("gold", mistake.gold), ("predicted", mistake.predicted))
        if shown
    )
    # A mark's label is only style, which a browser does not search.
    labels = " → ".join(
        " ".join(entity.label for entity in side) or _NONE
        for side in (mistake.gold, mistake.predicted)
    )
    place = f"{document.id}, page {page}" if (page := document.page(first)) else document.id
    return f"<li><b>{escape(labels)}</b> <small>{escape(place)}</small>{''.join(lines)}</li>\n"


def _excerpt(document: Document, span: Span, entities: Sequence[Entity], palette: Palette) -> str:
    start, end = span
    moved = tuple(
        replace(entity, start=entity.start - start, end=entity.end - start) for entity in entities
    )
    return marked(Document(document.text[start:end].rstrip(), entities=moved), palette)
