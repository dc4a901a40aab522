"""Word: the body, then headers, footers, notes, comments and what drawings say."""

import re
from collections.abc import Iterator

from widener.documents.edits import Edit, Edits, apply, with_strings
from widener.documents.office import packing as office
from widener.documents.office.package import Element, Package, attributes, local
from widener.documents.office.paragraphs import add_paragraphs
from widener.documents.passages import Attached, Passage
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.vocabulary import is_own
from widener.documents.whole import document
from widener.files.findings import Item, Note
from widener.files.source import Source

_PARTS = ("header", "footer", "footnotes", "endnotes", "comments", "chart", "diagramData")
_UNSEEN_PARTS = ("glossaryDocument", "diagramDrawing", "chartUserShapes", "chartEx")
# In a field's code: its name, a switch, a quoted argument, or bare ones.
_FIELD = re.compile(r'(?:\A|\n\n)\s*[A-Z]+\b|\\\S|"([^"]*)"|([^\s"\\](?:[^"\\\n]*[^\s"\\])?)')


def read_docx(source: Source) -> Iterator[Item]:
    package = Package(source)
    text = trace(package).text
    yield document(source, text)
    for kind, name in package.below(""):
        if kind == "aFChunk":  # another file, which Word shows as part of this one
            yield source.inside(f"{source.name}/{name}", package.data(name))
        elif kind in ("oleObject", "package"):
            yield Note("embedded objects not read", f"{source.name}/{name}")
        elif kind == "image" and not text:
            yield Note("pictures not read, in a document with no text", f"{source.name}/{name}")


def trace(package: Package, *, unseen: bool = False) -> Traced[Element]:
    """With `unseen`, also the parts that hold templates and copies of drawings."""
    main = package.main("document", "a Word document")
    parts = list(package.below(main))
    kinds = _PARTS + _UNSEEN_PARTS * unseen
    traced: Traced[Element] = Traced()
    for name in (main, *(name for wanted in kinds for kind, name in parts if kind == wanted)):
        add_paragraphs(traced, package.tree(name))
    return traced


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    package = Package(source)
    traced = trace(package, unseen=True)
    text = with_strings(source, traced.text, lambda edits: _masked(package, traced, edits))
    yield Passage(document(source, text))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    package = Package(source)
    traced = trace(package, unseen=True)
    office.edit(traced, edits.taker(source, strings=True)(traced.text))
    yield _masked(package, traced, edits)


def _masked(package: Package, traced: Traced[Element], edits: Edits) -> bytes:
    done = set(traced.places())
    for tree in package.trees.values():
        codes = field_codes(tree)
        office.edit(codes, list(_arguments(codes.text, edits)))
        done.update(codes.places())
        for field in tree.iter("{*}fldSimple"):
            for key, code in attributes(field):
                field.set(
                    key, apply(code, _arguments(code, edits)) if key.endswith("instr") else code
                )
    return office.repack(package, edits, done)


def _arguments(code: str, edits: Edits) -> Iterator[Edit]:
    for found in _FIELD.finditer(code):
        if found.lastindex and not is_own(argument := found[found.lastindex]):
            at = found.start(found.lastindex)
            yield from ((at + start, at + end, new) for start, end, new in edits.to(argument))


def field_codes(tree: Element) -> Traced[Element]:
    """Such as HYPERLINK "mailto:…", which Word splits over runs as it does text."""
    codes: Traced[Element] = Traced()
    for element in tree.iter("{*}instrText", "{*}delInstrText", "{*}fldChar"):
        if local(element) == "fldChar":
            codes.gap(BLANK_LINE)
        else:
            codes.add(element.text or "", element)
    return codes
