"""The names of files and folders, which give people away as readily as their contents do."""

import os
import re

from widener.documents.edits import apply
from widener.formats.registry import by_extension
from widener.redaction.plan import Plan

_EXTENSION = re.compile(r"(?i)(\.[a-z\d]+)?(?:\.gz)?$")
_LONGEST_STEM = 230  # bytes; a stand-in can be longer than its name, and a name has 255 in all


def split_name(name: str) -> tuple[str, str]:
    """A stem and its extension. In odo.varnick there is no extension."""
    found = _EXTENSION.search(name)
    assert found
    suffix = (found[1] or "").lower()
    at = found.start() if len(suffix) <= 4 or by_extension(suffix) else found.end(1)
    return name[:at], name[at:]


def masked_name(name: str, plan: Plan) -> str:
    """Its stand-ins have no brackets, which shells take for patterns."""
    try:
        name.encode()
    except UnicodeError:
        name = os.fsencode(name).decode("latin-1")
    edits = [(a, b, re.sub(r"[^\w-]", "_", new[1:-1])) for a, b, new in plan.find(name)]
    return apply(name, edits).encode()[:_LONGEST_STEM].decode(errors="ignore")
