"""The day that a file gives as its own."""

import re
import zipfile
import zlib
from pathlib import Path

from widener.errors import InputError
from widener.files.options import ReadOptions
from widener.files.source import Source

_MOST_BYTES = 1 << 16
_ISO = r"(\d{4}-\d\d-\d\d)"
# An Office file that was made from a template has the template's day as its first.
_OFFICE = [re.compile(rf"<\w+:{name}\b[^<>]*>\s*{_ISO}") for name in ("modified", "created")]
_PAGE = re.compile(
    rf"<meta\b(?=[^<>]*=[\"']?(?:(?:dc|dcterms)\.)?(?:date|article:published_time)[\"'\s])"
    rf"[^<>]*\bcontent=[\"']?{_ISO}",
    re.I,
)


def file_date(path: Path) -> str:
    """As 2024-01-09, or nothing. The file system's times say only when it was copied."""
    try:
        match path.suffix.lower() if path.is_file() else "":
            case ".pdf":
                return _pdf_date(path)
            case ".docx" | ".docm" | ".xlsx" | ".xlsm" | ".pptx":
                with zipfile.ZipFile(path) as package, package.open("docProps/core.xml") as part:
                    return _first(_OFFICE, part.read(_MOST_BYTES))
            case ".html" | ".htm" | ".xhtml":
                with path.open("rb") as file:
                    return _first([_PAGE], file.read(_MOST_BYTES))
    except (
        InputError,
        OSError,
        KeyError,
        ValueError,
        RuntimeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        return ""  # its text was read, and a date is no reason to refuse it
    return ""


def _first(patterns: list[re.Pattern[str]], data: bytes) -> str:
    text = data.decode("latin-1")
    return next((found[1] for one in patterns if (found := one.search(text))), "")


def _pdf_date(path: Path) -> str:
    from widener.documents.pdf.reader import Pages

    with Source(path, ReadOptions()) as source, Pages(source) as pdf:
        found = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", pdf.created)
    return "-".join(found.groups()) if found else ""
