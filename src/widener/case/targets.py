"""Where the masked files go, and where they may not."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from widener.case.file_names import masked_name, split_name
from widener.case.originals import Original
from widener.errors import UsageError, WidenerError, warn
from widener.files.atomic import check_output
from widener.formats.corpus import Corpus
from widener.formats.records.brat import partner
from widener.formats.registry import READERS
from widener.redaction.plan import Plan


def is_folder(output: str | os.PathLike[str]) -> bool:
    path = Path(output)
    if path.exists():
        return path.is_dir()
    return not path.suffix or os.fspath(output).endswith(("/", os.sep))


class Inputs:
    """The files that a run reads, under whatever names they have."""

    def __init__(self, corpus: Corpus, others: Iterable[Path]) -> None:
        self.files = [file for file in corpus.files if file]
        pairs = [
            partner(file, suffix)
            for file in self.files
            if file.name.removesuffix(".gz").endswith((".txt", ".ann"))
            for suffix in (".txt", ".ann")
        ]
        self._identities = set(map(_identity, [*self.files, *corpus.passed_over, *pairs, *others]))
        if None in corpus.files:
            with suppress(OSError, ValueError):  # a stream with no file behind it
                self._identities.add(_identity(sys.stdin.fileno()))
        self._identities.discard(None)

    def protect(self, target: Path) -> None:
        if target.is_file() and _identity(target) in self._identities:
            raise WidenerError(f"{target} is also the input. Choose another output.")

    def check(self, output: Path, folder: bool, key: Path | None) -> None:
        """Refuse, before any work is done, an output that would do harm."""
        place = output.resolve()
        if key and any(one.is_relative_to(place) for one in _both_ends(key)):
            raise UsageError(
                f"The key {key} undoes the masking, so it cannot go with the output. "
                f"Keep it outside {output}."
            )
        if not folder:
            self.protect(output)
            check_output(output)
            return
        if not output.exists():
            check_output(output, folder=True)
        for file in self.files:
            if any(one.is_relative_to(place) for one in _both_ends(file)):
                raise WidenerError(
                    f"{output} holds the input {file}, which is not masked. Choose another output."
                )


def _both_ends(path: Path) -> tuple[Path, Path]:
    """Where a link lies, and where it leads."""
    return path.absolute().parent.resolve() / path.name, path.resolve()


def _identity(file: Path | int) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(file)  # noqa: PTH116
        return status.st_dev, status.st_ino
    return None


class Mirror:
    """Gives each input its place in the output folder, under masked names that never collide."""

    def __init__(self, output: Path, corpus: Corpus, plan: Plan) -> None:
        self._plan = plan
        self._taken: dict[tuple[Path, str], int] = {}  # with the last number put after each
        self._output = output
        self._folders: dict[Path, Path] = {}
        loose = any(not f or not set(f.parents) & set(corpus.folders) for f in corpus.files)
        for root in corpus.folders:  # several inputs keep their own folders
            alone = len(corpus.folders) == 1 and not loose
            name = masked_name(root.resolve().name, plan)
            self._folders[root] = output if alone else self._free(output, name, "")

    def place(self, original: Original, masked: str) -> Path:
        file, (stem, extension) = original.path, split_name(masked)
        if file is None:
            return self._free(self._output, stem, extension or READERS[original.kind].extensions[0])
        target = self._free(self._folder(file.parent), stem, extension)
        if target.name != file.name and target.exists():
            warn(f"{target} is replaced. It may have been the copy of another file.")
        return target

    def _folder(self, folder: Path) -> Path:
        if folder not in self._folders:
            if not any(above in self._folders for above in folder.parents):
                return self._output
            name = masked_name(folder.name, self._plan)
            self._folders[folder] = self._free(self._folder(folder.parent), name, "")
        return self._folders[folder]

    def _free(self, folder: Path, stem: str, extension: str) -> Path:
        name = stem + extension
        wanted = folder, name.casefold()
        while (folder, name.casefold()) in self._taken:
            self._taken[wanted] += 1
            name = f"{stem}_{self._taken[wanted]}{extension}"
        self._taken[folder, name.casefold()] = 1
        return folder / name
