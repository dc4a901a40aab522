"""A masked page keeps its markup and styles, and loses its scripts, comments and metadata."""

import base64
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode

from widener.document import Document
from widener.documents import pictures
from widener.documents.edits import Attached, Edit, Plan, Written, apply, spread
from widener.documents.html.reader import parse, trace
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


def texts(source: Source, attached: Attached) -> Iterator[Document]:
    yield document(source, trace(parse(source), unseen=True).text)


def write(source: Source, plan: Plan) -> Written:
    tree = parse(source)
    edits = plan.edits(source, trace(tree, unseen=True).text)
    markup, unread = masked(tree, edits, plan)
    return Written(markup.encode(), [f"{source.name}: {what}" for what in unread])


def masked(tree: LexborHTMLParser, edits: Sequence[Edit], plan: Plan) -> tuple[str, list[str]]:
    """The markup, to be saved as UTF-8, and what could not be read."""
    for place, own in spread(trace(tree, unseen=True), edits).items():
        node = place.node
        if place.attribute:
            node.attrs[place.attribute] = apply(node.attributes[place.attribute] or "", own)
        else:
            node.replace_with(apply(node.text_content or "", own))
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
            unread += _mask_element(node, plan)
            waiting += node.iter(include_text=True)
    charset = tree.create_node("meta")
    charset.attrs["charset"] = "utf-8"
    first = tree.head.first_child
    (first.insert_before if first else tree.head.insert_child)(charset)
    return tree.html or "", unread[::-1]


def _mask_element(node: LexborNode, plan: Plan) -> list[str]:
    unread = []
    for name, value in node.attributes.items():
        if name.startswith("on"):  # a script
            del node.attrs[name]
        elif value and not _LAYOUT.fullmatch(name):
            if name == "style":
                node.attrs[name] = _mask_style(value, plan)
            else:
                node.attrs[name] = _mask_link(value, plan) if name in _LINKS else plan.mask(value)
    if node.tag == "style" and (text := node.first_child):
        text.replace_with(_mask_style(text.text_content or "", plan))
    if node.tag in ("img", "image"):
        is_inside = (node.attributes.get("src") or "").startswith("data:")
        unread.append(pictures.KEPT if is_inside else "a linked picture, not read")
    return unread


def _mask_link(link: str, plan: Plan) -> str:
    if not link.lstrip().lower().startswith("data:"):
        return plan.mask_link(link)
    kind, _, encoded = link.partition(",")
    try:
        picture = pictures.bare(base64.b64decode(unquote_to_bytes(encoded)))
    except ValueError:
        picture = None
    return f"{kind},{base64.b64encode(picture).decode()}" if picture else ""


def _mask_style(style: str, plan: Plan) -> str:
    def mask(match: re.Match[str]) -> str:
        if match[1]:
            return ""
        return match[2] + _mask_link(match[3], plan) if match[2] else match[4] + plan.mask(match[5])

    def mask_selector(match: re.Match[str]) -> str:  # as its class or id is masked
        return re.sub(r"[][]", r"\\\g<0>", plan.mask(match[0]))

    return _SELECTOR.sub(mask_selector, _STYLE_TEXT.sub(mask, style))
