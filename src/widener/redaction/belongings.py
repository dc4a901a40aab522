"""The values that a text plainly ties to a person: "Odo Varnick (born 1958) of 12 Larch Close"."""

from collections.abc import Iterator, Sequence

import regex

from widener.redaction.finding.columns import plain_heading
from widener.redaction.masks import Mask

OWN = frozenset({"ADDRESS", "LOC", "PHONE", "EMAIL", "BIRTH", "AGE"})  # what may stay with a person

_LONGEST_GAP = 80  # characters between a name and its value, or between two values
_NAMING = (
    "address age aged at birth birthday born cell code d o b date dob e email fax home line mail "
    "mob mobile no number of on phone post postcode street t tel telephone town city work year zip"
)
_LINKING = "and be can contacted gave has in is lived lives live living now or reached resides s"
_LINKING += " residing was who whose"
_TIES = frozenset(f"{_NAMING} {_LINKING}".split())
_OF_A_SUBJECT = frozenset({"he", "she", "his", "her"})
_OF_A_SPEAKER = frozenset({"i", "m", "my", "me", "am", "you", "ring", "call", "reach"})

_WORD = regex.compile(r"\w+")
_TITLE = r"(?:(?:Mrs?|Ms|Mx|Miss|Dr|Prof|Judge)\.? +)?"
# In "the son of Odo Varnick, born 1990" or "Ilsa and Odo Varnick of 12 Larch Close", it may be
# someone else's.
_SHARED = regex.compile(rf"(?r)(?:\b(?:of|and|or|with|for|c/o)|[&/])\s+{_TITLE}")
_SUBJECT = regex.compile(rf"(?r)(?:^|[.!?]\s+|\n\s*){_TITLE}")
_SPEAKER = regex.compile(rf"(?ri)\b(?:my name is|I am|I['\u2019]m|I,)\s+{_TITLE}")
_VISIT = regex.compile(r"\b(?:was|is|am|be)(?: now)? (?:at|in)\b")  # which is no one's address
_NEW_PARAGRAPH = regex.compile(r"\n[\s>]*\n")
_NEW_SENTENCE = regex.compile(r"[.!?;]\s+(?=\p{L})")


def belongings(masks: Sequence[Mask], at: int, text: str) -> Iterator[int]:
    """The masks that follow the person at `at`, with nothing between but words that tie them."""
    person = masks[at]
    before = text[max(person.start - _LONGEST_GAP, 0) : person.start]
    if _SHARED.match(before):
        return
    pronouns = _OF_A_SPEAKER if _SPEAKER.match(before) else frozenset()
    pronouns |= _OF_A_SUBJECT if _SUBJECT.match(before) else frozenset()
    for i in range(at + 1, len(masks)):
        gap = text[masks[i - 1].end : masks[i].start]
        if masks[i].label not in OWN or len(gap) > _LONGEST_GAP or _NEW_PARAGRAPH.search(gap):
            return
        words = set(_WORD.findall(gap.lower()))
        if not words <= _TIES | pronouns or (_NEW_SENTENCE.search(gap) and not _goes_on(words)):
            return
        if _VISIT.search(gap):
            return
        yield i


def _goes_on(words: set[str]) -> bool:
    """Whether a new sentence is about the same person: "She lives at", or just "Tel:"."""
    return not words.isdisjoint(_OF_A_SUBJECT | _OF_A_SPEAKER) or words <= {*_NAMING.split()}


def is_own_column(heading: str) -> bool:
    """Whether it is about the person of its row. "Phone" is, and "Landlord's phone" is not."""
    words = plain_heading(heading).split()
    return bool(words) and {*_NAMING.split()}.issuperset(words)
