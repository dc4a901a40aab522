"""An index as a terminal's table, JSON or CSV, and the choice between those and the page."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Literal, TextIO, get_args

from widener.errors import UsageError, check_choice, plural, printable
from widener.files.atomic import check_output, text_output
from widener.files.json_values import to_json
from widener.formats.records.entity_table import inert
from widener.names.records import Listing, Name
from widener.reports.indexes.graphml import write_graphml
from widener.reports.indexes.page import summary, write_index_page

IndexFormat = Literal["table", "json", "csv", "html", "graphml"]
_SUFFIXES: dict[str, IndexFormat] = {".txt": "table", ".json": "json", ".csv": "csv"}
_SUFFIXES |= {".html": "html", ".htm": "html", ".graphml": "graphml"}
_MAX_CELL = 32_000  # characters: Excel spills a cell of over 32,767 into the rows below
_NAME_WIDTH, _SPELLINGS_WIDTH = 36, 60


def index_format(
    path: Path | None, format: IndexFormat | None, inputs: Iterable[Path | None] = ()
) -> IndexFormat:
    """The format to write, once it is known that the writing can go ahead."""
    check_output(path, inputs)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix if path else ".txt"
    if not (format := format or _SUFFIXES.get(suffix)):
        raise UsageError(
            f"The name {path} does not say which format to write. "
            "End it in .html, .json or .csv, or in .graphml, or choose one with --to."
        )
    check_choice("--to", format, get_args(IndexFormat))
    return format


def write_index(index: Listing, path: Path | None, format: IndexFormat | None) -> None:
    sources = {document.source for document in index.documents if document.source}
    format = index_format(path, format, map(Path, sources))
    writers = {"table": _table, "json": _json, "csv": _csv}
    writers |= {"html": write_index_page, "graphml": write_graphml}
    # Without the mark, Excel reads CSV in a legacy encoding.
    with text_output(path, "utf-8-sig" if path and format == "csv" else "utf-8") as file:
        writers[format](index, file)


def _json(index: Listing, file: TextIO) -> None:
    file.write(to_json(index.to_dict()) + "\n")


def _table(index: Listing, file: TextIO) -> None:
    from rich.cells import cell_len

    rows = [("name", "label", "mentions", "documents", "also written")] + [
        (
            _line(name.name) + " ?" * name.ambiguous,
            _line(name.label),
            f"{len(name.mentions):,}",
            f"{name.n_documents:,}",
            _also(name),
        )
        for name in index.names
        if name.owner is None
    ]
    widths = [min(_NAME_WIDTH, max(cell_len(row[i]) for row in rows)) for i in (0, 1)]
    for row in rows if index.names else ():
        name, label = (row[i] + " " * (widths[i] - cell_len(row[i])) for i in (0, 1))
        file.write(f"{name}  {label}  {row[2]:>8}  {row[3]:>9}  {row[4]}".rstrip() + "\n")
    doubt = " A ? marks one that fits several others." * any(n.ambiguous for n in index.names)
    file.write(f"{summary(index)}.{doubt}\n")


def _also(name: Name) -> str:
    lists = [one for one in name.variants if one != name.name], name.addresses + name.phones
    return "; ".join(_joined(own, _SPELLINGS_WIDTH) for own in lists if own)


def _csv(index: Listing, file: TextIO) -> None:
    rows = csv.writer(file)
    headings = "name label mentions documents variants where ambiguous"
    rows.writerow(f"{headings} addresses phones owner first last".split())
    for name in index.names:
        cells = [_line(name.name), _line(name.label), len(name.mentions), name.n_documents]
        cells += [_joined(name.variants, _MAX_CELL), _joined(_places(name), _MAX_CELL)]
        cells += ["yes" * name.ambiguous]
        cells += [_joined(name.addresses, _MAX_CELL), _joined(name.phones, _MAX_CELL)]
        cells += ["" if name.owner is None else _line(index.names[name.owner].name)]
        days = [one.date for one in name.mentions if one.date]
        rows.writerow([*map(inert, cells), min(days, default=""), max(days, default="")])


def _places(name: Name) -> list[str]:
    pages: defaultdict[tuple[int, object], dict[str, None]] = defaultdict(dict)
    for mention in name.mentions:
        pages[mention.document, mention.id][str(mention.page or "")] = None
    return [
        f"{id}" if "" in own else f"{id} (p. {', '.join(own)})" for (_, id), own in pages.items()
    ]


def _joined(items: Iterable[str], limit: int) -> str:
    """As many as fit, and the number of the rest."""
    lines = [_line(item) for item in items]
    n = max(1, sum(length <= limit for length in accumulate(len(line) + 2 for line in lines)))
    rest = [f"and {plural(len(lines) - n, 'other')}"] * (len(lines) > n)
    return "; ".join(lines[:n] + rest)


def _line(text: str) -> str:
    return " ".join(printable(text).split())
