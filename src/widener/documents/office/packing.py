"""What Word and Excel files share: editing text in place, and packing what may be kept."""

import io
import posixpath
import zipfile
from collections.abc import Collection, Iterable, Sequence

from lxml import etree

from widener.documents import pictures
from widener.documents.edits import Edit, Edits, apply, spread
from widener.documents.office.package import (
    Element,
    Link,
    Package,
    attributes,
    link_ids,
    links_part,
    local,
)
from widener.documents.office.paragraphs import is_copy, own_text
from widener.documents.traced import Traced

_TYPES = "[Content_Types].xml"
_KEEP_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# Parts, by their relationship, that say who made the file and where, and hold none of its content.
_ABOUT_THE_FILE = {
    *("thumbnail", "custom-properties", "customXml", "people", "printerSettings", "origin"),
    *("attachedTemplate", "recipientData", "mailMergeSource", "classificationlabels", "calcChain"),
    *("revisionHeaders", "usernames", "intelligence", "documenttasks", "webextensiontaskpanes"),
}
_EMPTIED = {"core-properties", "extended-properties"}
_EMBEDDED = {"oleObject", "package", "aFChunk", "control", "connections", "queryTable"}
_REMOVED_ELEMENTS = {
    *("dataBinding", "docVars", "mailMerge", "absPath", "fileSharing", "oleObjects", "controls"),
    *("customWorkbookViews", "customSheetViews", "smartTagPr", "binData", "fldData"),
}
_AUTHORS = {"author", "initials", "userId", "refreshedBy", "ed"}
_WORDED = {  # attributes in which people type
    *(
        "name",
        "descr",
        "title",
        "alt",
        "tooltip",
        "anchor",
        "instr",
        "displayText",
        "value",
        "href",
    ),
    *("display", "prompt", "promptTitle", "error", "errorTitle", "caption", "comment", "text"),
    *("styleId", "altText", "altTextSummary", "totalsRowLabel", "codeName", "v", "id", "tgtFrame"),
}
_WORDED_VALUES = {  # elements whose `val` is such
    *("alias", "tag", "name", "aliases", "default", "listEntry", "lvlText", "tblCaption", "filter"),
    *("tblDescription", "helpText", "statusText", "description", "customFilter"),
    *("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink"),
}
_VOCABULARY = {"font", "fonts", "latentStyles", "compat", "sheetData"}  # a font may be Georgia


def edit(traced: Traced[Element], edits: Sequence[Edit]) -> None:
    for element, own in spread(traced, edits).items():
        text = apply(own_text(element), own)
        if local(element) == "textpath":
            element.set("string", text)
            continue
        element.tag = str(element.tag).replace("noBreakHyphen", "t")
        set_text(element, text)


def set_text(element: Element, text: str) -> None:
    element.text = text
    if local(element) in ("t", "delText", "instrText") and "drawingml" not in str(element.tag):
        element.set(_KEEP_SPACE, "preserve")


def remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def repack(package: Package, edits: Edits, done: Collection[Element]) -> bytes:
    """The parts that can be reached and read, with every string masked but the text of `done`."""
    parts: dict[str, Element | bytes | None] = {}  # None if left out
    queue = [""]
    for name in queue:
        dropped = {}
        for link in package.links(name):
            if link.target and link.target not in parts:
                parts[link.target], note = _kept(package, link)
                if note:
                    edits.omit(f"{package.source.name}/{link.target}", note)
                queue += [link.target] if parts[link.target] is not None else []
            if link.kind in _ABOUT_THE_FILE or (link.target and parts[link.target] is None):
                dropped[link.id] = link
            elif not link.target:
                link.element.set("Target", edits.mask_link(link.element.get("Target", "")))
        _unlink(dropped, parts.get(name))
        if isinstance(tree := parts.get(name), Element):
            _scrub(tree, edits, done)
    kept = {name: part for name, part in parts.items() if part is not None}
    return _zipped(_renamed(package, kept, edits))


def _kept(package: Package, link: Link) -> tuple[Element | bytes | None, str]:
    """What stays of a part, and what to tell the user."""
    name = link.target or ""
    if link.kind in _ABOUT_THE_FILE or name not in package.names:
        return None, ""
    if link.kind == "font":
        return package.data(name), ""
    if link.kind == "image":
        picture = pictures.bare(package.data(name))
        return picture, pictures.KEPT if picture else "a drawing that cannot be masked, left out"
    if link.kind in _EMPTIED:
        remove(package.tree(name))
    elif link.kind in _EMBEDDED or not name.endswith((".xml", ".vml")):
        return None, "an embedded object, left out"
    return package.tree(name), ""


def _unlink(links: dict[str, Link], part: Element | bytes | None) -> None:
    """Remove relationships, by id, and the elements that use them."""
    remove(link.element for link in links.values())
    for element in list(part.iter()) if links and isinstance(part, Element) else ():
        for key, id in link_ids(element).items():
            if id in links and links[id].kind == "printerSettings":  # the page's set-up stays
                del element.attrib[key]
            elif id in links:
                remove([element])


def _scrub(element: Element, edits: Edits, done: Collection[Element]) -> None:
    name = local(element)
    if name == "author":
        element.text = "Author"
    elif element.text and element not in done and any(map(str.isalpha, element.text)):
        element.text = edits.mask(element.text)
    for key, value in attributes(element):
        attribute = key.rpartition("}")[2]
        if attribute in _AUTHORS or (name, attribute) == ("person", "displayName"):
            element.set(key, "A" if attribute == "initials" else "Author")
        elif attribute == "gfxdata":  # a zipped copy of a shape
            del element.attrib[key]
        elif attribute in _WORDED or (attribute == "val" and name in _WORDED_VALUES):
            is_id = "relationships" in key or value[:1] == "{" or not any(map(str.isalpha, value))
            element.set(key, value if is_id else edits.mask(value))
    remove(child for child in element if local(child) in _REMOVED_ELEMENTS or is_copy(child))
    remove(child for child in element if local(child) == "AlternateContent" and _is_hollow(child))
    for child in element:
        if local(child) not in _VOCABULARY:
            _scrub(child, edits, done)


def _is_hollow(alternatives: Element) -> bool:
    return all(local(child) in _REMOVED_ELEMENTS for choice in alternatives for child in choice)


def _renamed(
    package: Package, parts: dict[str, Element | bytes], edits: Edits
) -> dict[str, Element | bytes]:
    """The parts with their relationships and types. A picture's name may be a person's."""
    names = {name: name for name in parts}
    for number, (name, part) in enumerate(parts.items()):
        folder, file = posixpath.split(name)
        if isinstance(part, bytes) and edits.find(posixpath.splitext(file)[0]):
            names[name] = posixpath.join(folder, f"masked{number}{posixpath.splitext(file)[1]}")
    types = package.tree(_TYPES)
    for override in types.findall("{*}Override"):
        if new := names.get(override.get("PartName", "")[1:]):
            override.set("PartName", f"/{new}")
        elif not override.get("PartName", "").endswith(".rels"):
            remove([override])
    whole: dict[str, Element | bytes] = {_TYPES: types}
    for name in ("", *parts):
        for link in package.links(name):
            if link.target and names[link.target] != link.target:
                link.element.set("Target", f"/{names[link.target]}")
            whole[links_part(name)] = package.tree(links_part(name))
    return whole | {names[name]: part for name, part in parts.items()}


def _zipped(parts: dict[str, Element | bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, part in parts.items():
            if not isinstance(part, bytes):
                part = etree.tostring(part, encoding="UTF-8", standalone=True)
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return out.getvalue()
