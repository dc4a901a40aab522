"""Read: files in, passages out. A file that the case has read before is not read again."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Literal

from widener.case.review.history import arrange, run_of
from widener.case.store import Case, File, Progress, fingerprint, quiet, stamp_of
from widener.documents.edits import Omission
from widener.documents.passages import Passage, own_meta
from widener.errors import InputError, UnreadWarning, collecting_warnings, warn, warn_unread
from widener.files.findings import Findings
from widener.files.json_values import to_json
from widener.files.options import Pictures, ReadOptions
from widener.files.source import Source, path_name
from widener.formats.corpus import Corpus, documents
from widener.formats.kinds import attached_passages, kind_of, name_passages
from widener.formats.records.brat import partners
from widener.formats.records.masked import with_fields

View = Literal[
    "whole",  # all that a masked copy will hold
    "texts",  # what `tag` reads, and the fields that go out with it
    "bare",  # what `tag` reads, just as it comes, for a list of names
]


def inputs(corpus: Corpus) -> Iterator[File]:
    for path in corpus.files:
        with Source(path, corpus.options) as source:
            if path and not path.is_fifo() and not path.is_char_device():
                yield File(source.name, source.options, path, stamp=stamp_of(path))
            else:
                name = source.name.removesuffix(".gz")
                yield File(name, source.options, data=source.binary().read())


def read(
    case: Case,
    corpus: Corpus,
    files: Iterable[File],
    view: View = "whole",
    retag: bool = False,
    progress: Progress = quiet,
) -> None:
    """Make these the case's run. Its other files keep their work, in case they come back.

    `retag` leaves out the entities that a file comes with.
    """
    case.run("UPDATE files SET position = NULL WHERE position IS NOT NULL")
    for noted in ("inputs", "searched"):  # by a review, to open quickly
        case.set(noted, None)
    state, n_read = hashlib.sha256(), 0

    def advance(n_files: int, share: float = 0) -> None:
        progress("Reading", n_files + share, len(corpus.files))

    for i, given in enumerate(files):
        advance(i)
        if not (file := enter(case, given, _key(case, given), view)):
            continue  # it was given twice
        try:
            digest = fingerprint(digest_of(file), file.name, _stored(file.options), retag)
            if digest != case.one("SELECT digest FROM files WHERE id = ?", file.id):
                read_file(case, file, view, retag, corpus, partial(advance, i))
                case.run("UPDATE files SET digest = ? WHERE id = ?", digest, file.id)
            else:
                _warn(case, file)
            n_read += 1
        except InputError as error:
            if len(corpus.files) == 1:
                raise
            digest = _leave_out(case, file, Omission.of("file", file.name, error))
            warn_unread(f"{error} The file is left out.")
        state.update(f"{file.id} {digest}".encode())
        case.save_soon()
    for path in corpus.passed_over if view != "bare" else ():
        given = File(path_name(path), corpus.options, path)
        if file := enter(case, given, _key(case, given), view):
            what = "not a kind that can be masked, so it is left out"
            state.update(_leave_out(case, file, Omission(file.name, what, lost=True)).encode())
    case.set("read", state.hexdigest())
    case.set("listed", run_of(case))
    arrange(case)
    case.save()
    if not n_read and not any(case.files()):
        raise InputError("No file could be read, so nothing is written.")


def read_uploads(case: Case, pictures: Pictures) -> None:
    """Those that came through the review page, again, if their pictures are to fare otherwise."""
    other = "id IN (SELECT file FROM uploads) AND json_extract(options, '$.pictures') != ?"
    for (id,) in case.run(f"SELECT id FROM files WHERE {other}", pictures).fetchall():
        for file in list(case.files(id)):
            file = file._replace(options=replace(file.options, pictures=pictures))
            case.run("UPDATE files SET options = ? WHERE id = ?", _stored(file.options), id)
            read_file(case, file)
            case.set("read", fingerprint(case.get("read"), pictures))


def enter(case: Case, file: File, key: str, view: View = "whole") -> File | None:
    """Put a file last in the run, unless it is in it. `key` tells it from the case's others."""
    case.run("INSERT OR IGNORE INTO files (key, view) VALUES (?, ?)", key, view)
    id = case.one("SELECT id FROM files WHERE key = ? AND view = ? AND position IS NULL", key, view)
    if id is None:
        return None
    case.run(
        "UPDATE files SET position = (SELECT coalesce(max(position), 0) + 1 FROM files), "
        "omission = NULL, name = ?, options = ?, path = ?, stamp = ? WHERE id = ?",
        *(file.name, _stored(file.options), file.path and os.fsencode(file.path), file.stamp, id),
    )
    if file.data is not None:
        case.run("REPLACE INTO uploads VALUES (?, ?)", id, file.data)
    return file._replace(id=id)


