"""Word: the body, then headers, footers, notes, comments and what drawings say."""

from collections.abc import Iterator

from widener.documents.edits import Edits
from widener.documents.office import packing as office
from widener.documents.office.package import Element, Package, local
from widener.documents.office.paragraphs import add_paragraphs
from widener.documents.passages import Attached, Passage
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import document
from widener.files.findings import Item, Note
from widener.files.source import Source

_PARTS = ("header", "footer", "footnotes", "endnotes", "comments", "chart", "diagramData")
_UNSEEN_PARTS = ("glossaryDocument", "diagramDrawing", "chartUserShapes", "chartEx")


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
    yield Passage(document(source, trace(Package(source), unseen=True).text))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    package = Package(source)
    traced = trace(package, unseen=True)
    office.edit(traced, edits.taker(source)(traced.text))
    done = traced.places()
    for tree in package.trees.values():
        codes = _field_codes(tree)
        office.edit(codes, edits.find(codes.text))
        done |= codes.places()
    yield office.repack(package, edits, done)


def _field_codes(tree: Element) -> Traced[Element]:
    """Such as HYPERLINK "mailto:…", which Word splits over runs as it does text."""
    codes: Traced[Element] = Traced()
    for element in tree.iter("{*}instrText", "{*}delInstrText", "{*}fldChar"):
        if local(element) == "fldChar":
            codes.gap(BLANK_LINE)
        else:
            codes.add(element.text or "", element)
    return codes
