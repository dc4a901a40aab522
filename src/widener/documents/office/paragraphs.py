"""The text of Office's markup: Word's paragraphs, and those of drawings, charts and comments."""

from widener.documents.office.package import Element, local
from widener.documents.traced import BLANK_LINE, Traced

_PARAGRAPHS = {"p", "comment", "cm", "threadedComment", "pt", "txbxContent"}
_GAPS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "sym": " "}
_ASIDES = {"del", "moveFrom", "txbxContent", "txBody", "rt", "textpath"}
_SKIPPED = {"pPr", "rPr", "numCache", "numLit", "rPh"}  # tab stops are in pPr

_Asides = list[tuple[Element, int]]  # each with the length that the text had when it was met


def add_paragraphs(traced: Traced[Element], root: Element) -> None:
    """Add a part's text. Text boxes and deleted text follow their paragraph, not to split it."""
    asides: _Asides = []
    _add(traced, root, asides)
    _add_asides(traced, asides)


def own_text(element: Element) -> str:
    """The string that a place of the traced text stands for."""
    match local(element):
        case "noBreakHyphen":
            return "-"
        case "textpath":  # a watermark
            return element.get("string", "")
    return element.text or ""


def _add(traced: Traced[Element], element: Element, asides: _Asides) -> None:
    name = local(element)
    if name in _PARAGRAPHS:
        traced.gap(BLANK_LINE)
        _add_children(traced, element, asides := [])
        _add_asides(traced, asides)
    elif name in _GAPS:
        traced.gap(_GAPS[name])
    elif _is_text(element):
        traced.add(own_text(element), element)
    elif name not in _SKIPPED:
        if name == "r" and traced.last.isalpha() and _is_raised(element):
            traced.gap("" if _is_raised(element.getprevious()) else " ")  # a note's mark
        _add_children(traced, element, asides)


def _is_raised(run: Element | None) -> bool:
    if run is None or (style := run.find("{*}rPr")) is None:
        return False
    is_above = style.get("baseline", "0")[:1] not in "0-"  # in a drawing
    return is_above or any("superscript" in one.values() for one in style.iter("{*}vertAlign"))


def _is_text(element: Element) -> bool:
    name = local(element)
    if name == "v":  # a chart's label
        return "chart" in str(element.tag)
    return name in ("t", "delText", "noBreakHyphen", "textpath", "text") and not len(element)


def _add_children(traced: Traced[Element], element: Element, asides: _Asides) -> None:
    for child in element:
        if is_copy(child):
            continue
        if local(child) in _ASIDES:
            asides.append((child, len(traced)))
        else:
            _add(traced, child, asides)


def _add_asides(traced: Traced[Element], asides: _Asides) -> None:
    previous = None
    for aside, at in asides:  # which may grow
        if at != previous or local(aside) != "del":  # one deletion may be in several parts
            traced.gap(BLANK_LINE)
        previous = at
        _add(traced, aside, asides)
    traced.gap(BLANK_LINE)


def is_copy(element: Element) -> bool:
    """Whether it only repeats, for old programs, the text of the element before it."""
    if local(element) != "Fallback" or (choice := element.getprevious()) is None:
        return False
    return any(own_text(text) for text in choice.iter("{*}t", "{*}delText"))
