"""A masked page keeps its markup and styles, and loses its scripts, comments and metadata."""

import base64
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode

from widener.documents import pictures
from widener.documents.edits import Edit, Edits, apply, spread
from widener.documents.html.reader import parse, trace
from widener.documents.passages import Attached, Passage
from widener.documents.whole import document
from widener.files.source import Source

_REMOVED = {"script", "template", "noembed", "noframes", "xml", "base"}
_EMBEDDED = {"iframe", "frame", "object", "embed", "video", "audio"}
_LINKS = {"href", "src", "srcset", "action", "cite", "poster", "background", "xlink:href"}
_LAYOUT = re.compile(r"xmlns.*|d|points|viewBox|transform|coords|face|type|rel|lang|align")
# Where a style can hold words: a comment, an address, or generated content.
_STYLE_TEXT = re.compile(
    r"(/\*.*?(?:\*/|$))|(url\(\s*['\"]?)([^'\")]*)|(content\s*:\s*['\"])([^'\"]*)", re.S | re.I
)
_SELECTOR = re.compile(r"(?<=[.#])[^\W\d][\w-]*+")


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    yield Passage(document(source, trace(parse(source), unseen=True).text))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    tree = parse(source)
    own = edits.taker(source)(trace(tree, unseen=True).text)
    yield masked(tree, own, edits, source.name).encode()


def masked(tree: LexborHTMLParser, own: Sequence[Edit], edits: Edits, name: str) -> str:
    """The markup, to be saved as UTF-8."""
    for place, share in spread(trace(tree, unseen=True), own).items():
        node = place.node
        if place.attribute:
            node.attrs[place.attribute] = apply(node.attributes[place.attribute] or "", share)
        else:
            node.replace_with(apply(node.text_content or "", share))
    unread: list[str] = []
    assert tree.root and tree.root.parent and tree.head  # the parser supplies them
    waiting = list(tree.root.parent.iter(include_text=True))
    while waiting:
        node = waiting.pop()
        is_metadata = node.tag == "meta" and node.attributes.get("name") != "viewport"
        if node.tag in _EMBEDDED:
            unread.append(f"an embedded object (<{node.tag}>), left out")
        if node.is_comment_node or is_metadata or node.tag in _REMOVED | _EMBEDDED:
            node.decompose()
        elif node.is_element_node:
            unread += _mask_element(node, edits)
            waiting += node.iter(include_text=True)
    charset = tree.create_node("meta")
    charset.attrs["charset"] = "utf-8"
    first = tree.head.first_child
    (first.insert_before if first else tree.head.insert_child)(charset)
    for what in reversed(unread):
        edits.omit(name, what)
    return tree.html or ""


def _mask_element(node: LexborNode, edits: Edits) -> list[str]:
    unread = []
    for name, value in node.attributes.items():
        if name.startswith("on"):  # a script
            del node.attrs[name]
        elif value and not _LAYOUT.fullmatch(name):
            if name == "style":
                node.attrs[name] = _mask_style(value, edits)
            else:
                node.attrs[name] = _mask_link(value, edits) if name in _LINKS else edits.mask(value)
    if node.tag == "style" and (text := node.first_child):
        text.replace_with(_mask_style(text.text_content or "", edits))
    if node.tag in ("img", "image"):
        is_inside = (node.attributes.get("src") or "").startswith("data:")
        unread.append(pictures.KEPT if is_inside else "a linked picture, not read")
    return unread


def _mask_link(link: str, edits: Edits) -> str:
    if not link.lstrip().lower().startswith("data:"):
        return edits.mask_link(link)
    kind, _, encoded = link.partition(",")
    try:
        picture = pictures.bare(base64.b64decode(unquote_to_bytes(encoded)))
    except ValueError:
        picture = None
    return f"{kind},{base64.b64encode(picture).decode()}" if picture else ""


def _mask_style(style: str, edits: Edits) -> str:
    def mask(match: re.Match[str]) -> str:
        if match[1]:
            return ""
        return (
            match[2] + _mask_link(match[3], edits) if match[2] else match[4] + edits.mask(match[5])
        )

    def mask_selector(match: re.Match[str]) -> str:  # as its class or id is masked
        return re.sub(r"[][]", r"\\\g<0>", edits.mask(match[0]))

    return _SELECTOR.sub(mask_selector, _STYLE_TEXT.sub(mask, style))
