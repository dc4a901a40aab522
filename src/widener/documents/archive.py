"""A ZIP file: each member is a file of its own."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress

from widener.documents.edits import Edits, Omission, with_strings
from widener.documents.file_names import masked_name, split_name
from widener.documents.passages import Attached, Passage
from widener.documents.whole import document
from widener.documents.zips import members, opened, unpacked
from widener.errors import InputError
from widener.files.findings import Item
from widener.files.source import MAX_BYTES, Source

_MAX_MEMBERS = 10_000
_MAX_DEPTH = 2  # an archive inside another multiplies what the limits let it unpack to
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.DS_Store$|Thumbs\.db$|desktop\.ini$|~\$)")


def _listed(source: Source) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    """The members by their paths, which are unique and never lead out of a folder."""
    if len(re.findall(r"(?i)\.zip/", source.name)) >= _MAX_DEPTH:
        raise source.error(None, f"archives nested over {_MAX_DEPTH} deep. Unpack the outer one.")
    archive = opened(source)
    if len(own := members(archive)) > _MAX_MEMBERS:
        raise source.error(None, f"over {_MAX_MEMBERS:,} files. Unpack it, and give the folder.")
    paths: dict[str, zipfile.ZipInfo] = {}
    for member in (one for one in own if not _LITTER.search(one.filename)):
        steps = [step for step in re.split(r"[/\\]", member.filename) if step.strip(". ")]
        paths[_free("/".join(steps) or "file", paths)] = member
    return archive, paths


def _free(path: str, taken: dict[str, zipfile.ZipInfo]) -> str:
    stem, extension = split_name(path)
    while path in taken:
        path = f"{(stem := f'{stem}_{len(taken) + 1}')}{extension}"
    return path


def _member(source: Source, archive: zipfile.ZipFile, path: str, member: zipfile.ZipInfo) -> Source:
    name = f"{source.name}/{path}"
    data = unpacked(source.inside(name, b""), archive, member, MAX_BYTES)
    return source.inside(name, data, source.options.encoding)


def read_zip(source: Source) -> Iterator[Item]:
    archive, paths = _listed(source)
    for path, member in paths.items():
        try:
            yield _member(source, archive, path, member)
        except InputError as error:
            yield error


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    archive, paths = _listed(source)
    names = with_strings(source, "", lambda edits: [_masked_path(one, edits) for one in paths])
    yield Passage(document(source, names))
    for path, member in paths.items():
        with suppress(InputError):  # writing it fails too, which lists it
            yield from attached(_member(source, archive, path, member))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    archive, paths = _listed(source)
    edits.taker(source, strings=True)("")
    written: dict[str, zipfile.ZipInfo] = {}
    with zipfile.ZipFile(out := _Pipe(), "w") as copy:
        for path, member in paths.items():
            try:
                data, extension = edits.rewrite(_member(source, archive, path, member), edits)
            except InputError as error:
                edits.omissions.append(Omission.of("file", f"{source.name}/{path}", error))
                continue
            name = _free(_masked_path(path, edits, extension), written)
            written[name] = zipfile.ZipInfo(name)
            copy.writestr(written[name], data, zipfile.ZIP_DEFLATED)
            yield out.taken()
    edits.omit(source.name, "its comments and the dates of its files, left out", routine=True)
    yield out.taken()


def _masked_path(path: str, edits: Edits, extension: str | None = None) -> str:
    """Its stand-ins have no brackets, which shells take for patterns."""
    *folders, name = path.split("/")
    steps = [*map(edits.mask_name, folders), masked_name(name, edits, extension)]
    return "/".join(re.sub(r"[][/\\]", "", step) or "_" for step in steps)


class _Pipe(io.RawIOBase):
    """Holds only what has not been taken."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._held += data
        return len(data)

    def taken(self) -> bytes:
        data, self._held = bytes(self._held), bytearray()
        return data
