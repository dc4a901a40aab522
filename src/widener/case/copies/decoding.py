"""All the text in a file's bytes, part by part, found without the readers and their blind spots."""

import base64
import email
import html
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from email.headerregistry import HeaderRegistry
from typing import IO
from urllib.parse import unquote

_BLOCK = 1 << 20  # bytes of text that are searched at once
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8")
_MAIL = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?MIME-Version:")
_INLINE = re.compile(r";base64,([A-Za-z\d+/]+=*)")
_TAG = re.compile(r"<(?:[^<>\"]|\"[^\"]*\")*+>")
_VALUE = re.compile(r'"([^"]*)"')
_HEADER = HeaderRegistry(use_default_map=False)
_APART = "\n\n"
_LONGEST_HEAD = 4 << 20  # bytes of a message's headers


def texts_in(file: IO[bytes]) -> Iterator[str]:
    file.seek(0)
    start = file.read(_LONGEST_HEAD)
    file.seek(0)
    if start.startswith(b"PK\3\4"):
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                yield _APART.join([member.filename, _text(member.comment), _text(archive.comment)])
                yield from texts_in(io.BytesIO(archive.read(member)))
    elif start.startswith(b"%PDF"):
        yield from _of_pdf(file)
    elif start.startswith(_PICTURES):
        yield _of_picture(file)
    elif start.startswith(b"From MAILER-DAEMON "):
        yield from _of_mailbox(file)
    elif _MAIL.match(start):
        yield from _of_mail(file.read())
    elif start.lstrip().startswith(b"<"):
        yield from _of_markup(_text(file.read()))
    else:
        last = b""  # a name may run from one block into the next
        while lines := file.readlines(_BLOCK):
            yield _text(b"".join([last, *lines]))
            last = lines[-1]


def _text(data: bytes) -> str:
    return data.replace(b"\0", b"").decode(errors="replace")  # which serves for UTF-16 too


def _of_markup(markup: str) -> Iterator[str]:
    for found in _INLINE.finditer(markup):
        with suppress(ValueError):
            yield from texts_in(io.BytesIO(base64.b64decode(found[1])))
    markup = _INLINE.sub("", markup)
    values = {value for tag in _TAG.findall(markup) for value in _VALUE.findall(tag)}
    yield unquote(html.unescape(_APART.join(values)))
    yield html.unescape(_TAG.sub(_APART, markup))


def _of_mailbox(file: IO[bytes]) -> Iterator[str]:
    lines: list[bytes] = []
    for line in file:
        if line.startswith(b"From "):
            yield from _of_mail(b"".join(lines))
            lines.clear()
        else:
            lines.append(line)
    yield from _of_mail(b"".join(lines))


def _of_mail(data: bytes) -> Iterator[str]:
    for part in email.message_from_bytes(data).walk():
        for value in (*part.values(), part.get_filename("")):
            yield unquote(str(_HEADER("", "".join(str(value).splitlines()))))
        if isinstance(payload := part.get_payload(decode=True), bytes):
            yield from texts_in(io.BytesIO(payload))


def _of_pdf(file: IO[bytes]) -> Iterator[str]:
    """What it says outside its streams. Those are pictures, and text that needs a PDF's reader."""
    is_stream = False
    while line := file.readline(_BLOCK):
        if not is_stream and b"(" in line:
            yield _text(line)
        is_stream = (
            line.endswith(b"stream\n") and line != b"endstream\n"
            if b"stream" in line
            else is_stream
        )


def _of_picture(file: IO[bytes]) -> str:
    from PIL import Image

    try:
        with Image.open(file) as image:
            about = [*image.info.values(), *image.getexif().values()]
    except OSError:
        return _text(file.read())
    return _APART.join(_text(one) if isinstance(one, bytes) else str(one) for one in about)
