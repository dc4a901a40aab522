"""Excel: each sheet is a table of texts, and the comments and drawings are one more document."""

from collections.abc import Iterator

from widener.documents.office.package import Package
from widener.documents.office.sheets import Sheet, sheets, trace_notes
from widener.documents.traced import BLANK_LINE
from widener.documents.whole import document
from widener.files.findings import Item, Note
from widener.files.source import Source
from widener.formats.records.text_table import read_table, text_header


def read_xlsx(source: Source) -> Iterator[Item]:
    package = Package(source)
    notes = trace_notes(package).text
    field = source.options.text_field
    wanted, others = False, []
    for title, rows in sheets(source):
        name = f"{source.name}#{title}"
        if text_header([cells for _, cells in rows], source.options) is not None:
            wanted = True
            yield from read_table(source, rows, name)
        elif field:
            others.append(Sheet(title, rows[:20]))
            yield Note(f"sheets with no column {field!r} passed over", name)
        else:
            lines = ("\t".join(filter(str.strip, cells)) for _, cells in rows)
            yield document(source, BLANK_LINE.join(lines), name)
            yield Note("sheets with no column 'text', read whole (see --text-field)", name)
    if others and not wanted:
        yield from read_table(source, others[0].rows)  # which fails, and lists the columns
    if notes:
        yield document(source, notes, f"{source.name}#notes")
