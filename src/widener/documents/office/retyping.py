"""A Word file with its text changed and all else as it was, for putting names back."""

import io
import zipfile
from collections.abc import Callable, Sequence
from urllib.parse import quote, unquote

from lxml import etree

from widener.documents.edits import Edit, apply
from widener.documents.office import packing
from widener.documents.office.docx import field_codes, trace
from widener.documents.office.package import Package, attributes
from widener.files.source import Source

_WORDED = ("descr", "title", "tooltip", "instr")  # the attributes that a reader may come to see


def text_of(source: Source) -> str:
    """Its passage begins with this, and goes on with strings such as its links' targets."""
    return trace(Package(source), unseen=True).text


def retyped(source: Source, edits_to: Callable[[str], Sequence[Edit]]) -> bytes:
    package = Package(source)
    traced = trace(package, unseen=True)
    packing.edit(traced, edits_to(traced.text))
    for tree in package.trees.values():
        codes = field_codes(tree)
        packing.edit(codes, edits_to(codes.text))
        for element in tree.iter("{*}*"):
            for key, value in attributes(element):
                if key.rpartition("}")[2] in _WORDED:
                    element.set(key, apply(value, edits_to(value)))
            plain = unquote(element.get("Target", ""))
            if element.get("TargetMode") == "External" and (edits := edits_to(plain)):
                element.set("Target", quote(apply(plain, edits), safe="/:?#@&=+,;"))
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in package.names:
            part = package.trees.get(name)
            content = package.data(name) if part is None else _serialised(part)
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _serialised(part: etree._Element) -> bytes:
    return etree.tostring(part, xml_declaration=True, encoding="UTF-8", standalone=True)
