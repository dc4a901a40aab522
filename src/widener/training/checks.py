"""What every task checks before PyTorch is imported."""

import os
import unicodedata
from collections.abc import Iterable

from widener.errors import quote, require, warn


def prepare_torch() -> None:
    """Call before PyTorch is imported."""
    for module in ("torch", "transformers", "accelerate", "matplotlib"):
        require(module, "torch", "Training")
    # Read once, when PyTorch first needs them. By default it keeps bf16 kernels for a thousand
    # shapes, which is gigabytes when every batch has its own; and huge pages spare it page faults.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "32")
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def warn_of_twins(labels: Iterable[str]) -> None:
    """Labels typed by hand in two ways would be learnt as two."""
    seen: dict[str, str] = {}
    for label in sorted(labels):
        twin = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if twin != label:
            warn(f"{quote(twin)} and {quote(label)} are trained as two labels. Is one a slip?")
