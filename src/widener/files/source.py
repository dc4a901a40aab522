"""One input file as numbered lines, and a record of what was found in it."""

import gzip
import io
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from widener.document import MAX_CHARACTERS
from widener.errors import InputError, first_line, warn
from widener.formats.options import ReadOptions

_HEAD_LINES = 10_000  # how much of a file its format and columns are told from
_HEAD_CHARACTERS = 500_000
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # the second kind stand for undecodable bytes


class Source:
    def __init__(self, path: Path | None, options: ReadOptions) -> None:
        """`path` is None for standard input."""
        self.path, self.options = path, options
        self.name = "stdin" if path is None else path.as_posix()
        self.encoding = options.encoding.lower().removesuffix("-sig")
        self.has_bom = False  # brat offsets and redaction need to know
        self.facts: dict[str, Any] = {}  # what was detected
        self.n_read = 0  # characters
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}
        self._stream = self._read()

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def head(self) -> list[str]:
        """The first lines. Asking for them does not use them up."""
        head, size = [], 0
        for line in self._stream:
            head.append(line)
            size += len(line)
            if len(head) >= _HEAD_LINES or size >= _HEAD_CHARACTERS:
                break
        return head

    def lines(self, *, check: bool = True) -> Iterator[tuple[int, str]]:
        """Every line with its number, and its line end untouched."""
        for number, line in enumerate(chain(self.head, self._stream), 1):
            if check and ("\0" in line or not line.isascii()):
                self.check(number, line)
            self.n_read += len(line)
            yield number, line

    def replay(self, lines: list[str]) -> None:
        """Read these lines instead: standard input cannot be opened twice."""
        self._stream = iter(lines)

    def text(self) -> str:
        text = io.StringIO(newline="")
        for number, line in self.lines():
            text.write(line)
            self.check_size(text.tell(), number)
        return text.getvalue()

    def check(self, number: int, line: str) -> None:
        if found := _NOT_TEXT.search(line):
            guess = "utf-16" if "\0" in line else "cp1252"
            raise self.error(
                number,
                f"byte 0x{ord(found[0]) & 0xFF:02X} is not {self.encoding} text. "
                f"Name the file's encoding with --encoding ({guess}, perhaps).",
            )

    def check_size(self, n_characters: int, number: int) -> None:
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

    def count(self, what: str, place: str) -> None:
        """Note something that was repaired or left out, for one warning at the end."""
        self._counts[what] += 1
        self._first_places.setdefault(what, place)

    def report(self) -> None:
        if self._counts:
            self.facts["notes"] = dict(self._counts)
        for what, n in self._counts.items():
            warn(f"{what}: {n} (first at {self._first_places[what]}).")

    def _read(self) -> Iterator[str]:
        number = 0
        try:
            with ExitStack() as stack:
                raw: Any = sys.stdin.buffer
                if self.path:
                    opener = gzip.open if self.name.lower().endswith(".gz") else open
                    raw = stack.enter_context(opener(self.path, "rb"))
                file = io.TextIOWrapper(raw, self.encoding, "surrogateescape", newline="")
                stack.callback(file.detach)  # or it would close standard input
                while line := file.readline(MAX_CHARACTERS + 1):
                    number += 1
                    if len(line) > MAX_CHARACTERS:
                        self.check_size(len(line), number)
                    if number == 1 and line[0] == "\ufeff":
                        self.has_bom, line = True, line[1:]
                    if line:
                        yield line
        except UnicodeError as error:
            raise self.error(number + 1, f"{first_line(error)}. Check --encoding.") from None
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or first_line(error)
            raise self.error(None, f"cannot be read ({cause}). Check the file.") from None
