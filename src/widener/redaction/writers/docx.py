"""A masked Word file: each stand-in takes the formatting of the first run that it replaces."""

from collections.abc import Iterator

from widener.document import Document
from widener.files.source import Source
from widener.formats.documents.docx import trace
from widener.formats.documents.package import Element, Package, local
from widener.formats.documents.traced import BLANK_LINE, Traced
from widener.formats.documents.whole import document
from widener.redaction.writers import office
from widener.redaction.writers.plan import Attached, Plan, Written


def texts(source: Source, attached: Attached) -> Iterator[Document]:
    yield document(source, trace(Package(source), unseen=True).text)


def write(source: Source, plan: Plan) -> Written:
    package = Package(source)
    traced = trace(package, unseen=True)
    office.edit(traced, plan.edits(source, traced.text))
    done = traced.places()
    for tree in package.trees.values():
        codes = _field_codes(tree)
        office.edit(codes, plan.find(codes.text))
        done |= codes.places()
    return office.repack(package, plan, done)


def _field_codes(tree: Element) -> Traced[Element]:
    """Such as HYPERLINK "mailto:…", which Word splits over runs as it does text."""
    codes: Traced[Element] = Traced()
    for element in tree.iter("{*}instrText", "{*}delInstrText", "{*}fldChar"):
        if local(element) == "fldChar":
            codes.gap(BLANK_LINE)
        else:
            codes.add(element.text or "", element)
    return codes
