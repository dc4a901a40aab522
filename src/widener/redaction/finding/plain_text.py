"""A text as a person reads it: without the escapes of a log, or the marks of a quoted reply."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from widener.redaction.masks import Mask

_ESCAPE = r"""\\(?:u[\da-fA-F]{4}|["'\\/nrt])"""
# A line, or a string in it, in which every backslash starts an escape. A Windows path has others.
_ESCAPED = regex.compile(
    rf'(?m)^(?:[^\\\n]++|{_ESCAPE})++$|(?<!\\)"(?:[^"\\\n]++|{_ESCAPE})++"',
)
# In CORP\nadia or old\tobias a backslash may be only itself.
_PLAINLY_ESCAPED = regex.compile(r"""\\(?:["'/]|u[\da-fA-F]{4}|[nrt](?!\p{Ll}))""")
_JSON_MEMBER = regex.compile(r'":\s*+["\[{]')
_UNIT = regex.compile(r"""\\(?:u[dD][89abAB][\da-fA-F]{2}\\u[\da-fA-F]{4}|u[\da-fA-F]{4}|.)""")
_QUOTE_MARKS = regex.compile(r"(?m)^[ \t]{0,3}+(?:>[ \t]?+)++")
_DEEPEST = 3  # JSON in JSON in JSON


class _Change(NamedTuple):
    start: int  # in the plainer text
    end: int
    shift: int  # what to add to the offsets that follow it, to get those of the text before


class PlainText:
    def __init__(self, original: str) -> None:
        self._original = self.text = original
        self._layers: list[list[_Change]] = []
        for depth in range(_DEEPEST):
            if "\\" not in self.text or not self._change(_escapes(self.text, depth)):
                break
        if ">" in self.text:
            self._change((*marks.span(), "") for marks in _QUOTE_MARKS.finditer(self.text))

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Where a span stood in the original. An escape is in it whole, or not at all."""
        for changes in reversed(self._layers):
            before = bisect_right(changes, start, key=lambda one: one.end)
            inside = bisect_right(changes, end - 1, key=lambda one: one.start)
            start += changes[before - 1].shift if before else 0
            end += changes[inside - 1].shift if inside else 0
        return start, end

    def in_original(self, mask: Mask) -> Mask:
        if not self._layers:
            return mask
        start, end = self.origin(mask.start, mask.end)
        return mask._replace(start=start, end=end, text=self._original[start:end])

    def _change(self, edits: Iterable[tuple[int, int, str]]) -> bool:
        parts, changes, at, shift = [], [], 0, 0
        for start, end, new in edits:
            parts += [self.text[at:start], new]
            place, shift, at = start - shift, shift + end - start - len(new), end
            changes.append(_Change(place, place + len(new), shift))
        if changes:
            self.text = "".join(parts) + self.text[at:]
            self._layers.append(changes)
        return bool(changes)


def _escapes(text: str, depth: int) -> Iterator[tuple[int, int, str]]:
    for run in _ESCAPED.finditer(text):
        if _PLAINLY_ESCAPED.search(run[0]) or (not depth and _JSON_MEMBER.search(run[0])):
            for unit in _UNIT.finditer(text, *run.span()):
                yield *unit.span(), _meaning(unit[0])


def _meaning(escape: str) -> str:
    if escape[1] == "u":
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
    return {"n": "\n", "r": "\r", "t": "\t"}.get(escape[1], escape[1])
