"""Formats that people write and read."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from widener.files.findings import Item
from widener.files.source import Source
from widener.formats.format import Format

_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.I)
_MBOX = re.compile(rb"From \S+ +\w{3} \w{3} +\d+ \d+:\d+.*\n[\w-]+:")
_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*")
_TRANSCRIPT = re.compile(rb"(?:\xef\xbb\xbf)?(?:WEBVTT\s|1\r?\n[\d:,]{12} --> )")
_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*")
_MAILED = re.compile(rb"^(?:mime-version|message-id|received|return-path):", re.I | re.M)


def lazily(module: str, name: str) -> Callable[..., Iterator[Any]]:
    def run(*arguments: object) -> Iterator[Any]:  # only now is the format's library imported
        yield from getattr(import_module(f"widener.{module}"), name)(*arguments)

    return run


def _opens(pattern: re.Pattern[bytes]) -> Callable[[Source], bool]:
    """A file named .txt is taken at its word."""
    return lambda source: source.suffix != ".txt" and bool(pattern.match(source.start))


def _is_mail(source: Source) -> bool:
    headers = _HEADERS.match(source.start)
    return source.suffix != ".txt" and bool(headers and _MAILED.search(headers[0]))


def _is_pdf(source: Source) -> bool:
    return source.start.startswith(b"%PDF-")


def _is_zip(source: Source) -> bool:
    """Other programs' files are ZIPs too, and only its extension tells an archive from those."""
    return not source.suffix and source.start.startswith(b"PK\x03\x04")


def converted(source: Source, module: str, kind: str) -> Source:
    """A file of a kind that is read by turning it into another."""
    data = import_module(f"widener.documents.{module}").converted(source, kind)
    name = source.name.removesuffix(".gz")
    return Source(None, source.options, name=name, data=data, depth=source.depth)


def _converting(name: str, extensions: tuple[str, ...], module: str, like: Format) -> Format:
    def read(source: Source) -> Iterator[Item]:
        assert like.read
        yield from like.read(converted(source, module, like.name))

    return Format(name, extensions, read=read, binary=True, kind=name)


def _holds(part: str) -> Callable[[Source], bool]:
    def recognise(source: Source) -> bool:
        if not source.start.startswith(b"PK\x03\x04"):
            return False
        from widener.documents.office.package import Package

        return part in Package(source).names

    return recognise


_READ = (
    Format(
        "pdf",
        (".pdf",),
        recognise=_is_pdf,
        read=lazily("documents.pdf.reader", "read_pdf"),
        binary=True,
        kind="pdf",
    ),
    Format(
        "docx",
        (".docx", ".docm", ".dotx"),
        recognise=_holds("word/document.xml"),
        read=lazily("documents.office.docx", "read_docx"),
        binary=True,
        kind="docx",
    ),
    Format(
        "xlsx",
        (".xlsx", ".xlsm"),
        recognise=_holds("xl/workbook.xml"),
        read=lazily("formats.records.workbook", "read_xlsx"),
        binary=True,
        kind="xlsx",
    ),
    Format(
        "pptx",
        (".pptx", ".pptm", ".ppsx", ".potx"),
        recognise=_holds("ppt/presentation.xml"),
        read=lazily("documents.office.pptx", "read_pptx"),
        binary=True,
        kind="pptx",
    ),
    Format(
        "zip",
        (".zip",),
        recognise=_is_zip,
        read=lazily("documents.archive", "read_zip"),
        binary=True,
        kind="zip",
    ),
    Format(
        "image",
        (".png", ".jpg", ".jpeg", ".tif", ".tiff"),
        recognise=_opens(_PICTURE),
        read=lazily("documents.pages.scans", "read_scan"),
        binary=True,
        kind="image",
    ),
    Format(
        "subtitles",
        (".vtt", ".srt"),
        recognise=_opens(_TRANSCRIPT),
        read=lazily("documents.subtitles", "read_subtitles"),
        binary=True,
        kind="subtitles",
    ),
    Format(
        "html",
        (".html", ".htm", ".xhtml"),
        recognise=_opens(_HTML),
        read=lazily("documents.html.reader", "read_html"),
        binary=True,
        kind="html",
    ),
    Format(
        "mbox",
        (".mbox",),
        recognise=_opens(_MBOX),
        read=lazily("documents.mail.reader", "read_mbox"),
        binary=True,
        kind="mbox",
    ),
    Format(
        "eml",
        (".eml",),
        recognise=_is_mail,
        read=lazily("documents.mail.reader", "read_eml"),
        binary=True,
        kind="eml",
    ),
)
# For each, its extensions, the module that converts it, and the kind that it then is.
CONVERTED = {
    "msg": ((".msg",), "mail.outlook", "eml"),
    "doc": ((".doc", ".rtf", ".odt"), "office.converted", "docx"),
    "xls": ((".xls", ".ods"), "office.converted", "xlsx"),
    "ppt": ((".ppt", ".odp"), "office.converted", "pptx"),
}
FORMATS = (
    *_READ,
    *(
        _converting(name, extensions, module, next(one for one in _READ if one.name == kind))
        for name, (extensions, module, kind) in CONVERTED.items()
    ),
)
