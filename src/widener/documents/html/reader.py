"""HTML: the text that a reader sees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import content, document
from widener.errors import InputError
from widener.files.encodings import declared
from widener.files.findings import Item, Note
from widener.files.source import Source

_MAX_BYTES = 100_000_000
_MAX_DEPTH = 5_000  # parsing takes time as its square
_CONTAINER = re.compile(r"<(/?)(?:div|blockquote|section|article|center|[dou]l)\b", re.I)
_BLOCKS = (
    "address article aside blockquote button caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre "
    "section select summary svg table text textarea title tr ul"
)
_GAPS = dict.fromkeys(_BLOCKS.split(), BLANK_LINE) | {"td": "\t", "th": "\t", "input": "\t"}
CODE = {"script", "style", "template", "iframe", "noembed", "noframes", "xml"}
VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}
_UNSEEN = {"noscript", "datalist", "desc", "metadata", "rp"}
DESCRIPTIONS = ("alt", "title", "aria-label", "placeholder", "label", "summary", "value")
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_BLOCK_STYLE = re.compile(r"(?<![\w-])display\s*:\s*(?:block|flex|grid|table|list-item)", re.I)
_WORDS = re.compile(r"\S+(?:[ \xa0]\S+)*")
_ANYTHING = re.compile(r".+", re.S)
_SELF_CLOSED = re.compile(
    r"""<!\[CDATA\[(.*?)(?:]]>|\Z)|<([\w:-]++)((?:[^<>"'/]|"[^"<]*+"|'[^'<]*+')*+)/>""", re.S
)
_LABEL = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\W*([\w.:-]+)", re.I)


@dataclass(frozen=True, eq=False)
class Place:
    node: LexborNode
    attribute: str | None = None  # or else the node is text


def read_html(source: Source) -> Iterator[Item]:
    text = trace(parse(source)).text
    yield document(source, text)
    if "\ufffd" in text:
        yield Note("pages that did not decode in full (see --encoding)", source.name)


def parse(source: Source) -> LexborHTMLParser:
    markup = _decoded(source)
    return tree_of(_SELF_CLOSED.sub(_as_html, markup) if is_xhtml(source) else markup, source.name)


def is_xhtml(source: Source) -> bool:
    return (
        source.suffix == ".xhtml"
        or source.binary().read(8).removeprefix(b"\xef\xbb\xbf")[:5] == b"<?xml"
    )


def _as_html(found: re.Match[str]) -> str:
    """To a parser of HTML <script/> never ends, and CDATA is a comment."""
    if found[2] is None:
        return escape(found[1], quote=False).replace("&gt;", ">")
    return found[0] if found[2] in VOID else f"<{found[2]}{found[3]}></{found[2]}>"


def _decoded(source: Source) -> str:
    """In the encoding that the page declares, unless --encoding names another than UTF-8."""
    data = content(source, _MAX_BYTES)
    encoding = source.options.encoding
    label = _LABEL.search(data[:1024])
    if label and (not encoding or source.encoding == "utf-8"):
        # A page whose label can be read as ASCII is not in UTF-16, whatever it says.
        name = "utf-8" if label[1].lower().startswith(b"utf-16") else label[1].decode()
        if own := declared(name, data):
            return data.decode(own, "replace").removeprefix("\ufeff")
    with source.inside(source.name.removesuffix(".gz"), data, encoding) as plain:
        return plain.text()


def tree_of(markup: str, place: str) -> LexborHTMLParser:
    slashes = _CONTAINER.findall(markup)
    if max(accumulate(-1 if slash else 1 for slash in slashes), default=0) > _MAX_DEPTH:
        raise InputError(f"{place}: blocks nested over {_MAX_DEPTH:,} deep. Try --from text.")
    return LexborHTMLParser(markup)


def trace(tree: LexborHTMLParser, *, unseen: bool = False) -> Traced[Place]:
    """With `unseen`, hidden text and descriptions follow what a reader sees."""
    traced: Traced[Place] = Traced()
    aside = _add_seen(traced, tree.root) if tree.root else []
    while unseen and aside:
        place = aside.pop()
        traced.gap(BLANK_LINE)
        if place.attribute:
            _add_words(traced, place.node.attributes[place.attribute] or "", place)
        else:
            aside += _add_seen(traced, place.node)
    return traced


def _add_seen(traced: Traced[Place], top: LexborNode) -> list[Place]:
    """Add the text under a node, and return the places that were passed over."""
    aside = []
    waiting: list[tuple[LexborNode, bool] | str] = [(top, False)]  # a str is a gap, at an end tag
    while waiting:
        step = waiting.pop()
        if isinstance(step, str):
            traced.gap(step)
            continue
        node, preformatted = step
        if node.is_text_node:
            _add_words(traced, node.text_content or "", Place(node), preformatted)
        elif node.is_element_node and (tag := node.tag or "") not in CODE:
            attributes = node.attributes
            style = attributes.get("style") or ""
            hidden = tag in _UNSEEN or "hidden" in attributes or _HIDING.search(style)
            if hidden and node is not top:
                aside.append(Place(node))
                continue
            gap = BLANK_LINE if _BLOCK_STYLE.search(style) else _GAPS.get(tag, "")
            traced.gap("\n" if tag == "br" else gap)
            for name in filter(attributes.get, DESCRIPTIONS):
                if name == "value" and tag == "input" and attributes.get("type") in (None, "text"):
                    _add_words(traced, attributes[name] or "", Place(node, name))
                else:
                    aside.append(Place(node, name))
            preformatted = preformatted or tag in ("pre", "textarea")
            children = [(child, preformatted) for child in node.iter(include_text=True)]
            waiting += [gap, *reversed(children)]
    return aside


def _add_words(traced: Traced[Place], text: str, place: Place, preformatted: bool = False) -> None:
    end = 0
    for match in (_ANYTHING if preformatted else _WORDS).finditer(text):
        traced.gap(" " * (match.start() > end))
        traced.add(match[0].replace("\xa0", " "), place, match.start())
        end = match.end()
    traced.gap(" " * (end < len(text)))
