"""A masked page is written anew, from the elements and attributes that are known to be layout."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from urllib.parse import unquote, unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode
from tinycss2.color3 import parse_color

from widener.documents.edits import Edit, Edits, apply, spread, with_strings
from widener.documents.html.reader import CODE, DESCRIPTIONS, VOID, is_xhtml, parse, trace
from widener.documents.html.styles import Styles
from widener.documents.pages import pictures
from widener.documents.passages import Attached, Passage
from widener.documents.vocabulary import is_font
from widener.documents.whole import document
from widener.files.source import Source


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Any other element gives way to its content.
_ELEMENTS = _names(
    """a abbr acronym address article aside b bdi bdo big blockquote body br button caption center
    cite code col colgroup datalist dd del details dfn dialog dir div dl dt em fieldset figcaption
    figure font footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i img input ins kbd label
    legend li main mark menu meter nav nobr noscript ol optgroup option output p pre progress q rp
    rt ruby s samp section select small span strike strong sub summary sup table tbody td textarea
    tfoot th thead time title tr tt u ul var wbr math mfrac mi mn mo mover mroot mrow msqrt msub
    msubsup msup mtable mtd mtext mtr munder munderover"""
)
_EMBEDDED = _names("iframe frame object embed video audio applet canvas")
_LAYOUT = _names(  # attributes, which stay if their value is a keyword, a measure or a colour
    """align valign width height border cellpadding cellspacing colspan rowspan span bgcolor color
    bordercolor size dir lang type start reversed nowrap noshade hidden open checked selected
    disabled readonly multiple rows cols scope clear hspace vspace text link vlink alink frame
    rules"""
)
_KEYWORD = re.compile(
    r"[-+]?[\d.]{0,6}(?:%|px|pt|\*)?|[a-z]{1,2}(?:-[a-z]{2})?|left|right|center|middle|top|bottom"
    r"|justify|baseline|all|none|ltr|rtl|auto|rows?|cols?|disc|circle|square|cite|text|checkbox|radio"
    r"|hidden|submit|button|password|email|search|number|date|box|void",
    re.I,
)
_IDS = _names("class id for headers")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    tree = parse(source)
    text = trace(tree, unseen=True).text
    text = with_strings(source, text, lambda edits: masked(tree, (), edits, source, source.name))
    yield Passage(document(source, text))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    tree = parse(source)
    own = edits.taker(source, strings=True)(trace(tree, unseen=True).text)
    yield masked(tree, own, edits, source, source.name, xml=is_xhtml(source)).encode()


def masked(
    tree: LexborHTMLParser,
    own: Sequence[Edit],
    edits: Edits,
    source: Source,
    place: str,
    *,
    xml: bool = False,
    part: Callable[[str], str] = lambda id: "",
) -> str:
    """The markup, to be saved as UTF-8. `part` gives the new link to a picture in a message."""
    shares = spread(trace(tree, unseen=True), own)
    by_node = {(one.node.mem_id, one.attribute): share for one, share in shares.items()}
    writer = _Writer(by_node, edits, source, place, xml, part)
    assert tree.root and tree.root.parent  # the parser supplies them
    has_doctype = any(node.tag == "-doctype" for node in tree.root.parent.iter(include_text=True))
    markup = "<!DOCTYPE html>" * has_doctype + "".join(writer.markup(tree.root))
    if writer.has_dropped:
        what = "scripts, comments, or markup that is not layout, left out"
        edits.omit(place, what, routine=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_XML.sub("", markup)}' if xml else markup


class _Writer:
    def __init__(
        self,
        shares: dict[tuple[int, str | None], list[Edit]],
        edits: Edits,
        source: Source,
        place: str,
        xml: bool,
        part: Callable[[str], str],
    ) -> None:
        self._shares, self._edits, self._source, self._place = shares, edits, source, place
        self._xml, self._part = xml, part
        self._aliases: dict[str, str] = {}
        self._styles = Styles(edits, self._alias, lambda link: self._picture(link, space=False))
        self._n_pictures = 0
        self.has_dropped = False

    def markup(self, root: LexborNode) -> Iterator[str]:
        waiting: list[LexborNode | str] = [root]  # a str is an end tag
        while waiting:
            if isinstance(node := waiting.pop(), str):
                yield node
                continue
            self.has_dropped |= not (
                node.is_text_node or node.tag in _ELEMENTS or node.tag == "style"
            )
            if node.is_text_node:
                text = apply(node.text_content or "", self._shares.get((node.mem_id, None), ()))
                yield escape(text, quote=False)
            elif node.is_element_node and (instead := self._instead(node)) is not None:
                yield instead
            elif node.is_element_node:
                if (tag := node.tag or "") in _ELEMENTS:
                    yield self._start(tag, node)
                    waiting += [] if tag in VOID else [f"</{tag}>"]
                waiting += reversed(list(node.iter(include_text=True)))

    def _instead(self, node: LexborNode) -> str | None:
        """What stands for an element whose content is not written as it is."""
        if (tag := node.tag) == "style":
            css = self._styles.sheet(node.text())
            return f"<style>{escape(css, quote=False) if self._xml else css}</style>"
        if tag == "svg":
            self._edits.omit(self._place, "a drawing that cannot be masked, removed")
            return "<span>[picture removed]</span>" if node.css_first("text, image") else ""
        if tag in _EMBEDDED or (tag == "template" and "shadowrootmode" in node.attributes):
            self._edits.omit(self._place, f"an embedded object (<{tag}>), left out")
            return ""
        return "" if tag in CODE else None

    def _start(self, tag: str, node: LexborNode) -> str:
        own = {
            name: self._value(node, name, value or "") for name, value in node.attributes.items()
        }
        self.has_dropped |= None in own.values()
        if tag == "html" and self._xml:
            own["xmlns"] = "http://www.w3.org/1999/xhtml"
        listed = "".join(f' {name}="{escape(v)}"' for name, v in own.items() if v is not None)
        start = f"<{tag}{listed}{'/' * (self._xml and tag in VOID)}>"
        if tag == "head":
            start += '<meta charset="utf-8"/><meta name="viewport" content="width=device-width"/>'
        return start + "\n" * (tag in ("pre", "textarea") and not self._xml)  # which parsers drop

    def _value(self, node: LexborNode, name: str, value: str) -> str | None:
        """None if the attribute goes."""
        if name in DESCRIPTIONS:
            return apply(value, self._shares.get((node.mem_id, name), ()))
        if name in _IDS or (node.tag, name) == ("a", "name"):
            return " ".join(map(self._alias, value.split()))
        if name == "style":
            return self._styles.declarations(value) or None
        if (node.tag, name) == ("a", "href"):
            return self._link(value.strip())
        if (node.tag, name) == ("img", "src"):
            return self._picture(value.strip())
        if name == "face":
            return ",".join(filter(is_font, value.split(","))) or None
        is_plain = _KEYWORD.fullmatch(value) or value == name or parse_color(value) is not None
        return value if name in _LAYOUT and is_plain else None

    def _alias(self, name: str) -> str:
        return self._aliases.setdefault(name, f"n{len(self._aliases) + 1}")

    def _link(self, link: str) -> str | None:
        if link.startswith("#"):
            return f"#{self._alias(unquote(link[1:]))}"
        scheme = re.match(r"[^/?#]*?(?=:)", link)
        is_plain = not scheme or re.fullmatch(r"https?|ftp|mailto|tel|file", scheme[0], re.I)
        return self._edits.mask_link(link) if is_plain else None

    def _picture(self, link: str, *, space: bool = True) -> str:
        """Without `space`, nothing stands for one that is only linked."""
        if link[:4].lower() == "cid:" and (new := self._part(unquote(link[4:]))):
            return new
        if link[:5].lower() != "data:":
            if self._source.options.pictures == "keep":
                self._edits.omit(self._place, "a linked picture, not read")
                return self._link(link) or ""
            self._edits.omit(self._place, "a link to a picture or data, left out")
            return _inline(pictures.space(), "png") if space else ""
        try:
            data = base64.b64decode(unquote_to_bytes(link.partition(",")[2]))
        except ValueError:
            data = b""
        self._n_pictures += 1
        id = f"{self._place}#picture{self._n_pictures}"
        return _inline(*pictures.released(data, self._source, id, self._edits))


def _inline(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
