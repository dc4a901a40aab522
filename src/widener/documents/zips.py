"""Opening a ZIP file within limits, whether it is an archive or one of Office's packages."""

import lzma
import zipfile
import zlib

from widener.documents.whole import damaged, encrypted
from widener.files.source import Source

_MAX_UNPACKED = 1_000_000_000
_MAX_SWELLING = 200  # real XML packs to a fiftieth at best
_HARMLESS = 20_000_000  # what unpacks to less may swell as it likes
_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, ValueError, OSError),
)


def opened(source: Source) -> zipfile.ZipFile:
    file = source.binary()
    try:
        archive = zipfile.ZipFile(file)
    except _ERRORS as error:
        raise damaged(source, error) from None
    if any(member.flag_bits & 1 for member in members(archive)):
        raise encrypted(source)
    # zipfile never unpacks more than a member declares.
    limit = min(_MAX_UNPACKED, max(_HARMLESS, _MAX_SWELLING * file.seek(0, 2)))
    _check_size(source, sum(member.file_size for member in members(archive)), limit)
    return archive


def members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [member for member in archive.infolist() if not member.filename.endswith("/")]


def unpacked(
    source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int
) -> bytes:
    _check_size(source, member.file_size, limit)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _ERRORS as error:
        raise damaged(source, error) from None


def _check_size(source: Source, size: int, limit: int) -> None:
    if size > limit:
        raise source.error(
            None,
            f"it unpacks to {size // 10**6:,} MB, over its limit of {limit // 10**6:,} MB. "
            "If it is a real document, split it.",
        )
