"""The names of a workbook's sheets, tables and ranges, masked alike in its formulas and charts."""

import re
from collections.abc import Iterable, Mapping

from widener.documents.edits import Edits
from widener.documents.office.package import Element, local
from widener.documents.office.scrubbing import remove

_FORMULAS = {
    *("f", "formula", "formula1", "formula2", "definedName", "nf", "FmlaLink", "FmlaRange"),
    *("calculatedColumnFormula", "totalsRowFormula"),
}
_NAMED = {"sheet": "name", "sheetName": "val", "table": "name", "definedName": "name"}
_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_TOKEN = re.compile(
    r'"(?P<string>(?:[^"]|"")*+)"|#[A-Z/0_]++[!?]?'
    r"|'(?P<quoted>(?:[^']|'')++)'!"
    rf"|(?P<sheet>(?:\[[^][]++\])?(?:(?!{_CELL}:)[\w.]++:)?[\w.]++)!"
    r"|\[(?:\d++|#[\w ]++)\]|\[(?P<column>(?:[^][']|'.)++)\]"
    rf"|(?:{_CELL}|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+|TRUE|FALSE|\d*\.\d+E?|\d{{1,5}}E?)(?![\w.])"
    r"|(?:_xl\w\w\.)*[A-Z][A-Z\d.]*+\(|(?:_xl\w\w\.)*+(?P<name>[\w.]++)"
)
_LONGEST_TITLE = 31
_AMOUNT = re.compile(r"-?\d{1,5}|-?\d*\.\d+(?:E[-+]?\d+)?|", re.I)


def unique(name: str, taken: set[str], joiner: str = " ") -> str:
    free, number = name, 1
    while free.lower() in taken:
        free = f"{name}{joiner}{(number := number + 1)}"
    taken.add(free.lower())
    return free


class Names:
    """Excel tells none of them apart by case."""

    def __init__(self, edits: Edits, cells: Mapping[str, str] | None = None) -> None:
        """`cells` has what became of each masked cell's text."""
        self._edits, self._cells = edits, cells or {}
        self.columns: dict[str, str] = {}
        self._sheets: dict[str, str] = {}
        self._ranges: dict[str, str] = {}
        self._taken: set[str] = set()

    def mask(self, trees: Iterable[Element]) -> set[Element]:
        """Mask names, formulas and the numbers of charts. Return the elements that hold those."""
        wanted = [
            f"{{*}}{name}"
            for name in (*_FORMULAS, *_NAMED, "hyperlink", "numCache", "numLit", "lvl")
        ]
        elements = [element for tree in trees for element in tree.iter(*wanted)]
        for element in elements:
            self._rename(element)
        done = set()
        for element in elements:
            if local(element) in _FORMULAS:
                element.text = element.text and _TOKEN.sub(self._token, element.text)
                done.add(element)
            for key in filter(element.get, ("location", "refersTo")):
                element.set(key, _TOKEN.sub(self._token, element.get(key, "")))
            done.update(self._numbers(element))
        return done

    def _rename(self, element: Element) -> None:
        kind = local(element)
        for key in filter(element.get, (_NAMED[kind], "displayName") if kind in _NAMED else ()):
            old = element.get(key, "")
            if not old.startswith("_xlnm."):
                element.set(key, self._sheet(old) if kind.startswith("sheet") else self._range(old))

    def _sheet(self, old: str) -> str:
        if old.lower() not in self._sheets:
            new = self._edits.mask_name(old)
            title = re.sub(r"[][:*?/\\]", "", new)[: _LONGEST_TITLE - 4].strip("' ") or "Sheet"
            self._sheets[old.lower()] = "" if new == old else unique(title, self._taken)
        return self._sheets[old.lower()] or old

    def _range(self, old: str) -> str:
        if old.lower() not in self._ranges:
            new = self._edits.mask_name(old)
            name = re.sub(r"[^\w.]|^(?=[\d.])", "_", new)
            self._ranges[old.lower()] = "" if new == old else unique(name, self._taken, "_")
        return self._ranges[old.lower()] or old

    def _token(self, match: re.Match[str]) -> str:
        if string := match["string"]:
            return self._literal(string.replace('""', '"')) or match[0]
        if title := match["quoted"] or match["sheet"]:
            book, bracket, span = (old := title.replace("''", "'")).rpartition("]")
            if not re.fullmatch(r"\[\d+|", book):  # another workbook's path, not its number
                book = "[".join(
                    re.sub("[][]", "", self._edits.mask(one)) for one in book.split("[")
                )
            new = book + bracket + ":".join(map(self._sheet, span.split(":")))
            return match[0] if new == old else "'" + new.replace("'", "''") + "'!"
        if column := match["column"]:
            old = re.sub("'(.)", r"\1", column)
            new = self.columns.get(old.lower()) or self._edits.mask(old)
            return (
                match[0]
                if new.lower() == old.lower()
                else "[" + re.sub(r"[][#']", r"'\g<0>", new) + "]"
            )
        if not (name := match["name"]):
            return match[0]
        if name.isdigit():  # too long to be only an amount
            return self._literal(name) or name
        return match[0].removesuffix(name) + self._range(name)

    def _literal(self, old: str) -> str | None:
        """None if it stays."""
        new = self._cells.get(old) or self._edits.mask(old)
        return None if new == old else '"' + new.replace('"', '""') + '"'

    def _numbers(self, series: Element) -> list[Element]:
        """A chart's points may be dates or codes. One that is masked is no number, so it goes."""
        code = series.findtext("{*}formatCode") or series.get("formatCode", "")
        kept = []
        for point in series.findall("{*}pt"):
            value = point[0] if len(point) else point
            if not re.fullmatch(r"[-+\d.Ee]+", text := value.text or ""):
                continue
            shown = _as_date(text, point.get("formatCode", code)) or text
            if _AMOUNT.fullmatch(shown) or self._edits.mask(shown) == shown:
                kept.append(value)
            else:
                remove([point])
        return kept


def _as_date(number: str, number_format: str) -> str | None:
    from openpyxl.styles.numbers import is_date_format
    from openpyxl.utils.datetime import from_excel

    try:
        return str(from_excel(float(number)))[:10] if is_date_format(number_format) else None
    except (ValueError, OverflowError):
        return None
