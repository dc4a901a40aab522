import re
from pathlib import Path

from widener.formats.registry import READERS
from widener.output import WRITERS

DOCS = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")


def table(flag):
    """Each row's name, with the words in code type of its other cells."""
    rows = DOCS.split(f"| `{flag}` |")[1].split("\n\n")[0].splitlines()[2:]
    cells = [[re.findall(r"`(.+?)`", cell) for cell in row.split("|")[1:]] for row in rows]
    return {name: rest for (name,), *rest in cells}


def test_the_docs_list_every_reader_with_its_extensions():
    listed = {name: tuple(cells[0]) for name, cells in table("--from").items()}
    assert listed == {name: one.extensions for name, one in READERS.items()}


def test_the_docs_list_every_writer_with_what_it_holds():
    listed = {name: (tuple(c[0]), tuple(c[1])) for name, c in table("--to").items()}
    assert listed == {
        name: (one.extensions if one.target == "file" else (), one.holds)
        for name, one in WRITERS.items()
    }
