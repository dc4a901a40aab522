"""What a run did, and what a person should look at."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from widener.document import Document
from widener.redaction.plan import Plan

_CONTEXT = 30  # characters on each side


@dataclass
class Doubt:
    """A spelling that may have been wrongly masked, or wrongly left. Its first place is given."""

    text: str
    label: str
    masked: bool
    reason: str
    place: str
    context: str
    count: int = 0


@dataclass
class Redaction:
    written: list[Path] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # of masked spans, by label
    kept: Counter[str] = field(default_factory=Counter)  # by spelling
    unread: list[str] = field(default_factory=list)  # pictures, scans, objects and other files
    failed: list[str] = field(default_factory=list)  # why a file has no masked copy
    annotated: bool = False  # whether some input was masked by the entities that it came with
    _doubts: dict[tuple[str, bool], Doubt] = field(default_factory=dict, repr=False)

    @property
    def doubts(self) -> list[Doubt]:
        """Those left in the text come last."""
        return sorted(self._doubts.values(), key=lambda doubt: not doubt.masked)

    def add(self, document: Document, plan: Plan) -> None:
        masks, spared = plan.masks(document), plan.spared(document)
        self.counts.update(mask.label for mask in masks)
        self.kept.update(_one_line(mask.text) for mask in spared if not mask.doubt)
        for mask in (*masks, *spared):
            if mask.doubt:
                said, masked = _one_line(mask.text), bool(mask.stand_in)
                if (said, masked) not in self._doubts:
                    around = document.text[max(mask.start - _CONTEXT, 0) : mask.end + _CONTEXT]
                    place = document.place if document.line else str(document.id or document.place)
                    self._doubts[said, masked] = Doubt(
                        said, mask.label, masked, mask.doubt, place, _one_line(around)
                    )
                self._doubts[said, masked].count += 1


def _one_line(text: str) -> str:
    return " ".join(text.split())
