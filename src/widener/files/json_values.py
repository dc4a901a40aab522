"""JSON as text, and the records of a JSON Lines file or a JSON array, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from widener.errors import InputError
from widener.files.json_stream import finite, invalid, streamed
from widener.files.source import Source

# Legal in JSON strings, but many readers end a line at them and terminals obey some.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SAMPLE_LINES = 20


_DECODER = json.JSONDecoder(parse_float=finite, parse_constant=finite)


def to_json(value: object) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:
        text = json.dumps(from_json(json.dumps(value, default=str)), ensure_ascii=False)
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
    if not _is_by_line(source):
        yield from streamed(source, unwrap=not opening(source).startswith('["'))
        return
    for number, line in source.lines(check=False):
        if line := line.strip().lstrip("\ufeff"):
            try:
                source.check(number, line)
                yield number, from_json(line)
            except (ValueError, RecursionError) as error:
                yield number, invalid(source, number, _cause(error)).about(line)
            except InputError as error:
                yield number, error.about(line)


def _is_by_line(source: Source) -> bool:
    lines = [line for line in source.head if line.strip()][:_SAMPLE_LINES]
    if opening(source).startswith("["):
        return False
    if len(lines) < 2 or _is_whole(lines[0]):
        return True
    return 2 * sum(line[0] == "{" and _is_whole(line) for line in lines) >= len(lines)


def _is_whole(line: str) -> bool:
    try:
        from_json(line)
    except (ValueError, RecursionError):
        return False
    return True


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg}, column {error.colno}"
    return "too large or deep"
