"""An XML part keeps what is known to be structure, and what was tagged. All else goes."""

import re
from collections.abc import Collection, Iterable

from lxml import etree

from widener.documents.edits import Edits
from widener.documents.office.package import Element, attributes, local
from widener.documents.office.paragraphs import is_copy
from widener.documents.vocabulary import is_font, is_own

_KNOWN = re.compile(  # namespaces
    r"https?://(?:schemas\.openxmlformats\.org|schemas\.microsoft\.com/office|purl\.oclc\.org/ooxml"
    r"|www\.w3\.org/XML|schemas\.microsoft\.com/(?:dr|sp|wo))[\w/.-]*|urn:schemas-microsoft-com:[a-z:]+"
)
_GUID = r"\{?[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}\}?"
_CODE = re.compile(  # an id, a colour or a checksum, a language, or cells
    rf"{_GUID}|#?[\dA-F]+(?: \[\d+\])?|[a-z]{{2,3}}(?:-[A-Z][a-z]{{3}})?-[A-Z]{{2}}"
    r"|(?:\$?[A-Z]{1,3}\$?\d+[: ]?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3} ?)++|ppaction://\w+(?:\?[\w=&]+)?"
)
_TYPED = re.compile(
    r"(?<![A-Za-z\d])[A-Z]|[^\0-~]|\w@[a-z]|://|\\"
)  # which no keyword or number is
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.Z+-]+")
_QUOTED = re.compile(r"(?<=[\"'])[^\"';]+(?=[\"'])")
_LITERAL = re.compile(  # in a number format: quoted, a currency, escaped, or bare
    r'"([^"]*)"|\[\$([^]-]+)|((?:\\.)+)|\[[^]]*\]|(?i:General|[dmyhse]+\b)|([^\W\d_]+)'
)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Copies of what is elsewhere, traces of the file's makers, and what needs a part that has gone.
_REMOVED = _names(
    """dataBinding docVars mailMerge absPath fileSharing oleObjects controls customWorkbookViews
    customSheetViews smartTagPr binData fldData rsids docId sheetDataSet filterColumn rPh values
    alternateUrls pivotSource slicer timeslicer svgBlip ink signatureline modifyVerifier scenarios
    embeddedFontLst webPublishItems webPublishObjects cellSmartTags dataConsolidate attachedSchema
    schemaLibrary xmlColumnPr presenceInfo fileVersion"""
)
# These may not be empty, so they go with their last child.
_HOLDERS = _names(
    """ext extLst Choice Fallback AlternateContent pivotCaches externalReferences slicerCaches
    slicerList timelineCacheRefs timelineRefs timelineCachePivotCaches pivotTableReferences imgProps
    customProperties custDataLst stSnd sndAc graphicData"""
)
_FRAMED = _names("graphic graphicFrame inline anchor")  # without which their parent is nothing
_DROPPED = re.compile(  # attributes
    r"gfxdata|equationxml|rsid[A-Z]\w*|connectionId|queryTableFieldId|tableType|uniqueName"
    r"|.*(?:[Hh]ash|[Ss]alt|[Pp]assword|[Ss]pinCount|[Aa]lgorithm|crypt).*"
)
_AUTHORS = _names("author initials userId providerId ed")
_PEOPLE = _names("person cmAuthor author")
_FONTS = _names(
    "ascii hAnsi eastAsia cs typeface font font.name altName.val mathFont.val rFont.val"
)
# What people type: tagged whatever it looks like.
_PROSE = _names(
    """descr title alt tooltip displayText display prompt promptTitle error errorTitle caption
    comment text altText altTextSummary totalsRowLabel description help statusBar customMenu string
    listItem.value default.val listEntry.val tblCaption.val tblDescription.val helpText.val
    statusText.val description.val alias.val tag.val attr.val"""
)
# What people may type, though Office mostly does: tagged unless it is in Office's own words.
_CHOSEN = _names(
    """name hyperlink.anchor styleId styleName codeName tgtFrame docLocation element target href src
    althref shape.id group.id rect.id oval.id line.id roundrect.id aliases.val lvlText.val
    pStyle.val rStyle.val tblStyle.val basedOn.val next.val link.val styleLink.val numStyleLink.val
    docPart.val docPartCategory.val entryMacro.val exitMacro.val macro textlink char phldrT ddeTopic
    ddeService dataCellStyle headerRowCellStyle totalsRowCellStyle invalidUrl"""
)
_INTERNAL = _names("gd compatSetting layoutNode forEach choose if else styleLbl")  # of their names
_SETTLED = _names(  # by those who know the formulas
    "sheet.name table.name table.displayName definedName.name tableColumn.name sheetName.val "
    "location refersTo instr"
)
_MEASURES = _names(  # elements whose text is structure
    "col colOff row rowOff posOffset align pctWidth pctHeight pctPosHOffset pctPosVOffset attrName "
    "tableStyleId sqref"
)


def remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def prune(element: Element) -> None:
    """Remove an element, and those above it that would not be valid without it."""
    if (parent := element.getparent()) is None:
        return
    parent.remove(element)
    name, above = local(element), local(parent)
    is_frame = name == "graphicData" or (
        name in _FRAMED and not above.endswith(("Tree", "Sp", "wgp"))
    )
    if is_frame or (above in _HOLDERS and not len(parent)):
        prune(parent)
    elif name == "Choice" and parent.find("{*}Choice") is None:
        for child in reversed(parent[0]):  # of the fallback
            parent.addnext(child)
        remove([parent])


