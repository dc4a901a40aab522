"""Label Studio's regions as spans: in a plain text, in paragraphs, or in HTML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from widener.document import Document, Entity, Span
from widener.formats.records.record import Record

Region = dict[str, Any]

_LABELS = ("labels", "hypertextlabels", "paragraphlabels")
_INLINE = re.compile(
    r"a|abbr|b|cite|code|del|em|font|i|ins|mark|q|s|small|span|strong|su[bp]|time|u"
)
_UNSEEN = ("head", "script", "style")


def is_span(region: Region) -> bool:
    return "start" in region and any(key in region for key in (*_LABELS, "taxonomy"))


def read_regions(
    record: Record,
    text: str,
    regions: list[Region] | None,
    paragraphs: list[str] | None,
    *,
    is_html: bool,
) -> Document:
    given = [region for region in regions or () if "start" in region]
    find: Callable[[Region], Span | None] = _in_text
    if paragraphs:
        find = _Paragraphs(paragraphs).find
    elif is_html or any(isinstance(region["start"], str) for region in given):
        page = _Page(text)
        text, find = page.text, page.find
    if regions is None:
        return record.document(text, None)

    places = [(find(region), region) for region in given]
    # A class, a note or a taxonomy that was given to a labelled span comes as a region of its own.
    labelled = {place for place, region in places if place and any(map(region.get, _LABELS))}
    spans: list[Entity] = []
    n_lost = 0
    for place, region in places:
        labels = next(filter(None, map(region.get, _LABELS)), None)
        if not labels and place in labelled:
            continue
        labels = labels or ["/".join(path) for path in region.get("taxonomy") or ()]
        if not (place and labels):
            n_lost += 1
            record.note(
                "spans without a label left out" if place else "regions not found in the text"
            )
            continue
        quoted = region.get("text") if find is _in_text else None
        spans += [record.span(*place, label, quoted, score=region.get("score")) for label in labels]
    if regions and not spans:
        return record.not_understood(text)
    return replace(record.document(text, spans, exact=find is not _in_text), partial=n_lost > 0)


def _in_text(region: Region) -> Span | None:
    timed = "channel" in region or any(
        isinstance(region[key], float) and region[key] % 1 for key in ("start", "end")
    )  # audio
    return None if timed else (region["start"], region["end"])


class _Paragraphs:
    def __init__(self, paragraphs: list[str]) -> None:
        self._texts = paragraphs
        self._starts = [0, *accumulate(len(paragraph) + 2 for paragraph in paragraphs)]

    def find(self, region: Region) -> Span | None:
        if "startOffset" not in region:
            return None
        start, end = (
            self._starts[i] + _in_code_points(self._texts[i], region[f"{key}Offset"])
            for key in ("start", "end")
            for i in [int(region[key])]
        )
        return start, end


def _in_code_points(text: str, given: float) -> int:
    """A browser's offsets count UTF-16 units."""
    offset = int(given)
    units = text[:offset].encode("utf-16-le", "surrogatepass")[: 2 * offset]
    return len(units.decode("utf-16-le", "surrogatepass"))


class _Page:
    """The text that the annotator saw, with a blank line between blocks."""

    def __init__(self, html: str) -> None:
        from lxml import etree

        root = etree.HTML(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
        self._nodes: dict[str, tuple[int, str]] = {}  # by XPath: where a text node starts, its text
        parts: list[str] = []
        size, gap = 0, ""
        for path, text in _walk(root.find("body"), "") if root is not None else ():
            if path is None:
                gap = max(gap, text) if size else ""
            elif text.strip() or not (gap or not size):
                parts += [gap, text]
                self._nodes[path] = size + len(gap), text
                size, gap = size + len(gap) + len(text), ""
        self.text = "".join(parts)

    def find(self, region: Region) -> Span | None:
        start, end = (self._offset(region, key) for key in ("start", "end"))
        quoted = region.get("text")
        quoted = quoted.replace("\\n", "\n").strip() if isinstance(quoted, str) else ""
        if start is not None and end is not None:
            found = self.text[start:end].split()
            if found and (not quoted or found == quoted.split()):
                return start, end
        # A browser may have built another tree. Then only a quotation that occurs once is sure.
        if quoted and self.text.count(quoted) == 1:
            return (at := self.text.index(quoted)), at + len(quoted)
        return None

    def _offset(self, region: Region, key: str) -> int | None:
        node = self._nodes.get(str(region[key]).replace("/tbody[1]", ""))
        return None if node is None else node[0] + _in_code_points(node[1], region[f"{key}Offset"])


def _walk(element: Any, path: str) -> Iterator[tuple[str | None, str]]:
    """Each text node with its path, and with no path the line ends between blocks."""
    if element is None:
        return
    counts: dict[str, int] = {}

    def step(name: str) -> str:
        counts[name] = counts.get(name, 0) + 1
        return f"{path}/{name}[{counts[name]}]".removesuffix("/tbody[1]")  # browsers add these

    if element.text:
        yield step("text()"), element.text
    for child in element:
        if isinstance(child.tag, str) and child.tag not in _UNSEEN:
            gap = "" if _INLINE.fullmatch(child.tag) else "\n" if child.tag == "br" else "\n\n"
            yield None, gap
            yield from _walk(child, step(child.tag))
            yield None, gap
        if child.tail:
            yield step("text()"), child.tail
