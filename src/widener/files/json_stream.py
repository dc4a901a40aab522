"""JSON that is not a record to a line, parsed by ijson as it is read."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from widener.errors import InputError, first_line
from widener.files.source import Source

_MAX_DEPTH = 200
_BLOCK = 65536

# ijson's parser refuses NaN, which Python writes; crashes on a number longer than Python takes; and
# turns half of a surrogate pair into "?". A half gets past it behind a noncharacter.
_SUSPECT = re.compile(r"NaN|Infinity|\\u[dD][89a-fA-F]|[0-9](?<![0-9]{2})[0-9]{4300}")
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+"?|[0-9]{1,4300}+(?![0-9]))|(NaN|-?Infinity)|[0-9]+')
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|u(d[89a-f]..)|.)", re.IGNORECASE)
_HIDDEN = re.compile("\ufdd0([dD][0-9a-fA-F]{3})")


def finite(number: str | Decimal) -> float | None:
    """NaN and infinity, which JSON cannot write, are null."""
    return value if math.isfinite(value := float(number)) else None


def invalid(source: Source, number: int, cause: str) -> InputError:
    return source.error(
        number, f"not valid JSON ({cause}). Correct it; for plain text, pass --from text."
    )


def streamed(source: Source, *, unwrap: bool) -> Iterator[tuple[int, Any]]:
    """Each value with the line where it begins; with `unwrap`, an array's items in its place."""
    import ijson

    depth = outside = first = size = 0
    builder = ijson.ObjectBuilder()
    for number, n_characters, events in _events(source):
        source.check_size(size, first or number)
        size += n_characters
        for event, value in events:
            if unwrap and depth == outside and event == ("end_array" if depth else "start_array"):
                depth = outside = 1 - depth
                continue
            if depth == outside:
                builder, first = ijson.ObjectBuilder(), number
            if type(value) is Decimal:
                value = finite(value)
            elif type(value) is str and "\ufdd0" in value:
                value = _HIDDEN.sub(lambda match: chr(int(match[1], 16)), value)
            builder.event(event, value)
            depth += event.startswith("start") - event.startswith("end")
            if depth > _MAX_DEPTH:
                raise invalid(source, number, f"nested deeper than the limit of {_MAX_DEPTH}")
            if depth == outside:
                size = 0
                yield first, builder.value


def _events(source: Source) -> Iterator[tuple[int, int, list[tuple[str, Any]]]]:
    """The parser's events, a block at a time, with the block's line and length."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    number, ended = 1, False
    try:
        for number, text in _mended(source):
            at, step = 0, _BLOCK
            while block := text[at : at + step]:
                parser.send(block.encode())
                # The parser reads an unfinished string anew with each block, so these must grow.
                at, step = at + step, _BLOCK if events else 4 * step
                yield number, len(block), events
                events.clear()
        ended = True
        parser.close()
        yield number, 0, events
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        yield number, 0, events  # the records before the fault
        if ended:
            raise source.error(number, "the JSON is cut short. Export it again.") from None
        raise invalid(source, number, first_line(error)) from None
    finally:
        with suppress(ijson.JSONError):
            parser.close()


def _mended(source: Source) -> Iterator[tuple[int, str]]:
    """The text as the parser takes it, cut only at line ends and commas, which part no escape."""
    number, rest, in_string = 1, "", False
    for number, piece in source.lines(whole=False):
        before, comma, after = (text := rest + piece).rpartition(",")
        if piece[-1] not in "\r\n":
            text, rest = before, comma + after
            source.check_size(len(rest), number)
        elif comma and after.strip() in ("", "]"):  # it may be left from a last record, deleted
            text, rest = before, comma + after.strip()
        else:
            rest = ""
        yield number, _mend(text, in_string)
        in_string ^= text.replace("\\\\", "").replace('\\"', "").count('"') % 2 == 1
    yield number, _mend("]" if "".join(rest.split()) == ",]" else rest, in_string)


def _taken(token: re.Match[str]) -> str:
    if token.lastindex is None:
        raise ValueError("a number has more than the limit of 4,300 digits")
    return token[1] or "null"


def _mend(text: str, in_string: bool) -> str:
    if not _SUSPECT.search(text):
        return text
    text = _TOKEN.sub(_taken, '"' * in_string + text)
    return _ESCAPE.sub(
        lambda match: f"\ufdd0{match[1]}" if match[1] else match[0], text[in_string:]
    )
