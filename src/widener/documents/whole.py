"""What the readers that hold a whole file in memory share."""

from typing import BinaryIO

from widener.document import Document, Span
from widener.errors import InputError, first_line
from widener.files.source import MAX_BYTES, Source


def content(source: Source, limit: int = MAX_BYTES) -> bytes:
    return limited(source, limit).read()


def limited(source: Source, limit: int = MAX_BYTES) -> BinaryIO:
    file = source.binary()
    if file.seek(0, 2) > limit:
        raise source.error(None, f"over the limit of {limit // 10**6:,} MB. Split the file.")
    file.seek(0)
    return file


def document(
    source: Source, text: str, id: str | None = None, pages: tuple[Span, ...] | None = None
) -> Document:
    source.check_size(len(text), None)
    return Document(text, id or source.name, source=source.name, pages=pages)


def damaged(source: Source, cause: BaseException | str) -> InputError:
    gist = cause if isinstance(cause, str) else first_line(cause)
    return source.error(None, f"the file is damaged ({gist}). Open it and save it again.")


def encrypted(source: Source) -> InputError:
    return source.error(None, "the file is encrypted. Save a copy without the password.")
