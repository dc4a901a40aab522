"""The name of a file inside another."""

import mimetypes
import re
from functools import cache

from widener.documents.edits import Edits

_MORE = {  # than Python knows in every release
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    ".xhtml": "application/xhtml+xml",
}
_UNTYPED = re.compile(
    r"\.(docm|dotx|xlsm|pptm|ppsx|potx|od[tsp]|rtf|msg|mbox|jsonl|ndjson|log|md|dat|ya?ml|conllu?"
    r"|gz|webp|\d{1,3})"
)


@cache
def _types() -> dict[str, str]:
    """Python's own, and not this system's, so that a copy is the same everywhere."""
    return mimetypes.MimeTypes().types_map[True] | _MORE


def media_type(name: str) -> str:
    return _types().get(split_name(name)[1].lower(), "application/octet-stream")


def split_name(name: str) -> tuple[str, str]:
    """A stem and its extension. In "Letter to Mr. Varnick" and odo.hale there is none."""
    stem, dot, rest = name.rpartition(".")
    extension = (dot + rest).lower()
    return (
        (stem, dot + rest) if extension in _types() or _UNTYPED.fullmatch(extension) else (name, "")
    )


def masked_name(name: str, edits: Edits, extension: str | None = None) -> str:
    """`extension` takes the place of its own. A gzipped file comes back plain."""
    stem, own = split_name(name.removesuffix(".gz"))
    return edits.mask_name(stem) + (extension or own)
