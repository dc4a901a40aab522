"""The names of a workbook's sheets, tables and ranges, masked alike in its formulas."""

import re
from collections.abc import Iterable

from widener.documents.edits import Edits
from widener.documents.office.package import Element, attributes, local

_FORMULAS = {
    *("f", "formula", "formula1", "formula2", "definedName"),
    *("calculatedColumnFormula", "totalsRowFormula"),
}
_TOKEN = re.compile(
    r'"(?P<string>(?:[^"]|"")*+)"'
    r"|'(?P<quoted>(?:[^']|'')++)'!|(?P<sheet>[\w.]++)!"
    r"|\[(?P<column>(?:[^][']|'.)++)\]|[\w.]++"
)
_LONGEST_TITLE = 31


def unique(name: str, taken: set[str], joiner: str = " ") -> str:
    free, number = name, 1
    while free.lower() in taken:
        free = f"{name}{joiner}{(number := number + 1)}"
    taken.add(free.lower())
    return free


class Names:
    def __init__(self, edits: Edits, cells: dict[str, str]) -> None:
        """`cells` has what became of each masked cell's text."""
        self._edits, self._cells = edits, cells
        self.columns: dict[str, str] = {}
        self._sheets: dict[str, str] = {}
        self._ranges: dict[str, str] = {}
        self._taken: set[str] = set()

    def mask(self, trees: Iterable[Element]) -> set[Element]:
        """Mask names, formulas and cached copies of cells. Return the formulas."""
        elements = [
            element
            for tree in trees
            for element in tree.iter(
                *(f"{{*}}{name}" for name in _FORMULAS),
                *(
                    "{*}sheet",
                    "{*}table",
                    "{*}hyperlink",
                    "{*}worksheetSource",
                    "{*}s",
                    "{*}filter",
                ),
            )
        ]
        for element in elements:
            self._rename(element)
        for element in elements:
            self._follow(element)
        return {element for element in elements if local(element) in _FORMULAS}

    def _rename(self, element: Element) -> None:
        kind = local(element)
        for key in ("name", "displayName") if kind in ("sheet", "table", "definedName") else ():
            old = element.get(key, "")
            if old.startswith("_xlnm.") or (new := self._edits.mask(old)) == old:
                continue
            if kind == "sheet":  # whose title may hold no bracket
                title = re.sub(r"[][]", "", new)[: _LONGEST_TITLE - 4]
                self._sheets[old] = unique(title, self._taken)
            elif old not in self._ranges:
                self._ranges[old] = unique(re.sub(r"[^\w.]", "_", new), self._taken, "_")
            element.set(key, (self._sheets if kind == "sheet" else self._ranges)[old])

    def _follow(self, element: Element) -> None:
        if local(element) in _FORMULAS and element.text:
            element.text = _TOKEN.sub(self._token, element.text)
        if location := element.get("location"):
            element.set("location", _TOKEN.sub(self._token, location))
        known = {"sheet": self._sheets, "name": self._ranges, "v": self._cells, "val": self._cells}
        for key, value in attributes(element):
            element.set(key, known.get(key, {}).get(value, value))

    def _token(self, match: re.Match[str]) -> str:
        if string := match["string"]:
            return f'"{self._cells.get(string) or self._edits.mask(string)}"'
        if title := match["quoted"] or match["sheet"]:
            old = title.replace("''", "'")
            new = self._sheets.get(old) or self._edits.mask(old)  # or it is another workbook's
            return match[0] if new == old else "'" + new.replace("'", "''") + "'!"
        if column := self.columns.get(match["column"]):
            return "[" + re.sub(r"[][#']", r"'\g<0>", column) + "]"
        return self._ranges.get(match[0], match[0])
