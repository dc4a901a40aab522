"""What a user may say about a file that cannot speak for itself."""

from dataclasses import dataclass
from typing import Literal, get_args

from widener.errors import UsageError, check_choice, quote
from widener.segment import Lines

# With -lf a CRLF counts as one, and with -crlf as two.
Offsets = Literal[
    "auto", "code-points", "code-points-lf", "utf-16", "utf-16-lf", "utf-16-crlf", "graphemes"
]
Pictures = Literal["remove", "read", "keep"]


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    lines: Lines = "prose"
    word_column: int | str | None = None  # counted from 1, or from -1 at the right; or a header
    tag_column: int | str | None = None
    tag_names: tuple[str, ...] | None = None
    text_field: str | None = None
    offsets: Offsets = "auto"
    pictures: Pictures = "remove"  # what becomes of them in a masked copy

    def __post_init__(self) -> None:
        check_choice("--lines", self.lines, get_args(Lines))
        check_choice("--offsets", self.offsets, get_args(Offsets))
        check_choice("--pictures", self.pictures, get_args(Pictures))
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(
                f"--encoding {quote(self.encoding)} is unknown. Try utf-8 or cp1252."
            ) from None
