"""Word: the body, then headers, footers, notes, comments and what drawings say."""

from collections.abc import Iterator

from widener.files.source import Source
from widener.formats.documents.package import Element, Package
from widener.formats.documents.paragraphs import add_paragraphs
from widener.formats.documents.traced import Traced
from widener.formats.documents.whole import document
from widener.formats.format import Item, Note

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
