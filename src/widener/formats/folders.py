"""The files that a path stands for."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from widener.errors import InputError, warn, warn_unread
from widener.files.atomic import real
from widener.files.json_values import from_json
from widener.files.source import path_name
from widener.formats.records.brat import partner
from widener.formats.registry import is_unread

JOB_FILE = ".widener-job.json"  # marks a folder of shards
_LITTER = (".", "~$", "desktop.ini")  # hidden files; ~$ is the lock of a file open in Office


def listing(root: Path, but: Collection[Path] = ()) -> tuple[list[Path], list[Path]]:
    """A folder's files to read, in order of name, and those that hold no text."""
    if (root / JOB_FILE).is_file():
        if not from_json((root / JOB_FILE).read_text("utf-8"))["finished"]:
            warn(f"{root}: the job that writes these shards has not finished.")
        return sorted(root.glob("shard-*")), []
    files: list[Path] = []
    passed_over: list[Path] = []
    names = {path.name for path in but}
    for file in _walk(root):
        if file.name in names and real(file) in but:
            continue
        # A pipe would wait for ever. A broken link is read, so that it is named.
        if is_unread(file.suffix.lower()) or (file.exists() and not file.is_file()):
            passed_over.append(file)
        elif not (file.name.endswith((".ann", ".ann.gz")) and partner(file, ".txt").exists()):
            files.append(file)
    if passed_over:
        warn(
            f"files passed over, as they are not text: {len(passed_over)} "
            f"(first {path_name(passed_over[0])})."
        )
    if not files:
        raise InputError(f"{root}: the folder has no file to read. Check the path.")
    return files, passed_over


def _walk(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root, onerror=_unlisted, followlinks=True):
        subfolders[:] = sorted(
            name for name in subfolders if name[0] != "." and not _loops(Path(folder, name))
        )
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith(_LITTER))


def _loops(folder: Path) -> bool:
    return folder.is_symlink() and any(
        folder.samefile(above) for above in folder.absolute().parents
    )


def _unlisted(error: OSError) -> None:
    warn_unread(f"{error.filename}: cannot be read ({error.strerror}). Check its permissions.")
