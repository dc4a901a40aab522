"""A masked workbook is edited in place, so its styles, formulas and charts stay."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from widener.document import Document
from widener.documents.edits import Attached, Plan, Written, apply
from widener.documents.office import packing as office
from widener.documents.office.formulas import Names, unique
from widener.documents.office.package import Element, Package, link_ids
from widener.documents.office.sheets import sheets, trace_notes
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import document
from widener.files.source import Source

_Cell = tuple[int, int]  # row and column, from 1
_AMOUNT = re.compile(r"-?(?:\d{1,5}|\d+\.\d+)|True|False|\s*")  # identifies no one
_MARGINS = [f"{{*}}{a}{b}" for a in ("odd", "even", "first") for b in ("Header", "Footer")]
_MARGIN_TEXT = re.compile(r'&(?:"[^"]*"|K\w{6}|K\d\d[+-]\d{3}|\d+|.)|([^&]+)', re.S)  # & is a code
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def texts(source: Source, attached: Attached) -> Iterator[Document]:
    """Every cell, with its column's heading as the `field`; then all other text as one.

    They have one id, so that a person has one number in the whole workbook.
    """
    package = Package(source)
    notes = _trace_notes(package).text
    for _, (row, _), text, heading in _cells(source):
        meta = {"field": heading or "", "heading": heading is None}
        yield replace(document(source, text), meta=meta, line=row)
    yield document(source, notes)


def write(source: Source, plan: Plan) -> Written:
    package = Package(source)
    notes = _trace_notes(package)
    changed: dict[str, dict[_Cell, str]] = {}
    copies: dict[str, str] = {}  # for what caches a cell's text
    n_cells = 0
    for n_cells, (title, cell, text, _) in enumerate(_cells(source), 1):
        if edits := plan.edits(source, text, n_cells - 1):
            changed.setdefault(title, {})[cell] = copies[text] = apply(text, edits)
    office.edit(notes, plan.edits(source, notes.text, n_cells))
    done = notes.places()
    names = Names(plan, copies)
    used: set[int] = set()
    main = package.main("workbook", "an Excel workbook")
    for title, name in _sheet_parts(package, main):
        own = changed.get(title, {})
        for link in package.links(name):
            if link.kind == "table" and link.target:
                _rename_columns(package.tree(link.target), own, names)
        used |= _edit_cells(package.tree(name), own)
    for kind, name in package.below(main):
        if kind == "sharedStrings":
            done |= _empty_unused(package.tree(name), used)
    trees = [package.tree(name) for _, name in package.below("") if name.endswith(".xml")]
    return office.repack(package, plan, done | names.mask(trees))


def _cells(source: Source) -> Iterator[tuple[str, _Cell, str, str | None]]:
    """Each one's sheet, place, text and heading, which is None in the header itself."""
    for title, rows in sheets(source):
        header_at, header = max(rows[:20], key=lambda row: sum(map(bool, row[1])))
        for number, row in rows:
            for i, text in enumerate(row):
                if not _AMOUNT.fullmatch(text):
                    heading = header[i] if number > header_at and i < len(header) else ""
                    yield title, (number, i + 1), text, None if number == header_at else heading


def _sheet_parts(package: Package, main: str) -> Iterator[tuple[str, str]]:
    targets = {link.id: link.target for link in package.links(main)}
    for sheet in package.tree(main).iter("{*}sheet"):
        if name := next(map(targets.get, link_ids(sheet).values()), None):
            yield sheet.get("name", ""), name


def _trace_notes(package: Package) -> Traced[Element]:
    """With what is printed in the margins."""
    traced = trace_notes(package, unseen=True)
    for _, name in _sheet_parts(package, package.main("workbook", "an Excel workbook")):
        for margin in package.tree(name).iter(*_MARGINS):
            for match in _MARGIN_TEXT.finditer(margin.text or ""):
                traced.gap(
                    BLANK_LINE if match[0] in ("&L", "&C", "&R") or not match.start() else ""
                )
                traced.add(match[1] or "", margin, match.start())
    return traced


def _rename_columns(table: Element, changed: dict[_Cell, str], names: Names) -> None:
    """Excel wants a table's column names distinct, and equal to the cells above them."""
    left, top, _, _ = range_boundaries(table.get("ref", "A1"))
    taken: set[str] = set()
    for i, column in enumerate(table.iter("{*}tableColumn")):
        if (cell := (top or 1, (left or 1) + i)) in changed and table.get("headerRowCount") != "0":
            changed[cell] = names.columns[column.get("name", "")] = unique(changed[cell], taken)
            column.set("name", changed[cell])


def _edit_cells(sheet: Element, changed: dict[_Cell, str]) -> set[int]:
    """Give cells their new text, and return the shared strings that the others use."""
    used = set()
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number, column = int(float(row.get("r", number + 1))), 0
        for cell in row.iterfind("{*}c"):
            reference = cell.get("r")
            column = coordinate_to_tuple(reference)[1] if reference else column + 1
            if (text := changed.get((number, column))) is not None:
                _set_cell(cell, _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text))
            elif cell.get("t") == "s" and (index := cell.findtext("{*}v")):
                used.add(int(index))
    return used


def _set_cell(cell: Element, text: str) -> None:
    namespace = str(cell.tag).removesuffix("c")
    office.remove(child for child in cell if child.tag != f"{namespace}f")
    if len(cell):  # a formula stays, with this as its last result
        cell.set("t", "str")
        etree.SubElement(cell, f"{namespace}v").text = text
    else:
        cell.set("t", "inlineStr")
        string = etree.SubElement(cell, f"{namespace}is")
        office.set_text(etree.SubElement(string, f"{namespace}t"), text)


def _empty_unused(strings: Element, used: set[int]) -> set[Element]:
    office.remove(strings.iter("{*}rPh"))  # how a name is pronounced
    for index, string in enumerate(strings.iterfind("{*}si")):
        if index not in used:
            office.remove(string)
            etree.SubElement(string, str(string.tag).removesuffix("si") + "t")
    return set(strings.iter("{*}t"))
