"""PowerPoint: each slide with its notes, comments and charts, and then the masters."""

from collections.abc import Iterator

from widener.document import Span
from widener.documents.edits import Edits, with_strings
from widener.documents.office import packing as office
from widener.documents.office.package import Element, Package, link_ids
from widener.documents.office.paragraphs import add_paragraphs
from widener.documents.passages import Attached, Passage
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import document
from widener.files.findings import Item, Note
from widener.files.source import Source

_OF_A_SLIDE = ("chart", "diagramData", "notesSlide", "comments")
_MASTERS = ("slideMaster", "slideLayout", "notesMaster", "handoutMaster")
_UNSEEN = ("diagramDrawing", "chartUserShapes", "chartEx")
_TYPED_IN = ("ftr", "hdr")  # a master's other placeholders hold only a prompt


def read_pptx(source: Source) -> Iterator[Item]:
    package = Package(source)
    traced, slides = _trace(package, unseen=False)
    yield document(source, traced.text, pages=slides)
    for kind, name in package.below(""):
        if kind in ("oleObject", "video", "audio"):
            yield Note("embedded objects not read", f"{source.name}/{name}")


def _trace(package: Package, *, unseen: bool = True) -> tuple[Traced[Element], tuple[Span, ...]]:
    """With each slide's span. `unseen` adds the parts that hold copies of drawings."""
    main = package.main("presentation", "a PowerPoint presentation")
    targets = {link.id: link.target for link in package.links(main)}
    listed = package.tree(main).iterfind("{*}sldIdLst/{*}sldId")
    traced: Traced[Element] = Traced()
    spans, seen = [], set()
    for slide in filter(None, (targets.get(id) for one in listed for id in link_ids(one).values())):
        before = len(traced)
        for name in (slide, *(name for _, name in package.below(slide, _OF_A_SLIDE.__contains__))):
            if name not in seen:
                seen.add(name)
                add_paragraphs(traced, package.tree(name))
        spans.append((before + len(BLANK_LINE) * (0 < before < len(traced)), len(traced)))
    for kind, name in package.below(main):
        for shape in (
            package.tree(name).iter("{*}sp", "{*}graphicFrame") if kind in _MASTERS else ()
        ):
            if (holder := shape.find(".//{*}ph")) is None or holder.get("type") in _TYPED_IN:
                add_paragraphs(traced, shape)
        if unseen and kind in _UNSEEN:
            add_paragraphs(traced, package.tree(name))
    return traced, tuple(spans)


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    package = Package(source)
    traced, slides = _trace(package)
    text = with_strings(source, traced.text, lambda edits: _masked(package, traced, edits))
    yield Passage(document(source, text, pages=slides))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    package = Package(source)
    traced, _ = _trace(package)
    office.edit(traced, edits.taker(source, strings=True)(traced.text))
    yield _masked(package, traced, edits)


def _masked(package: Package, traced: Traced[Element], edits: Edits) -> bytes:
    for tree in package.trees.values():  # an embedded object's picture marks its place
        for frame in list(tree.iter("{*}graphicFrame")):
            picture, parent = frame.find(".//{*}oleObj/{*}pic"), frame.getparent()
            if picture is not None and parent is not None:
                parent.replace(frame, picture)
    return office.repack(package, edits, traced.places())
