"""Output that appears whole or not at all."""

import gzip
import io
import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from widener.errors import WidenerError


def check_output(
    path: Path | None, inputs: Iterable[Path | None] = (), *, folder: bool = False
) -> None:
    """Refuse an output that cannot be written, or that is also an input."""
    if path is None:
        return
    if not path.absolute().parent.is_dir():
        raise WidenerError(f"{path}: the folder {path.parent} does not exist. Create it first.")
    if not path.exists():
        return
    if any(one and os.path.exists(one) and path.samefile(one) for one in inputs):  # noqa: PTH110
        raise WidenerError(f"{path} is also the input. Choose another output.")
    if folder and not (path.is_dir() and not any(path.iterdir())):
        raise WidenerError(f"{path} is in use. Give a new or empty folder.")
    if path.is_dir() and not folder:
        raise WidenerError(f"{path} is a folder. Give a file's name.")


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
def replacing(path: Path) -> Iterator[Path]:
    """A name to write under, which becomes `path` if all goes well."""
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".widener-{uuid.uuid4().hex[:12]}.partial")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        if str(error.filename or partial).startswith(str(partial)):
            raise WidenerError(
                f"{path}: cannot be written ({error.strerror}). Choose another output."
            ) from None
        raise
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        partial.unlink(missing_ok=True)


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
