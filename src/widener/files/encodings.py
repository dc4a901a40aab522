"""Which encoding some bytes are in: the one that they declare, or one that Windows saves in."""

import codecs
import math
from contextlib import suppress

SAMPLE = 1 << 19  # bytes
# In order of trust: the library's own ranking takes the UTF-8 of "£5" for Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Greek, Russian or Japanese read as Windows-1252 is messier than this, and a list of prices less.
_MOST_MESS = 0.8


def detected(sample: bytes) -> str:
    """Where none fits, it is UTF-8, whose reader names the first byte that is not."""
    from charset_normalizer import from_bytes

    matches = from_bytes(
        _whole_characters(sample),
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    fitting = [m.encoding for m in matches if m.encoding != "cp1252" or m.chaos < _MOST_MESS]
    best = min(fitting, key=_ENCODINGS.index, default="utf_8")
    if best == "utf_16":  # a copy keeps the order of the bytes
        return "utf-16-be" if sample.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    return best.replace("_", "-")


def _whole_characters(sample: bytes) -> bytes:
    """Cut after two low bytes, which end a character in all three encodings."""
    if len(sample) <= SAMPLE:
        return sample
    return sample[: next((n for n in range(SAMPLE, 0, -2) if sample[n - 2 : n].isascii()), 0)]


def declared(label: str, data: bytes) -> str | None:
    """What a page's or a message's label means to a browser. A byte-order mark overrules it."""
    import webencodings

    if known := webencodings.lookup(label):
        label = webencodings.decode(data[:3], known)[1].codec_info.name
    with suppress(LookupError, ValueError):  # mail has labels that the web lacks, such as UTF-7
        b"a".decode(label, "replace")
        return label
    return None
