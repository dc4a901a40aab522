"""What Office's files share: editing text in place, and packing the parts that may be kept."""

import io
import posixpath
import re
import zipfile
from collections.abc import Collection, Sequence

from lxml import etree

from widener.documents.edits import Edit, Edits, apply, spread
from widener.documents.office.formulas import Names
from widener.documents.office.package import Element, Link, Package, link_ids, links_part, local
from widener.documents.office.paragraphs import own_text
from widener.documents.office.scrubbing import Scrubber, prune, remove
from widener.documents.pages import pictures
from widener.documents.traced import Traced
from widener.documents.vocabulary import is_own

_TYPES = "[Content_Types].xml"
_KEEP_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_DEFAULTS = {
    "rels": "application/vnd.openxmlformats-package.relationships+xml",
    "xml": "application/xml",
    "vml": "application/vnd.openxmlformats-officedocument.vmlDrawing",
    "png": "image/png",
    "jpeg": "image/jpeg",
}

# Parts, by their relationship. One of any other kind is left out.
_KEPT = re.compile(
    r"officeDocument|styles|settings|webSettings|fontTable|numbering|theme(Override)?|header|footer"
    r"|(foot|end)notes|comments(Extended|Ids|Extensible)?|glossaryDocument|(vmlD|d)rawing"
    r"|chart(Ex|UserShapes|Style|ColorStyle)?|diagram(Data|Layout|QuickStyle|Colors|Drawing)"
    r"|(work|chart|dialog)sheet|sharedStrings|table|threadedComment|person|externalLink"
    r"|slide(Layout|Master)?|notes(Slide|Master)|handoutMaster|(pres|view)Props|tableStyles"
    r"|commentAuthors|authors"
)
_EMPTIED = {"core-properties", "extended-properties", "extendedProperties"}
_LINKED = re.compile(
    r"hyperlink|externalLink\w*Path|xl(PathMissing|Startup|AlternateStartup|Library)"
)
_MEDIA = {"video", "audio", "media"}
# Those that hold none of the file's content, so that only the log lists them.
_ABOUT_THE_FILE = {
    *("thumbnail", "custom-properties", "customXml", "people", "printerSettings", "origin", "tags"),
    *("attachedTemplate", "recipientData", "mailMergeSource", "classificationlabels", "calcChain"),
    *("revisionHeaders", "usernames", "intelligence", "documenttasks", "webextensiontaskpanes"),
    "presentationmetadata",
    *("stylesWithEffects", "sheetMetadata", "revisionInfo", "changesInfo", "font", "hdphoto"),
}


def edit(traced: Traced[Element], edits: Sequence[Edit]) -> None:
    for element, own in spread(traced, edits).items():
        text = apply(own_text(element), own)
        if local(element) == "textpath":
            element.set("string", text)
            continue
        is_deleted = next(element.iterancestors("{*}del"), None) is not None
        element.tag = str(element.tag).replace("noBreakHyphen", "delText" if is_deleted else "t")
        set_text(element, text)


def set_text(element: Element, text: str) -> None:
    element.text = text
    if local(element) in ("t", "delText", "instrText") and "drawingml" not in str(element.tag):
        element.set(_KEEP_SPACE, "preserve")


def repack(
    package: Package, edits: Edits, done: Collection[Element], names: Names | None = None
) -> bytes:
    """A new package, with every string masked but the text of `done`."""
    trees = [package.tree(name) for _, name in package.below("", _KEPT.fullmatch)]
    scrubber = Scrubber(edits, {*done, *(names or Names(edits)).mask(trees)})
    for tree in trees:
        scrubber.scrub(tree)
    what = "its properties, authors, dates of changes, caches and foreign markup, left out"
    edits.omit(package.source.name, what, routine=True)
    parts = _Packer(package, edits).parts()
    return b"" if edits.viewer else _zipped(parts)


