"""Output that appears whole or not at all."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from widener.errors import WidenerError

_ABANDONED_SECONDS = 3600
_CROWDED = 1000  # entries, past which a folder is searched for stale output only once
_searched: set[Path] = set()


def real(path: Path) -> Path:
    """As Path.resolve, which raises if a link leads to itself."""
    return Path(os.path.realpath(path))


def check_output(
    path: Path | None, inputs: Iterable[Path | None] = (), *, folder: bool = False
) -> None:
    """Refuse an output that cannot be written, or that is also an input."""
    if path is None:
        return
    if not path.absolute().parent.is_dir():
        raise WidenerError(f"{path}: the folder {path.parent} does not exist. Create it first.")
    if os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113
        check_writable(path)
    if not path.exists():
        return
    if any(one and os.path.exists(one) and path.samefile(one) for one in inputs):  # noqa: PTH110
        raise WidenerError(f"{path} is also the input. Choose another output.")
    if folder and not (path.is_dir() and not any(path.iterdir())):
        raise WidenerError(f"{path} is in use. Give a new or empty folder.")
    if path.is_dir() and not folder:
        raise WidenerError(f"{path} is a folder. Give a file's name.")


def check_writable(path: Path) -> None:
    """Try the folder that a path is or lies in, before there is any work to lose."""
    try:
        with suppress(FileNotFoundError):
            path.stat()  # a link may lead to itself, or a name be too long
        place = real(path)
        tempfile.TemporaryFile(dir=place if place.is_dir() else place.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> WidenerError:
    return WidenerError(f"{path}: cannot be written ({error.strerror}). Choose another output.")


@contextmanager
def sole_writer(folder: Path, lock: str = ".lock", job: str = "run") -> Iterator[None]:
    """Keep a second job out of the folder."""
    from filelock import FileLock, Timeout  # too slow to import for every command

    try:
        with FileLock(folder / lock, blocking=False):
            yield
    except Timeout:
        raise WidenerError(
            f"Another {job} is writing to {folder}. Wait for it, or stop it."
        ) from None


@contextmanager
def passing_lock(folder: Path, lock: str) -> Iterator[None]:
    """As `sole_writer`, in a folder of the user's, where no lock should stay behind."""
    with sole_writer(folder, lock):
        try:
            yield
        finally:
            with suppress(OSError):
                (folder / lock).unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write under, which becomes `path` if all goes well."""
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device
        yield path
        return
    path = real(path)
    work = path.parent / ".widener-"
    try:
        clear_stale(path.parent)
        # No one else may look inside, and the output gets the usual permissions all the same.
        work = Path(tempfile.mkdtemp(".partial", work.name, work.parent))
        with ExitStack() as stack:
            stack.callback(shutil.rmtree, work, ignore_errors=True)
            _lock(work, stack)
            yield (partial := work / "output")
            if path.exists():
                shutil.copymode(path, partial)
            if path.is_dir():
                path.rmdir()  # Windows renames nothing onto a folder, even an empty one
            partial.replace(path)
    except OSError as error:
        if str(error.filename or work).startswith(str(work)) or error.filename == str(path):
            raise _unwritable(path, error) from None
        raise


def clear_stale(folder: Path, *, sole: bool = False) -> None:
    """Remove what killed runs left half written. `sole` says that no other run writes here."""
    if folder in _searched and not sole:
        return
    with suppress(OSError):  # a folder may take files and not list them
        entries = list(folder.iterdir())
        if len(entries) > _CROWDED:
            _searched.add(folder)
        for entry in entries:
            with suppress(OSError):  # another user's
                if entry.match(".widener-*.partial") and (sole or _is_stale(entry)):
                    shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _is_stale(work: Path) -> bool:
    old = time.time() - work.lstat().st_mtime > _ABANDONED_SECONDS
    if work.is_symlink() or not work.is_dir():  # release 0.1.0 wrote a plain file
        return old
    with ExitStack() as stack:  # a run takes its lock before it begins its output
        return (old or (work / "output").exists()) and _lock(work, stack)


def _lock(work: Path, stack: ExitStack) -> bool:
    """Take the lock, which the system frees when its process dies, unless it cannot be had."""
    from filelock import FileLock

    try:
        stack.enter_context(FileLock(work / "lock", blocking=False, thread_local=False))
    except (OSError, NotImplementedError):  # it is held, or this file system has no locks
        return False
    return True


@contextmanager
def text_output(path: Path | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file, gzipped if its name says so; for None, standard output. Line ends stay as given."""
    with ExitStack() as stack:
        raw: Any
        if path is None:
            sys.stdout.flush()
            raw = getattr(sys.stdout, "buffer", None)
            if raw is None:  # a notebook
                yield sys.stdout
                return
        else:
            target = stack.enter_context(replacing(path))
            raw = stack.enter_context(target.open("wb"))
            if target != path:
                stack.callback(os.fsync, raw.fileno())
                stack.callback(raw.flush)
            if path.suffix == ".gz":
                raw = stack.enter_context(gzip.GzipFile("", "wb", fileobj=raw))
        file = io.TextIOWrapper(raw, encoding, newline="")
        stack.callback(file.detach)
        yield file
