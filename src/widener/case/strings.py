"""Strings that are no passage, such as a link's target or a file's name, lose the known names."""

import os
import re
from collections import Counter
from functools import lru_cache

from widener.case.resolve import known_names, outside, stand_ins_of
from widener.case.store import Case
from widener.documents.edits import Edit, apply
from widener.names.phrases import squeeze
from widener.redaction.choosing import chosen
from widener.redaction.key import stand_in
from widener.redaction.masks import Mask, disjoint
from widener.redaction.policy import Policy
from widener.rules import Rules

_LONGEST_STEM = 230  # bytes; a stand-in can be longer than its name, and a name has 255 in all

Tally = Counter[tuple[str, str, str, str]]  # of masks: their place, label, stand-in and finder


class Strings:
    def __init__(self, case: Case, policy: Policy, rules: Rules) -> None:
        """For a case that has been decided."""
        self._case, self._policy, self._rules = case, policy, rules
        self._known, self.stand_ins = known_names(case), stand_ins_of(case)
        self._kept = set(map(squeeze, policy.keep))
        self._stand_in = lru_cache(1 << 16)(self._stand_in_of)

    def edits(
        self, text: str, tally: Tally | None = None, place: str = "hidden text"
    ) -> list[Edit]:
        found = [Mask.over(entity) for entity in self._rules.find(text)]
        mentions = [m for m, masked in self._known.mentions(text, code=" " not in text) if masked]
        masks = disjoint([*chosen(found, self._policy), *mentions], text)
        edits = []
        for mask in outside(self.stand_ins, masks, text):
            if new := self._stand_in(mask.label, squeeze(mask.text)):
                edits.append((mask.start, mask.end, new))
                if tally is not None:
                    tally[place, mask.label, new, mask.found_by or ""] += 1
        return edits

    def masked(self, text: str, tally: Tally | None = None) -> str:
        return apply(text, self.edits(text, tally))

    def file_name(self, stem: str, tally: Tally | None = None) -> str:
        """Its stand-ins have no brackets, which shells take for patterns."""
        try:
            stem.encode()
        except UnicodeError:
            stem = os.fsencode(stem).decode("latin-1")
        found = self.edits(stem, tally, "file name")
        edits = [(start, end, re.sub(r"[^\w-]", "_", new[1:-1])) for start, end, new in found]
        return apply(stem, edits).encode()[:_LONGEST_STEM].decode(errors="ignore")

    def _stand_in_of(self, label: str, phrase: str) -> str | None:
        """With no context to say whom it names, a phrase follows what became of it elsewhere."""
        fates = self._case.run(
            "SELECT status = 'masked', own.label, number FROM (SELECT DISTINCT status, label, name "
            "FROM marks WHERE phrase = ? AND status != 'open') own LEFT JOIN numbers "
            "ON (numbers.name, numbers.label, scope) = (own.name, own.label, 0)",
            phrase,
        ).fetchall()
        if not any(masked for masked, _, _ in fates) and (fates or phrase in self._kept):
            return None
        numbers = {number for masked, own, number in fates if masked and own == label}
        return stand_in(label, numbers.pop() if len(numbers) == 1 else None)
