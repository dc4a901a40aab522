"""Tagged text as one self-contained HTML page. The reports and the server share these parts."""

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib.resources import files
from typing import TextIO

from widener.document import Document, Entity
from widener.errors import printable
from widener.reports.highlight import Palette, Part, parts

FILTERS = """<form id="filters" class="bar" aria-label="Filters" autocomplete="off">
<span id="labels"></span>
<label>Confidence from <input id="least" type="range" min="0" max="1" step="0.01" value="0">
<output id="least-shown">0.00</output></label><output id="n-shown"></output></form>
"""
CLOSING = "</main></body></html>\n"


def escape(value: object) -> str:
    return html.escape(printable(str(value)))


def asset(name: str) -> str:
    return files("widener.reports").joinpath(name).read_text("utf-8")


def opening(title: str, script: str = "", *, style: str = "") -> str:
    """The page up to its content. Its policy lets only our own style and script work."""
    style, script = asset("page.css") + style, asset("notes.js") + script
    hashes = [
        base64.b64encode(hashlib.sha256(part.encode()).digest()).decode()
        for part in (style, script)
    ]
    policy = (
        f"default-src 'none'; style-src 'sha256-{hashes[0]}'; script-src 'sha256-{hashes[1]}'; "
        "img-src data:"
    )
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{escape(title)}</title>
<style>{style}</style><script type="module">{script}</script></head>
<body><main><h1>{escape(title)}</h1>
"""


def mark(entity: Entity, palette: Palette, page: int | None = None) -> str:
    notes, score = [entity.label], ""
    if entity.score is not None:
        notes.append(f"score {entity.score:.2f}")
        score = f' data-score="{entity.score:.2f}"'  # as shown, or the filter would seem to lie
    if entity.votes and entity.agreement is not None:
        notes.append(f"{round(entity.agreement * entity.votes)} of {entity.votes} votes")
    if entity.found_by:
        notes.append(f"found by {entity.found_by}")
    if page:
        notes.append(f"page {page}")
    note = escape(", ".join(notes))
    return (
        f'<mark class="c{palette[entity.label]}" tabindex="0" '
        f'data-label="{escape(entity.label)}"{score} '
        f'data-note="{note}" aria-description="{note}">{escape(entity.text)}</mark>'
    )


def marked(document: Document, palette: Palette) -> str:
    def shown(part: Part) -> str:
        if isinstance(part, Entity):
            return mark(part, palette, document.page(part.start))
        if isinstance(part, int):
            return f'<span class="page" data-page="{part}"></span>'
        return escape(part)

    return "".join(map(shown, parts(document)))


def article(document: Document, palette: Palette) -> str:
    heading = "" if document.id is None else f"<h2>{escape(document.id)}</h2>"
    nested = " ".join(mark(one, palette, document.page(one.start)) for one in document.nested)
    return (
        f'<article>{heading}<div class="text" dir="auto">{marked(document, palette)}</div>'
        + (nested and f"<p><small>Inside or across these:</small> {nested}</p>")
        + "</article>\n"
    )


def write_page(documents: Iterable[Document], file: TextIO) -> None:
    palette = Palette()
    file.write(opening("Entities", asset("filters.js") + asset("entity_page.js")) + FILTERS)
    file.writelines(article(document, palette) for document in documents)
    file.write(CLOSING)
