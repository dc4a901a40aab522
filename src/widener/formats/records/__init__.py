"""Formats with a text, and perhaps its spans, in each record."""
