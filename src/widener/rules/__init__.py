"""Patterns and term lists: a text in, entities out."""

from widener.rules.overlaps import settle
from widener.rules.patterns import PATTERN_LABELS
from widener.rules.rules import Rules

__all__ = ["PATTERN_LABELS", "Rules", "settle"]
