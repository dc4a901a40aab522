"""Moved: see files/options.py, formats/registry.py and output.py."""

from widener.files.options import Offsets, ReadOptions
from widener.formats.registry import InputFormat
from widener.output import OutputFormat

__all__ = ["InputFormat", "Offsets", "OutputFormat", "ReadOptions"]
