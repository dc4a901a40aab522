"""The records of a JSON Lines file or a JSON array, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from widener.errors import InputError
from widener.files.source import Source

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # NaN would make our output invalid JSON
_BETWEEN = re.compile(r"[\s,\[\]]*")
# Legal in JSON strings, but many readers end a line at them and terminals obey some.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def to_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def from_json(text: str) -> Any:
    return _DECODER.decode(text)


def as_json(value: object) -> Any:
    """The value as it would come back from JSON: dates as text, NaN as None."""
    return from_json(to_json(value))


def opening(source: Source) -> str:
    """The first characters that are not space."""
    return "".join("".join(line[:200].split()) for line in source.head[:200])[:3]


def json_values(source: Source) -> Iterator[tuple[int, Any | InputError]]:
    """Each record with its line. In JSON Lines, a bad one does not end the file."""
    first = next((line.strip() for line in source.head if line.strip()), "")
    if first.startswith("[") or first == "{":
        yield from _spread_values(source)
        return
    for number, line in source.lines(check=False):
        if line := line.strip().lstrip("\ufeff"):
            try:
                source.check(number, line)
                yield number, from_json(line)
            except (ValueError, RecursionError) as error:
                yield number, _invalid(source, number, error).about(line)
            except InputError as error:
                yield number, error.about(line)


def _spread_values(source: Source) -> Iterator[tuple[int, Any]]:
    lines = source.lines()
    buffer, at, number, depth, more = "", 0, 1, 0, True
    while more or at < len(buffer):
        gap = _BETWEEN.match(buffer, at)
        assert gap
        number, depth, at = (
            number + gap[0].count("\n"),
            depth + gap[0].count("[") - gap[0].count("]"),
            gap.end(),
        )
        try:
            if at < len(buffer):
                value, end = _DECODER.raw_decode(buffer, at)
                yield number, value
                number, at = number + buffer.count("\n", at, end), end
                continue
        except (ValueError, RecursionError) as error:
            failed_at = getattr(error, "pos", at)
            if not more or buffer[failed_at:].strip():  # not merely cut short by the buffer's end
                raise _invalid(source, number + buffer.count("\n", at, failed_at), error) from None
        # Doubling keeps the time spent on parsing a long record again linear.
        parts, size, wanted, more = [buffer[at:]], 0, max(len(buffer) - at, 65536), False
        source.check_size(len(buffer) - at, number)
        for _, line in lines:
            parts.append(line)
            size += len(line)
            if size >= wanted:
                more = True
                break
        buffer, at = "".join(parts), 0
    if depth:
        raise source.error(
            number, "the array is never closed, so the file is cut short. Export it again."
        )


def _invalid(source: Source, number: int, error: Exception) -> InputError:
    cause = (
        f"{error.msg}, column {error.colno}"
        if isinstance(error, json.JSONDecodeError)
        else "too large or deep"
    )
    return source.error(
        number, f"not valid JSON ({cause}). Correct it; for plain text, pass --from text."
    )
