"""One input as numbered lines or as bytes: a file, standard input or an attachment."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO, Self

from widener.document import MAX_CHARACTERS
from widener.errors import InputError, first_line, warn
from widener.files.encodings import SAMPLE, detected
from widener.files.options import ReadOptions

MAX_BYTES = 500_000_000  # of a binary input that has to be held in memory
_START_BYTES = 1024
_BLOCK = 1 << 16
_HEAD_LINES = 10_000  # how much of a file its format and columns are told from
_HEAD_CHARACTERS = 500_000
PIECE = 4_000_000  # characters of a line that are read at once
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # the second kind stand for undecodable bytes


def path_name(path: Path) -> str:
    """A path as text that any format can hold: a byte that is not UTF-8 is spelt out."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


class _Rejoined(io.RawIOBase):
    """A pipe, after the bytes that were taken from it."""

    def __init__(self, taken: bytes, pipe: io.BufferedIOBase) -> None:
        self._taken, self._pipe = io.BytesIO(taken), pipe

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._taken.readinto(buffer) or self._pipe.readinto1(buffer)


class Source:
    """Opened on first use, and closed by `with`. It is read once, as lines or as bytes."""

    ENCODING_REMEDY = "Name the file's encoding with --encoding"

    def __init__(
        self,
        path: Path | None,
        options: ReadOptions,
        *,
        name: str | None = None,
        data: bytes | IO[bytes] | None = None,
        depth: int = 0,  # of attachments inside attachments
    ) -> None:
        """With no `path`, it reads `data`, or else standard input."""
        self.path, self.options, self._data = path, options, data
        self.depth = depth
        self.name = name or ("stdin" if path is None else path_name(path))
        self.has_bom = False  # brat offsets and redaction need to know
        self.n_read = 0  # characters
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def inside(self, name: str, data: bytes, encoding: str | None = None) -> "Source":
        """A file that this one holds."""
        options = replace(self.options, format=None, encoding=encoding)
        return Source(None, options, name=name, data=data, depth=self.depth + 1)

    def again(self) -> "Source":
        """The same file or bytes, to be read from the start."""
        return Source(self.path, self.options, name=self.name, data=self._data, depth=self.depth)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def start(self) -> bytes:
        """The first bytes. It has to be asked for before `head`, which takes them."""
        with self._reading():
            if hasattr(self._raw, "peek"):
                return bytes(self._raw.peek(_START_BYTES)[:_START_BYTES])
            start = bytes(self._raw.read(_START_BYTES))
            self._raw.seek(0)
            return start

    @cached_property
    def encoding(self) -> str:
        """The one that the options name, or else the one that the first bytes past ASCII are in."""
        if self.options.encoding:
            return self.options.encoding.lower().removesuffix("-sig")
        with self._reading():
            found = detected(self._sample())
        if found == "cp1252":  # nothing in the bytes tells it from its neighbours' code pages
            warn(f"{self.name} is read as Windows-1252. {self.ENCODING_REMEDY} if that is wrong.")
        return found

    def binary(self) -> BinaryIO:
        """The bytes as a file that can seek, at its start."""
        self._seekable.seek(0)
        return self._seekable

    @cached_property
    def head(self) -> list[str]:
        """The first lines, the last cut short if it is huge. Asking does not use them up."""
        head: list[str] = []
        size = 0
        with self._reading():
            while len(head) < _HEAD_LINES and size < _HEAD_CHARACTERS:
                line = self._file.readline(PIECE)
                if not head and line.startswith("\ufeff"):
                    self.has_bom, line = True, line[1:]
                if not line:
                    break
                head.append(line)
                size += len(line)
        return head

    def lines(self, *, check: bool = True, whole: bool = True) -> Iterator[tuple[int, str]]:
        """Every line with its number, and its line end untouched.

        Unless `whole`, a huge line comes in pieces that have one number, and has no limit.
        """
        number = 1
        with self._reading():
            for line in chain(self.head, iter(partial(self._file.readline, PIECE), "")):
                cut = len(line) >= _HEAD_CHARACTERS and line[-1] not in "\r\n"
                if cut and whole:
                    line += self._file.readline(max(MAX_CHARACTERS + 1 - len(line), 0))
                if len(line) > MAX_CHARACTERS:
                    self.check_size(len(line), number)
                if check and ("\0" in line or not line.isascii()):
                    self.check(number, line)
                self.n_read += len(line)
                yield number, line
                number += whole or not cut

    def text(self) -> str:
        parts, size = list(self.head), sum(map(len, self.head))
        with self._reading():
            while size <= MAX_CHARACTERS and (block := self._file.read(_HEAD_CHARACTERS)):
                parts.append(block)
                size += len(block)
        text = "".join(parts)
        if found := _NOT_TEXT.search(text):
            at = found.start()
            self.check(text.count("\n", 0, at) + 1, text[at : at + 100])
        self.check_size(len(text), None)
        self.n_read += len(text)
        return text

    def check(self, number: int, line: str) -> None:
        if found := _NOT_TEXT.search(line):
            byte = f"byte 0x{ord(found[0]) & 0xFF:02X}"
            raise self.error(number, f"{byte} is not {self.encoding} text. {self.ENCODING_REMEDY}.")

    def check_size(self, n_characters: int, number: int | None) -> None:
        if n_characters > MAX_CHARACTERS:
            raise self.error(
                number,
                "a line, record or document is longer than the limit of "
                f"{MAX_CHARACTERS:,} characters. "
                "Split it into documents (for plain text, --lines document does).",
            )

    def place(self, number: int | None) -> str:
        return self.name if number is None else f"{self.name}, line {number}"

    def error(self, number: int | None, problem: str) -> InputError:
        return InputError(f"{self.place(number)}: {problem}")

    def _sample(self) -> bytes:
        """Some of what is not ASCII, however far into a file. A pipe can show only its start."""
        raw = self._raw
        if not getattr(raw, "fileobj", raw).seekable():
            sample = bytes(raw.read(SAMPLE + 1))
            self._raw = io.BufferedReader(_Rejoined(sample, raw))
            return sample
        at = raw.tell()  # of standard input, a shell may have read some
        while (block := raw.read(_BLOCK)) and block.isascii():
            pass
        sample = bytes(block + raw.read(SAMPLE))
        raw.seek(at)
        return sample

    @cached_property
    def _raw(self) -> Any:
        raw: Any
        if self.path:
            raw = self._open.enter_context(self.path.open("rb"))
        elif isinstance(self._data, bytes):
            raw = io.BytesIO(self._data)
        else:
            raw = self._data or sys.stdin.buffer
        return gzip.GzipFile(fileobj=raw) if self.name.lower().endswith(".gz") else raw

    @cached_property
    def _seekable(self) -> BinaryIO:
        with self._reading():
            raw: BinaryIO = self._raw
            if raw.seekable() and not isinstance(raw, gzip.GzipFile):
                return raw
            held = io.BytesIO()
            while block := raw.read(1 << 20):
                held.write(block)
                if held.tell() > MAX_BYTES:
                    raise self.error(
                        None,
                        f"over the limit of {MAX_BYTES:,} bytes for what is piped or gzipped. "
                        "Give the plain file.",
                    )
            return held

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise self.error(None, f"{first_line(error)}. Check --encoding.") from None
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or first_line(error)
            raise self.error(None, f"cannot be read ({cause}). Check the file.") from None

    @cached_property
    def _file(self) -> io.TextIOWrapper:
        encoding = self.encoding  # before `_raw`, which it may replace
        file = io.TextIOWrapper(self._raw, encoding, "surrogateescape", newline="")
        self._open.callback(file.detach)  # or it would close standard input
        return file
