"""What a review ends in: the masked files and their log, made by the code that `redact` runs."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from widener.case.copies.output import Mirror
from widener.case.copies.strings import Tally
from widener.case.store import File
from widener.case.write import Copy, masked_bytes, name_of, pour
from widener.documents.edits import Omission
from widener.errors import InputError
from widener.reports.log import write_log
from widener.reports.summary import omissions
from widener.server.review.desk import Desk

Tick = Callable[[], None]


class Download(NamedTuple):
    name: str
    data: bytes
    notes: list[str]  # what could not be read, and files that could not be masked


def masked_file(desk: Desk, id: int, tick: Tick) -> Download:
    for file in desk.case.files(id):
        name = "".join(name_of(file, desk.strings, copy := Copy()))
        data = _bytes(desk, file, name, copy, tick)
        return Download(name, data, _notes(copy.omissions))
    raise InputError("That file could not be read, so it has no masked copy.")


def masked_files(desk: Desk, tick: Tick) -> Download:
    """One file as it is, or several as a zip."""
    zipped, n_copies, last = io.BytesIO(), 0, ("", b"")
    with zipfile.ZipFile(zipped, "w") as archive:
        taken: set[str] = set()
        for last in _copies(desk, tick):
            archive.writestr(
                zipfile.ZipInfo(_harmless(last[0], taken)), last[1], zipfile.ZIP_DEFLATED
            )
            n_copies += 1
    notes = _notes(one for _, one in omissions(desk.case))
    desk.case.discard()  # what the case knows of its copies is about the output folder
    if not n_copies:
        raise InputError(" ".join(notes) or "There is no file to mask.")
    if n_copies == 1:
        return Download(last[0].rpartition("/")[2], last[1], notes)
    return Download("masked.zip", zipped.getvalue(), notes)


def log(desk: Desk, tick: Tick) -> Download:
    for _ in _copies(desk, tick):
        pass  # only writing a file tells what its copy lacks
    with TemporaryDirectory() as folder:
        write_log(desk.case, desk.strings, desk.policy, path := Path(folder, "log.csv"))
        desk.case.discard()
        return Download(path.name, path.read_bytes(), [])


def _copies(desk: Desk, tick: Tick) -> Iterator[tuple[str, bytes]]:
    """Each under its path in an output folder. The case notes what became of each."""
    mirror = Mirror(desk.corpus, desk.strings, ())
    for file in desk.case.files():
        name = mirror.place(file)
        copy = Copy(strings=mirror.masks.pop(file.id, Tally()))
        try:
            yield name, _bytes(desk, file, name, copy, tick)
            copy.note(desk.case, file, name)
        except InputError as error:
            Copy([Omission.of("file", file.name, error)]).note(desk.case, file, None)


def _bytes(desk: Desk, file: File, name: str, copy: Copy, tick: Tick) -> bytes:
    with masked_bytes(desk.case, file, desk.strings, copy, tick) as data:
        pour(data, out := io.BytesIO(), name)
    return out.getvalue()


def _harmless(path: str, taken: set[str]) -> str:
    """No system may read it as leading out of the folder that the zip is unpacked in."""
    parts = (re.sub(r"[\\:\0-\x1f]", "_", part) for part in path.split("/"))
    path = "/".join(part if part.strip(". ") else "_" for part in parts)
    while path.casefold() in taken:
        folder, slash, name = path.rpartition("/")
        path = f"{folder}{slash}_{name}"
    taken.add(path.casefold())
    return path


def _notes(left_out: Iterable[Omission]) -> list[str]:
    return list(dict.fromkeys(str(one) for one in left_out if not one.routine))