class Scrubber:
    def __init__(self, edits: Edits, done: Collection[Element]) -> None:
        """The text of the elements that are `done` is masked already."""
        self._edits, self._done = edits, done

    def scrub(self, root: Element) -> None:
        known = [key for key, uri in root.nsmap.items() if key and _KNOWN.fullmatch(uri)]
        remove(filter(is_copy, root.iter("{*}Fallback")))
        gone: list[Element] = []
        waiting = [root]
        while waiting:
            element = waiting.pop()
            if (name := local(element)) in _REMOVED or self._is_foreign(element, name):
                gone.append(element)
            elif name == "sheetData":  # whose cells have been settled
                gone += element.iter("{*}rPh", "{*}extLst")
                waiting += element.iter("{*}rFont")
            else:
                self._element(element, name)
                known += element.get("Requires", "").split()
                waiting += reversed(element)
        for element in gone:
            prune(element)
        for key, value in attributes(root):
            if key.endswith("}Ignorable"):
                root.set(key, " ".join(prefix for prefix in value.split() if prefix in known))
        etree.cleanup_namespaces(root, keep_ns_prefixes=known)

    def _is_foreign(self, element: Element, name: str) -> bool:
        needed = element.get("Requires", "").split() if name == "Choice" else ()
        uris = [etree.QName(element).namespace, *map(element.nsmap.get, needed)]
        return not all(_KNOWN.fullmatch(uri) for uri in uris if uri)

    def _element(self, element: Element, name: str) -> None:
        is_done = element in self._done and name not in ("textpath", "noBreakHyphen")
        if (text := element.text) and text.strip() and not is_done:
            element.text = self._text(element, name, text)
        if element.tail and element.tail.strip():
            element.tail = self._edits.mask(element.tail)
        for key, value in attributes(element):
            uri, _, attribute = key.lstrip("{").rpartition("}")
            if uri and not _KNOWN.fullmatch(uri):
                del element.attrib[key]
            elif uri.endswith("relationships") or attribute == "relid":
                continue
            elif (new := self._value(name, attribute, value)) is None:
                del element.attrib[key]
            elif new != value:
                element.set(key, new)

    def _text(self, element: Element, name: str, text: str) -> str:
        if name == "author":  # an id there ties a note to its thread
            return text if re.fullmatch(r"tc=\{[\dA-Fa-f-]+\}", text) else "Author"
        if name == "formatCode":
            return self._number_format(text)
        is_measure = name in _MEASURES or "office:excel}" in str(element.tag)
        return text if is_measure and _is_structure(text) else self._edits.mask(text)

    def _value(self, element: str, attribute: str, value: str) -> str | None:
        """None if the attribute goes."""
        keys = {attribute, f"{element}.{attribute}"}
        if _DROPPED.fullmatch(attribute) and element != "chksum":
            return None
        if attribute in _AUTHORS or (element in _PEOPLE and attribute in ("name", "displayName")):
            return {"initials": "A", "providerId": "None"}.get(attribute, "Author")
        if keys & _SETTLED or value in ("0", "1", "true", "false"):
            return value
        if keys & {"cNvPr.name", "docPr.name"}:  # no one sees it, and it is often a file's name
            return value if is_own(value) else "Shape"
        if keys & _PROSE:
            return self._edits.mask(value)
        if _TIME.fullmatch(value):  # a change's, or the one that a date picker holds
            return "2000-01-01T00:00:00" if attribute == "created" else None
        if attribute == "formatCode":
            return self._number_format(value)
        if attribute == "style":
            value = _QUOTED.sub(lambda found: self._font(found[0]), value)
            return ";".join(one for one in value.split(";") if _is_structure(_QUOTED.sub("", one)))
        if (keys & _FONTS and not element.endswith("ang")) or "name.val" in keys:  # not a language
            return self._font(value)
        if keys & _CHOSEN and element not in _INTERNAL:
            return value if is_own(value) or re.fullmatch(_GUID, value) else self._edits.mask(value)
        is_script = attribute == "script" and re.fullmatch("[A-Z][a-z]{3}", value)
        return value if is_script or _is_structure(value) else self._edits.mask(value)

    def _font(self, name: str) -> str:
        is_known = is_font(name) or is_own(name) or re.fullmatch(r"\+m[jn]-\w\w", name)
        return name if is_known else self._edits.mask(name)

    def _number_format(self, code: str) -> str:
        def mask(found: re.Match[str]) -> str:
            literal = found[1] or found[2] or found[4] or (found[3] or "")[1::2]
            if len(literal.strip()) < 4 or (new := self._edits.mask(literal)) == literal:
                return found[0]
            return "[$" if found[2] else '"' + new.replace('"', "") + '"'

        return _LITERAL.sub(mask, code)


def _is_structure(value: str) -> bool:
    """Whether it looks as the schemas' keywords, numbers and codes do."""
    return (
        not _TYPED.search(value)
        or bool(_CODE.fullmatch(value) or _KNOWN.fullmatch(value))
        or is_own(value)
    )
