"""Formats with a word on each row."""
