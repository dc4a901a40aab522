"""Moved to widener/output.py."""

from widener.output import output_format, write

__all__ = ["output_format", "write"]
