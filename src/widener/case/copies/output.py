"""Where the masked texts go: a folder, one copy, or one stream of text or records."""

import sys
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from widener.case.copies.folder import Folder
from widener.case.copies.strings import Strings, Tally
from widener.case.read import passed_over
from widener.case.store import Case, File, Progress
from widener.case.write import IS_CONTENT, Copy, edited, masked_bytes, name_of, pour, verified
from widener.documents.edits import Omission, apply
from widener.errors import InputError, UsageError, collecting_warnings, printable, warn_unread
from widener.files.atomic import replacing, text_output
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import Corpus
from widener.formats.kinds import BRAT, KINDS, RECORDS, TEXT
from widener.formats.records.masked import joined, masked_records
from widener.formats.registry import by_extension, detect, is_unread

Shape = Literal["copy", "text", "records"]
_PLAIN = (TEXT.name, BRAT.name)


def shape_of(output: Path | None, only: File | None) -> Shape:
    """What a file of this name, or standard output, is to hold. `only` is a sole input."""
    suffix = _suffix(output)
    named, given = by_extension(suffix), None
    if only:
        with collecting_warnings(), only.open() as source:  # reading gives them
            given = detect(source)
    is_free = not named and not is_unread(suffix)
    is_text = bool(named and named.kind == TEXT.name)
    if given and given.kind in _PLAIN and (is_free or is_text):
        return "copy" if output and given.kind == TEXT.name else "text"
    if is_free:
        return "records"
    if given and KINDS[given.kind].markup and (becomes := KINDS[given.kind].becomes):
        if suffix in becomes:
            return "copy"
    elif only and given and named and (named is given or only.name.lower().endswith(suffix)):
        if named.kind != BRAT.name and not (named.binary and named.kind == RECORDS.name):
            return "copy"
    elif given and (given.bare, suffix) == ("csv", ".tsv"):
        return "copy"
    if named and named.bare == "json":
        return "records"
    if given and is_text:
        return "text"
    what = f"{given.name} input" if given else "several files"
    raise UsageError(
        f"{output}: a masked file keeps its kind, and {what} cannot become one {suffix} file. "
        f"Give -o a folder{', a .txt file' * bool(given)} or a .jsonl file."
    )


def check_copy(case: Case, output: Path) -> None:
    """Refuse a name that does not fit the sole input, now that its kind is known."""
    for file in case.files():
        if (becomes := KINDS[file.kind].becomes) and _suffix(output) not in becomes:
            raise UsageError(
                f"{output}: masking would put the annotations of {file.name} out of step, "
                f"so only its texts come back. Give -o a {becomes[0]} file."
            )


def write_one(
    case: Case, strings: Strings, shape: Shape, output: Path | None, progress: Progress
) -> None:
    """To a file, or for None to standard output."""
    copies = {file.id: Copy(passed_over(case, file)) for file in case.files()}
    first, tick = next(case.files()), _Ticker(case, progress)

    def records() -> Iterator[str]:
        for id, copy in copies.items():
            mask = partial(strings.masked, tally=copy.strings)
            for record in masked_records(edited(case, "file = ?", id), mask):
                tick()
                yield record

    if shape == "text":
        text = "\n\n".join(apply(document.text, edits) for document, edits in edited(case))
        with collecting_warnings(), first.open() as source:
            is_plain = detect(source).kind in _PLAIN and source.head
            progress("Writing", 1, 1)
            write_text(text, source if is_plain else None, output)
    else:
        if shape == "copy":
            made = masked_bytes(case, first, strings, copies[first.id], tick)
        else:
            whole = File(str(output or "the masked records"), ReadOptions())
            blocks = joined(records(), array=_suffix(output) == ".json")
            made = verified(case, whole, RECORDS, strings, blocks, tick)
        with made as data:
            progress("Writing", 1, 1)
            if output:
                with replacing(output) as new, new.open("wb") as out:
                    pour(data, out, output.name)
            else:
                with text_output(None) as lines:
                    for line in map(bytes.decode, data):
                        lines.write(printable(line) if lines.isatty() else line)
    for file in case.files():
        copies[file.id].note(case, file, output.name if output else "-")


