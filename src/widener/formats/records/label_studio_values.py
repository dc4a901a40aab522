"""The text that Label Studio shows for a tag's `value`. A region's offsets count that text."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from widener.errors import InputError, quote

_VARIABLE = re.compile(r"\$([\w\[\].{}]+)", re.ASCII)
_IMPORTED = "$undefined$"  # holds the text of a task that came from a plain file
_MISSING = object()


def shown_parts(value: str, data: Mapping[str, Any]) -> Iterator[str]:
    """In parts, so that a caller can stop a template that repeats a long text many times."""
    parts = _VARIABLE.split(value)  # fixed text and paths by turns
    found = [_at(data, path) for path in parts[1::2]]
    if found and found[0] is _MISSING:
        found[0] = data.get(_IMPORTED, _MISSING)
    alone = len(parts) == 3 and not parts[0] + parts[2]
    if (found and all(one is _MISSING for one in found)) or (alone and type(found[0]) is not str):
        raise InputError(f"A task has no text for {quote(value)} in its data.")
    yield parts[0]
    for one, fixed in zip(found, parts[2::2], strict=True):
        yield from (_as_javascript(one), fixed)


def fields_in(value: str) -> set[str]:
    """The names of a task's fields that a value may take its text from."""
    paths = _VARIABLE.findall(value)
    return {name for path in paths for name in (path, _keys(path)[0], _IMPORTED)}


def _keys(path: str) -> list[str]:
    return re.split(r"[.\[]", path.replace("]", ""))


def _at(data: Mapping[str, Any], path: str) -> Any:
    """As lodash's `get`, for which a key with dots in it comes before a nested one."""
    if path in data:
        return data[path]
    found: Any = data
    for key in _keys(path):
        if isinstance(found, Mapping) and key in found:
            found = found[key]
        elif isinstance(found, list) and re.fullmatch(r"\d{1,9}", key) and int(key) < len(found):
            found = found[int(key)]
        else:
            return _MISSING
    return found


def _as_javascript(value: Any) -> str:
    """What a browser puts in a template. Its length moves every later offset."""
    if isinstance(value, list):
        if any(isinstance(item, list) for item in value):
            raise InputError("A task has a list of lists where a text is wanted.")
        return ",".join("" if item is None else _as_javascript(item) for item in value)
    if isinstance(value, float):
        import numpy as np  # here, or --help would load it

        if value and not 1e-6 <= abs(value) < 1e21:
            return np.format_float_scientific(value, trim="-", exp_digits=1)
        return np.format_float_positional(value + 0.0, trim="-")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "[object Object]"
    return "undefined" if value is _MISSING else "null" if value is None else str(value)
