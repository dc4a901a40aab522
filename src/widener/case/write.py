"""Write: a masked copy of each file, which is verified before anyone can see it."""

import gzip
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import IO

from widener.case.copies.strings import Strings, Tally
from widener.case.review.drawings import drawings_of
from widener.case.store import Case, File
from widener.case.verify import verify
from widener.documents.edits import Drawing, Edited, Edits, Omission, apply
from widener.documents.passages import CONTENT
from widener.errors import collecting_warnings
from widener.files.json_values import to_json
from widener.files.source import Source
from widener.formats.kinds import KINDS, RECORDS, Kind, copy_passages, rewrite_attached, split_name
from widener.formats.registry import detect

_IN_MEMORY = 32_000_000  # bytes of a copy. A larger one waits in a file that has no name.
IS_CONTENT = f"role IN {CONTENT}"


@dataclass
class Copy:
    """What there is to tell of one, for the summary and the log."""

    omissions: list[Omission] = field(default_factory=list)
    strings: Tally = field(default_factory=Counter)

    def note(
        self, case: Case, file: File, name: str | None, state: str = "", digest: str = ""
    ) -> None:
        """`name` is its path in the output, or None if it was not made."""
        strings = [(*mask, n) for mask, n in self.strings.items()]
        own = file.id, name, state, digest, to_json(self.omissions), to_json(strings)
        case.run("REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?)", *own)


def edited(case: Case, where: str = "TRUE", *values: object) -> Iterator[Edited]:
    """The content of the passages that meet a condition, with their edits."""
    for passage in case.passages(f"{IS_CONTENT} AND {where}", *values):
        marks = case.marks(passage.id)
        yield passage.document, [(m.start, m.end, m.stand_in) for m in marks if m.stand_in]


def name_of(file: File, strings: Strings, copy: Copy) -> tuple[str, str]:
    """The stem and the extension of a file's copy."""
    stem, extension = split_name((file.path or PurePath(file.name)).name)
    becomes, plain = KINDS[file.kind].becomes, extension.lower().removesuffix(".gz")
    if becomes and plain not in becomes:
        extension = becomes[0] + extension[len(plain) :].lower()
    elif not extension and not file.path:
        with collecting_warnings(), file.open() as source:
            extension = (*detect(source).extensions, "")[0]
    return strings.file_name(stem, copy.strings), extension


def edits_for(
    case: Case,
    file: File,
    strings: Strings,
    copy: Copy,
    tick: Callable[[], None] = lambda: None,
    drawings: Mapping[str, Drawing] | None = None,
) -> Edits:
    """All that a file's writer is told. `drawings` are by page, in place of the case's own."""
    drawn = cache(lambda: drawings_of(case, file) if drawings is None else drawings)

    def edits_of(source: str) -> Iterator[Edited]:
        for one in edited(case, "file = ? AND source = ?", file.id, source):
            tick()
            yield one

    return Edits(
        edits_of,
        lambda text: strings.edits(text, copy.strings),
        rewrite_attached,
        copy.omissions,
        lambda id: drawn().get(id.removeprefix(file.name), Drawing()),
    )


@contextmanager
def masked_bytes(
    case: Case,
    file: File,
    strings: Strings,
    copy: Copy,
    tick: Callable[[], None] = lambda: None,
    drawings: Mapping[str, Drawing] | None = None,
) -> Iterator[IO[bytes]]:
    """A file's copy, or an InputError that says why there can be none."""
    kind, edits = KINDS[file.kind], edits_for(case, file, strings, copy, tick, drawings)
    with (
        file.open() as source,
        verified(case, file, kind, strings, kind.rewrite(source, edits), tick, source) as data,
    ):
        yield data


@contextmanager
def verified(
    case: Case,
    file: File,
    kind: Kind,
    strings: Strings,
    blocks: Iterable[bytes],
    tick: Callable[[], None],
    like: Source | None = None,
) -> Iterator[IO[bytes]]:
    """The bytes of a copy of this kind. A `file` that has no id stands for all the run's."""
    own = ("file = ?", file.id) if file.id else ("TRUE",)

    def meant() -> Iterator[str]:
        for document, edits in edited(case, *own):
            tick()
            yield apply(document.text, edits)

    with SpooledTemporaryFile(_IN_MEMORY) as data:
        with collecting_warnings():  # the first reading has given them
            for block in blocks:
                data.write(block)
            data.seek(0)
            options = file.options
            if kind.markup:  # whose writers use UTF-8
                options = replace(options, encoding=None)
            elif like:  # what told its encoding may have been masked
                options = replace(options, encoding="utf-8" if kind is RECORDS else like.encoding)
            with Source(None, options, name=file.name.removesuffix(".gz"), data=data) as copy:
                texts = (one.text for one in copy_passages(kind, copy) if one.role in CONTENT)
                markup = data if kind.markup else None
                verify(case, file.id or None, file.name, strings.stand_ins, meant, texts, markup)
        data.seek(0)
        yield data


def pour(data: IO[bytes], out: IO[bytes], name: str) -> None:
    """Gzipped, if the name says so."""
    zipped = name.lower().endswith(".gz")
    with gzip.GzipFile("", "wb", fileobj=out, mtime=0) if zipped else nullcontext(out) as target:
        shutil.copyfileobj(data, target)