def read_file(
    case: Case,
    file: File,
    view: View = "whole",
    retag: bool = False,
    corpus: Corpus | None = None,
    advance: Callable[[float], None] = lambda _: None,
) -> None:
    """Store the passages of a file that was entered. `corpus` knows which files go together.

    `advance` is told about what share of the file is read.
    """
    case.run("UPDATE files SET digest = NULL WHERE id = ?", file.id)
    number, findings = -1, Findings()
    size, n_read = int(file.stamp.partition(" ")[0] or len(file.data or b"")), 0
    with collecting_warnings() as warnings, file.open() as source:
        if view == "whole":
            kind = kind_of(source)
            case.run("UPDATE files SET kind = ? WHERE id = ?", kind.name, file.id)
            passages = kind.passages(source, attached_passages)
        elif view == "texts":
            passages = with_fields(documents(source, findings))
        else:
            passages = map(Passage, corpus.documents(source) if corpus else documents(source))
        for number, passage in enumerate(passages):
            case.put_passage(file.id, number, _unannotated(passage) if retag else passage)
            n_read += len(passage.text)
            advance(n_read / (max(size, n_read) + 1))
    case.run("DELETE FROM passages WHERE file = ? AND number > ?", file.id, number)
    if view != "bare":
        _put_names(case, file)
        case.run(  # a file with no entity at all is to be tagged
            "UPDATE passages SET given = NULL WHERE file = ?1 AND given = '[]' "
            "AND json_type(extra, '$.meta.reviewed') IS NOT 'true' "
            "AND source NOT IN (SELECT source FROM passages WHERE file = ?1 AND given != '[]')",
            file.id,
        )
    said = {str(one): isinstance(one, UnreadWarning) for one in warnings}
    omissions = [Omission(file.name, what) for what in findings.facts.get("notes", ())]
    if any(said.values()):
        omissions.append(Omission(file.name, "parts that cannot be read are left out", lost=True))
    stored = to_json({"said": said, "omissions": omissions})
    case.run("UPDATE files SET warnings = ? WHERE id = ?", stored, file.id)
    _warn(case, file)


def passed_over(case: Case, file: File) -> list[Omission]:
    """What its texts lack, if only those were read. A whole file's writer tells its own."""
    return [Omission(*one) for one in _warnings(case, file)["omissions"]]


def _warn(case: Case, file: File) -> None:
    """What reading the file gave cause to say, in this run or an earlier one."""
    for message, unread in _warnings(case, file)["said"].items():
        (warn_unread if unread else warn)(message)


def _warnings(case: Case, file: File) -> Any:
    return json.loads(case.one("SELECT warnings FROM files WHERE id = ?", file.id))


def _unannotated(passage: Passage) -> Passage:
    if (document := passage.document).entities is None:
        return passage
    bare = replace(document, entities=None, nested=(), meta=own_meta(document))
    return replace(passage, document=bare)


def _put_names(case: Case, file: File) -> None:
    names = list(name_passages(file.name, file.name))
    case.run("DELETE FROM passages WHERE file = ? AND number < ?", file.id, -len(names))
    for number, passage in enumerate(names, -len(names)):
        case.put_passage(file.id, number, passage)


def _leave_out(case: Case, file: File, omission: Omission) -> str:
    case.run("UPDATE files SET omission = ? WHERE id = ?", to_json(omission), file.id)
    _put_names(case, file)
    return fingerprint(omission)


def _key(case: Case, file: File) -> str:
    """So that a case and its files can be moved together, and used from any folder."""
    if not (file.path and case.path):
        return file.name
    try:
        return path_name(Path(os.path.relpath(file.path, case.path.parent)))
    except ValueError:  # on another of Windows's drives
        return path_name(file.path.absolute())


@lru_cache
def _stored(options: ReadOptions) -> str:
    return to_json(asdict(options))


def digest_of(file: File) -> str:
    digest = hashlib.sha256(file.data or b"")
    for path in [file.path, *partners(file.path)] if file.path else ():
        try:
            with path.open("rb") as bytes_:
                while block := bytes_.read(1 << 20):
                    digest.update(block)
        except OSError as error:
            problem = f"cannot be read ({error.strerror}). Check the file."
            raise InputError(f"{path_name(path)}: {problem}") from None
    return digest.hexdigest()
