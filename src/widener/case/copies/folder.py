"""The output folder, which holds one run's result. Other people's files are never touched."""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from widener.case.write import pour
from widener.errors import WidenerError, plural, warn
from widener.files.atomic import check_output, check_writable, passing_lock
from widener.files.versions import check_format

FORMAT = 1
# A line for each file and folder that widener made: digests of its path and of its bytes. So it
# holds no name, and may be published with the rest.
RECORD = ".widener-output"
_LOCK, _PARTIAL = ".widener-lock", ".widener-partial"
_HEADING, _A_FOLDER = "widener output, format ", "folder"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._recorded: set[str] = set()
        self._folders: list[str] = []
        self.ours: dict[str, str] = {}  # each file's digest, by its path inside
        self.others: list[str] = []  # files and links
        with suppress(FileNotFoundError):
            heading, *lines = (path / RECORD).read_text("ascii", "replace").splitlines() or [""]
            version = heading.removeprefix(_HEADING)
            check_format(int(version) if version.isdigit() else None, FORMAT, path / RECORD)
            self._recorded = set(lines)

    def survey(self, expected: Collection[str] = ()) -> None:
        """See what is there, and warn of what is not ours. A copy that was edited is the user's."""
        paths = {line.partition(" ")[0] for line in self._recorded}
        for folder, subfolders, files in os.walk(self.path):
            for entry in sorted([*subfolders, *files]):
                path = Path(folder, entry)
                name = path.relative_to(self.path).as_posix()
                is_plain = not path.is_symlink()
                if is_plain and path.is_dir():
                    self._folders += [name] * (_line(name, _A_FOLDER) in self._recorded)
                elif (
                    is_plain
                    and _short(name) in paths
                    and path.is_file()
                    and _line(name, digest := _digest(path)) in self._recorded
                ):
                    self.ours[name] = digest
                elif name not in (RECORD, _LOCK, _PARTIAL, *expected):
                    self.others.append(name)
        if self.others:
            warn(
                f"{self.path} holds {plural(len(self.others), 'file')} that widener did not write, "
                f"or that changed since (first {min(self.others)}). They stay as they are, and may "
                "not be masked: move them before you publish the folder."
            )

    def clear(self, but: Collection[str]) -> list[str]:
        """Remove what earlier runs wrote, and return the names of the files."""
        gone = [name for name in self.ours if name not in but]
        for name in gone:
            (self.path / name).unlink()
            del self.ours[name]
        for name in reversed(self._folders):
            with suppress(OSError):  # it is in use
                (self.path / name).rmdir()
        folders = {name: _A_FOLDER for name in self._folders if (self.path / name).is_dir()}
        if self._recorded:
            self._start([_line(*one) for one in (self.ours | folders).items()])
        return gone

    def put(self, name: str, data: IO[bytes]) -> str:
        """Write a file whole or not at all, and return its digest."""
        partial, target = self.path / _PARTIAL, self.path / name
        try:
            if not (self.path / RECORD).exists():
                self._start([])
            with self._partial() as out:
                pour(data, out, name)
            digest = _digest(partial)
            new = [one for one in Path(name).parents[:-1] if not (self.path / one).exists()]
            # First, so that no kill leaves a file of ours that we do not know.
            self._record([_line(name, digest), *(_line(one.as_posix(), _A_FOLDER) for one in new)])
            if new:
                target.parent.mkdir(parents=True)
            if os.path.lexists(target):
                raise WidenerError(f"{target} appeared while the run went on. Run again.")
            partial.replace(target)
        except OSError as error:
            raise WidenerError(
                f"{target}: cannot be written ({error.strerror}). Choose another output."
            ) from None
        return digest

    def adopt(self, name: str) -> None:
        """Count a file as this run's, so that the next removes it."""
        if not (self.path / RECORD).exists():
            self._start([])
        self._record([_line(name, _digest(self.path / name))])

    def _partial(self) -> IO[bytes]:
        (self.path / _PARTIAL).unlink(missing_ok=True)
        return (self.path / _PARTIAL).open("xb")

    def _record(self, lines: list[str]) -> None:
        with (self.path / RECORD).open("a", encoding="ascii") as record:
            record.write("".join(f"\n{line}" for line in lines))

    def _start(self, lines: list[str]) -> None:
        with self._partial() as record:
            record.write("\n".join([f"{_HEADING}{FORMAT}", *lines]).encode())
        (self.path / _PARTIAL).replace(self.path / RECORD)


@contextmanager
def claimed(path: Path) -> Iterator[Folder]:
    """The folder, which is made if it is new, with other runs kept out of it."""
    if is_new := not path.is_dir():
        check_output(path, folder=True)
        path.mkdir(exist_ok=True)
    check_writable(path)
    try:
        with passing_lock(path, _LOCK):
            try:
                yield Folder(path)
            finally:
                (path / _PARTIAL).unlink(missing_ok=True)
    finally:
        if is_new:
            with suppress(OSError):  # unless the run wrote nothing
                path.rmdir()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _short(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


def _line(name: str, digest: str) -> str:
    return f"{_short(name)} {digest}"
