"""A list of terms as it is typed, or as a spreadsheet saves one column."""

import csv
from pathlib import Path

from widener.errors import InputError, first_line
from widener.files.options import ReadOptions
from widener.files.source import Source

_REMEDY = "Save the list as UTF-8 text, with one term on each line."


class _List(Source):
    ENCODING_REMEDY = "Save the list as UTF-8"  # no option names a list's encoding


def read_terms(path: str | Path) -> list[str]:
    path = Path(path).expanduser()
    try:
        with _List(None, ReadOptions(), name=str(path), data=path.read_bytes()) as source:
            lines = source.text().splitlines()
        if path.suffix.lower() == ".csv":
            delimiter = ";" if all(";" in line for line in lines if line.strip()) else ","
            rows = list(csv.reader(lines, delimiter=delimiter))
        else:
            rows = [line.split("\t") for line in lines]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the list's path.") from None
    except csv.Error as error:
        raise InputError(f"{path}: {first_line(error)}. {_REMEDY}") from None
    terms = []
    for number, row in enumerate(rows, 1):
        cells = [cell for cell in map(str.strip, row) if cell]
        if len(cells) > 1:
            raise InputError(f"{path}, line {number}: {len(cells)} columns. {_REMEDY}")
        terms += [cell[1:-1] if cell[0] == cell[-1] == '"' else cell for cell in cells]
    if not terms:
        raise InputError(f"{path}: there are no terms. Put one on each line.")
    return terms
