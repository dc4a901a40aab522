"""The speakers of a transcript, who are people whatever their names look like."""

from collections import Counter
from collections.abc import Collection

import regex

from widener.document import Span
from widener.names.first_names import is_first_name
from widener.names.people import TITLES
from widener.names.things import parse_thing

_CLOCK = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:\.\d+)?[\])]?"
_TURN = regex.compile(
    rf"(?m)^[ \t]{{0,8}}(?:{_CLOCK}[ \t]+)?"
    r"(?P<who>\p{Lu}[\p{L}.'\u2019-]{1,30}+(?: \p{L}[\p{L}.'\u2019-]{0,30}+){0,3})"
    rf"(?: {_CLOCK}| \([^()\n]{{1,30}}\))?:\s{{1,4}}+(?P<said>.{{0,300}})"
)
_SPEECH = regex.compile(r"\?|\bI\b|(?i)\b(?:you|we|my|our|yes|yeah|okay|thanks)\b")
_INITIALS = regex.compile(r"(?:\p{Lu}\.?){2,4}")
_LETTERS_AFTER = regex.compile(r"(?<=\p{Ll} \p{Lu}\p{Ll}\S*) \p{Lu}{2,3}$")  # Odo Varnick MP
# What opens a line and names no one: a part that someone plays, or a field of a form.
_NO_ONE = """action agent ai all answer assistant attn audience bcc both bot caller cc chair client
counsel court customer date defendant dob edit eg email error ext facilitator faq fax female from
fw fwd fyi grad guest host id ie info int interviewee interviewer iv male man manager moderator name
nb no note ok operator participant patient phd phone postdoc pps ps qa question re ref reply resp
respondent sent speaker student subject system teacher tel the therapist tip to todo unknown update
url user voice warn warning web witness woman analyst designer director engineer interpreter
narrator officer presenter reporter researcher secretary"""
_IDLE = frozenset(_NO_ONE.split())
_LEAST_TURNS = 4


def speakers(text: str, named: Collection[str]) -> list[Span]:
    """Where a speaker's name opens a turn. `named` has the texts that a model took for names."""
    turns = list(_TURN.finditer(text)) if text.count(":") >= _LEAST_TURNS else []
    counts = Counter(turn["who"] for turn in turns)
    regular = [turn for turn in turns if counts[turn["who"]] > 1]
    n_spoken = sum(bool(_SPEECH.search(turn["said"])) for turn in regular)
    if len(regular) < _LEAST_TURNS or 3 * n_spoken < len(regular):
        return []
    lower_case = set(regex.findall(r"\b\p{Ll}++\b(?![@.]\w)", text))
    names = {who: _LETTERS_AFTER.sub("", who) for who in counts}
    people = {
        who
        for who, name in names.items()
        if _is_name(name, counts[who] > 1, who in named or name in named, lower_case)
    }
    starts = ((turn.start("who"), turn["who"]) for turn in turns)
    return [(start, start + len(names[who])) for start, who in starts if who in people]


def _is_name(name: str, is_regular: bool, is_found: bool, lower_case: Collection[str]) -> bool:
    words = [word.strip(".") for word in name.lower().split()]
    proper = [word for word in words if word not in TITLES and len(word) > 1]
    if not proper or words[0] in _IDLE or words[-1] in _IDLE or parse_thing(name).legal_form:
        return False
    if _INITIALS.fullmatch(name):
        return is_regular
    if is_first_name(proper[0]):
        return is_regular or is_found
    return is_regular and is_found and not all(word in lower_case for word in proper)