class _Packer:
    """Relationships, types and the names of parts are all written anew."""

    def __init__(self, package: Package, edits: Edits) -> None:
        self._package, self._edits = package, edits
        self._names = {"": ""}  # each part's new one
        self._queue = [""]
        self._parts: dict[str, Element | bytes] = {}
        self._told: set[str | None] = set()

    def parts(self) -> dict[str, Element | bytes]:
        for name in self._queue:  # which grows
            if len(links := self._links(name)):
                self._parts[links_part(self._names[name])] = links
        return {_TYPES: self._types()} | self._parts

    def _links(self, name: str) -> Element:
        tree = self._package.tree(name) if name else etree.Element("none")
        users = [(one, *use) for one in tree.iter() for use in link_ids(one).items() if use[1]]
        used = {id for _, _, id in users}
        links = etree.Element(
            f"{{{_PACKAGE}/relationships}}Relationships", nsmap=_only("relationships")
        )
        ids: dict[str, str] = {}
        kinds = {}
        for link in self._package.links(name):
            kinds[link.id] = link.kind
            if link.kind in ("image", "hyperlink") and link.id not in used:
                continue
            if entry := self._entry(name, link):
                is_plain = re.fullmatch(r"rId\d{1,5}", link.id) or is_own(link.id)
                ids[link.id] = link.id if is_plain else f"link{len(ids)}"
                entry |= {"Id": ids[link.id], "Type": link.element.get("Type", "")}
                etree.SubElement(links, str(links.tag).removesuffix("s"), entry)
            elif link.kind not in _ABOUT_THE_FILE and (link.target or link.id) not in self._told:
                self._told.add(link.target or link.id)
                self._edits.omit(self._package.source.name, _lost(link))
        for element, key, id in users:
            if id in ids:
                element.set(key, ids[id])
            elif local(element) in ("pageSetup", "imagedata", "fill", "blip"):
                del element.attrib[key]
            else:
                prune(element)
        if _MEDIA & {*kinds.values()}:
            remove(tree.iter("{*}timing"))  # which would play them
        return links

    def _entry(self, name: str, link: Link) -> dict[str, str] | None:
        if not link.target:
            if not _LINKED.fullmatch(link.kind):
                return None
            target = self._edits.mask_link(link.element.get("Target", ""))
            return {"Target": target} | ({} if target[:1] == "#" else {"TargetMode": "External"})
        if link.target not in self._names and not self._add(link.kind, link.target):
            return None
        folder = posixpath.dirname(self._names[name])
        return {"Target": posixpath.relpath(f"/{self._names[link.target]}", f"/{folder}")}

    def _add(self, kind: str, name: str) -> bool:
        package, source = self._package, self._package.source
        if name not in package.names:
            return False
        top = top if (top := name.partition("/")[0]) in ("word", "xl", "ppt") else "parts"
        part: Element | bytes
        if kind == "image":
            stem = f"{top}/media/image{sum(type(one) is bytes for one in self._parts.values()) + 1}"
            id = f"{source.name}#{stem}"
            part, extension = pictures.released(package.data(name), source, id, self._edits)
            new = f"{stem}.{extension}"
        elif kind in _EMPTIED:
            old = package.tree(name)
            part, new = (
                etree.Element(old.tag),
                f"docProps/{'core' if 'core' in kind else 'app'}.xml",
            )
        elif _KEPT.fullmatch(kind):
            extension = "vml" if kind == "vmlDrawing" else "xml"
            is_plain = is_own(name) and name.endswith(f".{extension}")
            part = package.tree(name)
            new = name if is_plain else f"{top}/{kind}_part{len(self._names)}.{extension}"
            self._queue.append(name)
        else:
            return False
        self._names[name], self._parts[new] = new, part
        return True

    def _types(self) -> Element:
        old = {
            (one.get("PartName") or one.get("Extension", "")).lower(): one.get("ContentType", "")
            for one in self._package.tree(_TYPES)
        }
        tag = f"{{{_PACKAGE}/content-types}}"
        types = etree.Element(f"{tag}Types", nsmap=_only("content-types"))
        for extension, kind in _DEFAULTS.items():
            etree.SubElement(types, f"{tag}Default", Extension=extension, ContentType=kind)
        for name, new in self._names.items():
            kind = old.get(f"/{name.lower()}") or old.get(name.lower().rpartition(".")[2], "")
            if new.endswith(".xml") and re.fullmatch(r"application/vnd\.[\w.-]+\+xml", kind):
                etree.SubElement(types, f"{tag}Override", PartName=f"/{new}", ContentType=kind)
        return types


def _only(namespace: str) -> dict[str, str]:
    return {None: f"{_PACKAGE}/{namespace}"}  # type: ignore[dict-item]


def _lost(link: Link) -> str:
    if link.kind.startswith(("pivot", "slicer", "timeline")):
        return "a pivot table's own copy of the data, left out (its cells stay)"
    return (
        "an embedded object, left out" if link.target else "a link to a picture or data, left out"
    )


def _zipped(parts: dict[str, Element | bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, part in parts.items():
            if not isinstance(part, bytes):
                part = etree.tostring(part, encoding="UTF-8", standalone=True)
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return out.getvalue()
