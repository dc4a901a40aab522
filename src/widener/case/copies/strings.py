"""Strings that are no passage, such as a link's target or a file's name, lose the known names."""

import os
import re
from collections import Counter
from functools import lru_cache

from widener.case.resolve import known_names, outside, stand_ins_of
from widener.case.review.history import choices
from widener.case.store import Case
from widener.documents.edits import Edit, apply
from widener.formats.kinds import name_as_words
from widener.names.phrases import Phrases, squeeze
from widener.redaction.choosing import chosen
from widener.redaction.masks import Mask, clear_of, disjoint
from widener.redaction.policy import Policy
from widener.redaction.stand_ins.key import stand_in
from widener.rules import Rules

_LONGEST_STEM = 230  # bytes; a stand-in can be longer than its name, and a name has 255 in all

Tally = Counter[tuple[str, str, str, str]]  # of masks: their place, label, stand-in and finder


class Strings:
    def __init__(self, case: Case, policy: Policy, rules: Rules) -> None:
        """For a case that has been decided."""
        self._case, self._policy, self._rules = case, policy, rules
        self._known, self.stand_ins = known_names(case), stand_ins_of(case)
        self._kept, self._unticked = set(map(squeeze, policy.keep)), choices(case).unticked
        self._stand_in = lru_cache(1 << 16)(self._stand_in_of)
        # What a person added counts however short it is, unlike a known name.
        added = "FROM marks WHERE found_by = 'review' AND status = 'masked'"
        self._added = {row[0]: row for row in case.run(f"SELECT phrase, text, label {added}")}
        self._phrases = Phrases.of(text for _, text, _ in self._added.values())

    def edits(
        self, text: str, tally: Tally | None = None, place: str = "hidden text"
    ) -> list[Edit]:
        return _tallied(self._masks(text), tally, place)

    def masked(self, text: str, tally: Tally | None = None) -> str:
        return apply(text, self.edits(text, tally))

    def file_name(self, stem: str, tally: Tally | None = None) -> str:
        """Its stand-ins have no brackets, which shells take for patterns."""
        try:
            stem.encode()
        except UnicodeError:
            stem = os.fsencode(stem).decode("latin-1")
        found = _tallied(self.in_name(stem), tally, "file name")
        edits = []
        for start, end, new in found:
            runs_on = new.strip("[]")[-1:].isdigit() and stem[end : end + 1].isdigit()  # PER-1, 2
            edits.append((start, end, re.sub(r"[^\w-]", "_", new.strip("[]")) + "_" * runs_on))
        return apply(stem, edits).encode()[:_LONGEST_STEM].decode(errors="ignore")

    def in_name(self, name: str) -> list[Mask]:
        """The masks of a file's or folder's name. Equal names share their marks."""
        marks: list[Mask] = []
        for start, end, label, found_by, status, decided in self._case.run(
            "SELECT start, end, label, found_by, status, max(decided) FROM passages "
            "JOIN marks ON passage = id WHERE role = 'name' AND passages.text = ? "
            "AND status != 'open' GROUP BY 1, 2, 3, 5 "
            "ORDER BY max(decided) DESC, status != 'masked', 1",
            name_as_words(name),
        ):
            mark = Mask(
                start, end, label, name[start:end], None, found_by, status=status, decided=decided
            )
            marks += clear_of(marks, [mark])
        left = [one for one in marks if one.status != "masked"]
        masks = [*clear_of(left, self._masks(name)), *(m for m in marks if m.status == "masked")]
        return self._with_stand_ins(sorted(masks, key=lambda one: not one.decided), name)

    def _masks(self, text: str) -> list[Mask]:
        found = [Mask.over(entity) for entity in self._rules.find(text)]
        mentions = [m for m, masked in self._known.mentions(text, code=" " not in text) if masked]
        added = (
            Mask(start, end, self._added[phrase][2], text[start:end], None, "review")
            for start, end, phrase, whole in self._phrases.find(text)
            if whole
        )
        masks = disjoint([*chosen(found, self._policy), *mentions, *added], text)
        return self._with_stand_ins(outside(self.stand_ins, masks, text), text)

    def _with_stand_ins(self, masks: list[Mask], text: str) -> list[Mask]:
        own = ((one, self._stand_in(one.label, squeeze(one.text))) for one in masks)
        return disjoint((one._replace(stand_in=new) for one, new in own if new), text)

    def _stand_in_of(self, label: str, phrase: str) -> str | None:
        """With no context to say whom it names, a phrase follows what became of it elsewhere."""
        fates = self._case.run(
            "SELECT status = 'masked', own.label, number, stand_in FROM (SELECT DISTINCT status, "
            "label, name, text FROM marks WHERE phrase = ? AND status != 'open') own "
            "LEFT JOIN invented USING (name, label, text) LEFT JOIN numbers "
            "ON (numbers.name, numbers.label, scope) = (own.name, own.label, 0) ORDER BY own.text",
            phrase,
        ).fetchall()
        is_left = fates or phrase in self._kept or label in self._unticked
        if is_left and not any(masked for masked, *_ in fates):
            return None
        given = [(n, new) for masked, own, n, new in fates if masked and own == label]
        if len({squeeze(new or "") for _, new in given}) == 1 and given[0][1]:  # as in a family
            return str(given[0][1])
        numbers = {number for number, _ in given}
        return stand_in(label, numbers.pop() if len(numbers) == 1 else None)


def _tallied(masks: list[Mask], tally: Tally | None, place: str) -> list[Edit]:
    if tally is not None:
        tally.update((place, one.label, one.stand_in, one.found_by or "") for one in masks)
    return [(one.start, one.end, one.stand_in) for one in masks]