def write_text(text: str, like: Source | None, output: Path | None) -> None:
    """In the encoding of a source that has been read. Without one, or on a terminal, in UTF-8."""
    if not output and sys.stdout.isatty():
        text, like = printable(text), None
    with text_output(output, like.encoding if like else "utf-8") as file:
        file.write("\ufeff" + text if like and like.has_bom else text)


def write_folder(
    case: Case,
    strings: Strings,
    corpus: Corpus,
    folder: Folder,
    state: str,
    expected: Collection[str],
    progress: Progress,
) -> list[str]:
    """Make the folder hold a copy of each file, and return the earlier files that it lost.

    A copy that was made from the same `state` of the case stays. `expected` names are left free.
    """
    folder.survey(expected)
    mirror = Mirror(corpus, strings, [*folder.others, *expected])
    names = {file.id: mirror.place(file) for file in case.files()}
    made = case.run("SELECT file, name, digest FROM copies WHERE state = ?", state)
    done = {
        name
        for id, name, digest in made
        if (name, digest) == (names.get(id), folder.ours.get(name))
    }
    # Before anything is written, so that a file that now fails leaves no copy that masks less.
    gone = set(folder.clear(but=done)) - {*names.values(), *expected}
    tick = _Ticker(case, progress)
    for file in case.files():
        if (name := names[file.id]) in done:
            own = f"SELECT count(*) FROM passages WHERE file = ? AND {IS_CONTENT}"
            tick(2 * case.one(own, file.id))
            continue
        copy = Copy(strings=mirror.masks.pop(file.id, Tally()))
        try:
            with masked_bytes(case, file, strings, copy, tick) as data:
                copy.note(case, file, name, state, folder.put(name, data))
        except InputError as error:
            if len(corpus.files) == 1:
                raise
            Copy([omission := Omission.of("file", file.name, error)]).note(case, file, None)
            warn_unread(str(omission))
        case.save_soon()
    return sorted(gone)


def _suffix(output: Path | None) -> str:
    return Path(output.name.lower().removesuffix(".gz")).suffix if output else ""


class _Ticker:
    """Shows the progress. Each passage counts once as it is written, and once as it is verified."""

    def __init__(self, case: Case, progress: Progress) -> None:
        self._progress, self._done = progress, 0
        self._total = 2 * case.one(f"SELECT count(*) FROM run WHERE {IS_CONTENT}") + 1

    def __call__(self, n: int = 1) -> None:
        self._done += n
        self._progress("Writing", min(self._done, self._total - 1), self._total)


class Mirror:
    """Gives each input its path in the output folder, under masked names that never collide."""

    def __init__(self, corpus: Corpus, strings: Strings, taken: Collection[str]) -> None:
        self.masks: dict[
            int, Tally
        ] = {}  # in each file's name, and in its folders' if they are new
        self._strings = strings
        self._taken = {name.casefold(): 1 for name in taken}  # with the last number put after each
        self._folders: dict[Path, str] = {}  # each ends in a slash, or is empty
        self._copy = Copy()
        roots = set(corpus.folders)
        alone = len(roots) == 1 and all(f and not roots.isdisjoint(f.parents) for f in corpus.files)
        for root in dict.fromkeys(corpus.folders):  # several inputs keep their own folders
            self._folders[root] = "" if alone else self._subfolder("", root.resolve().name)

    def place(self, file: File) -> str:
        folder = self._folder(file.path.parent) if file.path else ""
        name = self._free(folder, *name_of(file, self._strings, self._copy))
        if self._copy.strings:
            self.masks[file.id], self._copy = self._copy.strings, Copy()
        return name

    def _folder(self, folder: Path) -> str:
        if folder not in self._folders:
            if not any(above in self._folders for above in folder.parents):
                return ""
            self._folders[folder] = self._subfolder(self._folder(folder.parent), folder.name)
        return self._folders[folder]

    def _subfolder(self, folder: str, name: str) -> str:
        return (
            self._free(folder, self._strings.file_name(name, self._copy.strings) or "_", "") + "/"
        )

    def _free(self, folder: str, stem: str, extension: str) -> str:
        name = folder + stem + extension
        wanted = name.casefold()
        while name.casefold() in self._taken:
            self._taken[wanted] += 1
            name = f"{folder}{stem}_{self._taken[wanted]}{extension}"
        self._taken[name.casefold()] = 1
        return name
