"""A masked workbook is edited in place, so its styles, formulas and charts stay."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from widener.documents.cells import Header, header_index
from widener.documents.edits import Edits, apply
from widener.documents.office import packing as office
from widener.documents.office.formulas import Names, unique
from widener.documents.office.package import Element, Package, link_ids
from widener.documents.office.sheets import sheets, trace_notes
from widener.documents.passages import Attached, Passage
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import document
from widener.files.source import Source

_Cell = tuple[int, int]  # row and column, from 1
_MARGINS = [f"{{*}}{a}{b}" for a in ("odd", "even", "first") for b in ("Header", "Footer")]
_MARGIN_TEXT = re.compile(r'&(?:"[^"]*"|K\w{6}|K\d\d[+-]\d{3}|\d+|.)|([^&]+)', re.S)  # & is a code
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    """Every cell, and then all other text as one.

    They have one id, so that a person has one number in the whole workbook.
    """
    notes = _trace_notes(Package(source)).text
    yield from (passage for _, _, passage in _cells(source))
    yield Passage(document(source, notes))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    package = Package(source)
    notes = _trace_notes(package)
    changed: dict[str, dict[_Cell, str]] = {}
    copies: dict[str, str] = {}  # for what caches a cell's text
    take = edits.taker(source)
    for title, cell, passage in _cells(source):
        if own := take(text := passage.text):
            changed.setdefault(title, {})[cell] = copies[text] = apply(text, own)
    office.edit(notes, take(notes.text))
    done = notes.places()
    names = Names(edits, copies)
    used: set[int] = set()
    main = package.main("workbook", "an Excel workbook")
    for title, name in _sheet_parts(package, main):
        cells = changed.get(title, {})
        for link in package.links(name):
            if link.kind == "table" and link.target:
                _rename_columns(package.tree(link.target), cells, names)
        used |= _edit_cells(package.tree(name), cells)
    for kind, name in package.below(main):
        if kind == "sharedStrings":
            done |= _empty_unused(package.tree(name), used)
    trees = [package.tree(name) for _, name in package.below("") if name.endswith(".xml")]
    yield office.repack(package, edits, done | names.mask(trees))


def _cells(source: Source) -> Iterator[tuple[str, _Cell, Passage]]:
    """Each with its sheet and its place."""
    for title, rows in sheets(source):
        at = header_index(row for _, row in rows)
        header = Header(f"{source.name}#{title}", *rows[at])
        for number, row in rows:
            for i, text in enumerate(row, 1):
                if text.strip():
                    cell = replace(document(source, text), line=number)
                    yield title, (number, i), Passage(cell, *header.over(number, i), number)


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
