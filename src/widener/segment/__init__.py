"""Raw text to sentences and words."""

from widener.segment.lines import LINE_BREAK, between
from widener.segment.sentences import Lines, Segmenter
from widener.segment.words import plain

__all__ = ["LINE_BREAK", "Lines", "Segmenter", "between", "plain"]
