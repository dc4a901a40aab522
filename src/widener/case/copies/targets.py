"""Where the masked files go, and where they may not."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from widener.errors import UsageError, WidenerError
from widener.files.atomic import check_output, real
from widener.formats.corpus import Corpus
from widener.formats.records.brat import partners


def is_folder(output: str | os.PathLike[str]) -> bool:
    if os.path.exists(output):  # noqa: PTH110  # Path.exists raises if the name is too long
        return Path(output).is_dir()
    return not Path(output).suffix or os.fspath(output).endswith(("/", os.sep))


class Inputs:
    """The files that a run reads, under whatever names they have."""

    def __init__(self, corpus: Corpus, others: Iterable[Path]) -> None:
        self.files = [file for file in corpus.files if file]
        pairs = [one for file in self.files for one in partners(file)]
        self._identities = set(map(_identity, [*self.files, *corpus.passed_over, *pairs, *others]))
        if None in corpus.files:
            with suppress(OSError, ValueError):  # a stream with no file behind it
                self._identities.add(_identity(sys.stdin.fileno()))
        self._identities.discard(None)

    def protect(self, target: Path) -> None:
        """Refuse a file to write that is one of these, or that cannot be written."""
        if _identity(target) in self._identities and target.is_file():
            raise WidenerError(f"{target} is also the input. Choose another output.")
        check_output(target)

    def protect_folder(self, output: Path) -> None:
        place = real(output)
        for file in self.files:
            if _lies_in(file, place):
                raise WidenerError(
                    f"{output} holds the input {file}, which is not masked. Choose another output."
                )
        for folder, _, names in os.walk(output):
            for path in (Path(folder, name) for name in names):
                if _identity(path) in self._identities:
                    raise WidenerError(f"{path} is also the input. Choose another output.")


def keep_apart(output: Path, private: Path | None, what: str) -> None:
    if private and _lies_in(private, real(output)):
        raise UsageError(
            f"The {what} {private} undoes the masking, so it cannot go with the output. "
            f"Keep it outside {output}."
        )


def _lies_in(path: Path, place: Path) -> bool:
    """Whether it does, or a link to it does."""
    ends = (real(path.absolute().parent) / path.name, real(path))
    return any(end.is_relative_to(place) for end in ends)


def _identity(file: Path | int) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(file)  # noqa: PTH116
        return status.st_dev, status.st_ino
    return None
