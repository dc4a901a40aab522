"""A masked workbook is edited in place, so its styles, formulas and charts stay."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape

from widener.documents.cells import Header, header_index
from widener.documents.edits import Edits, apply, with_strings
from widener.documents.office import packing as office
from widener.documents.office.formulas import Names, unique
from widener.documents.office.package import Element, Package, link_ids
from widener.documents.office.scrubbing import remove
from widener.documents.office.sheets import sheets, trace_notes
from widener.documents.passages import Attached, Passage
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.vocabulary import is_font
from widener.documents.whole import damaged, document
from widener.files.source import Source

_Cell = tuple[int, int]  # row and column, from 1
_Texts = dict[str, dict[_Cell, str]]  # by sheet
_MARGINS = [f"{{*}}{a}{b}" for a in ("odd", "even", "first") for b in ("Header", "Footer")]
_MARGIN_TEXT = re.compile(r'&(?:"[^"]*"|K\w{6}|K\d\d[+-]\d{3}|\d+|.)|([^&]+)', re.S)  # & is a code
_MARGIN_FONT = re.compile(r'(?<=&")[^",]*')
_CACHES = ("{*}numCache", "{*}strCache", "{*}multiLvlStrCache")  # Excel fills them from the cells
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    """Every cell, and then all other text as one.

    They have one id, so that a person has one number in the whole workbook.
    """
    package = Package(source)
    notes = _trace_notes(package)
    texts: _Texts = {}
    for title, cell, passage in _cells(source):
        texts.setdefault(title, {})[cell] = passage.text
        yield passage
    text = with_strings(source, notes.text, lambda edits: _masked(package, notes, texts, {}, edits))
    yield Passage(document(source, text))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    package = Package(source)
    notes = _trace_notes(package)
    texts: _Texts = {}
    changed: _Texts = {}
    take = edits.taker(source, strings=True)
    for title, cell, passage in _cells(source):
        texts.setdefault(title, {})[cell] = passage.text
        if own := take(passage.text):
            changed.setdefault(title, {})[cell] = apply(passage.text, own)
    office.edit(notes, take(notes.text))
    yield _masked(package, notes, texts, changed, edits)


def _masked(
    package: Package, notes: Traced[Element], texts: _Texts, changed: _Texts, edits: Edits
) -> bytes:
    copies = {texts[title][at]: new for title, own in changed.items() for at, new in own.items()}
    names, done = Names(edits, copies), set(notes.places())
    used: set[int] = set()
    main = package.main("workbook", "an Excel workbook")
    titles = {name: title for title, name in _sheet_parts(package, main)}
    parts = list(package.below(main))
    for kind, name in parts:
        if kind.endswith("sheet"):
            title, sheet = titles.get(name, ""), package.tree(name)
            read, cells = texts.get(title, {}), changed.get(title, {})
            for _, table in package.below(name, "table".__eq__):
                _rename_columns(package.tree(table), read, cells, names, edits)
            used |= _edit_cells(package, sheet, read, cells)
            for margin in sheet.iter(*_MARGINS):
                margin.text = _MARGIN_FONT.sub(
                    lambda f: f[0] if is_font(f[0]) else "-", margin.text or ""
                )
                done.add(margin)
        elif kind == "chart":
            remove(package.tree(name).iter(*_CACHES))
    for name in (name for kind, name in parts if kind == "sharedStrings"):
        done |= _empty_unused(package.tree(name), used)
    return office.repack(package, edits, done, names)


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


def _rename_columns(
    table: Element, read: dict[_Cell, str], changed: dict[_Cell, str], names: Names, edits: Edits
) -> None:
    """Excel wants a table's column names distinct, and equal to the cells above them."""
    left, top, _, _ = range_boundaries(table.get("ref", "A1"))
    taken: set[str] = set()
    for i, column in enumerate(table.iter("{*}tableColumn")):
        cell, old = (top or 1, (left or 1) + i), unescape(column.get("name", ""))
        is_headed = cell in read and table.get("headerRowCount") != "0"
        new = unique(changed.get(cell, read[cell]) if is_headed else edits.mask(old), taken)
        if new != old:
            column.set("name", _escaped(new).replace("\n", "_x000a_"))
        if is_headed and new != read[cell]:
            changed[cell] = new
        names.columns[old.lower()] = new


def _edit_cells(
    package: Package, sheet: Element, read: dict[_Cell, str], changed: dict[_Cell, str]
) -> set[int]:
    """Give cells their new text, and return the shared strings that the others use."""
    used = set()
    number = last = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number, column = int(float(row.get("r", number + 1))), 0
        for cell in row.iterfind("{*}c"):
            reference, before = cell.get("r"), column
            column = coordinate_to_tuple(reference)[1] if reference else column + 1
            if number <= last or column <= before:  # reading would pass over some
                raise damaged(package.source, f"the cells of row {number} are out of order")
            for key in {"vm", "cm"}.intersection(cell.attrib):  # they point into parts that go
                del cell.attrib[key]
            if (text := changed.get((number, column))) is not None:
                _set_cell(cell, _escaped(text))
            elif (number, column) not in read and len(cell):
                remove(child for child in cell if not str(child.tag).endswith("}f"))
                cell.attrib.pop("t", "")
            elif cell.get("t") == "s" and (index := cell.findtext("{*}v")):
                used.add(int(index))
        last = number
    return used


def _escaped(text: str) -> str:
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _set_cell(cell: Element, text: str) -> None:
    namespace = str(cell.tag).removesuffix("c")
    remove(child for child in cell if child.tag != f"{namespace}f")
    if len(cell):  # a formula stays, with this as its last result
        cell.set("t", "str")
        etree.SubElement(cell, f"{namespace}v").text = text
    else:
        cell.set("t", "inlineStr")
        string = etree.SubElement(cell, f"{namespace}is")
        office.set_text(etree.SubElement(string, f"{namespace}t"), text)


def _empty_unused(strings: Element, used: set[int]) -> set[Element]:
    for index, string in enumerate(strings.iterfind("{*}si")):
        if index not in used:
            remove(string)
            etree.SubElement(string, str(string.tag).removesuffix("si") + "t")
    return set(strings.iter("{*}t"))
