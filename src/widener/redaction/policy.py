"""What is to be masked, and why. It acts after the finding, so a change to it tags nothing."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from widener.labels import TREE


@dataclass(frozen=True)
class Policy:
    labels: Collection[str] | None = None  # None is all
    keep: Collection[str] = ()  # names and phrases to leave in the text
    reasons: Mapping[str, str] = field(default_factory=dict)  # by label, for the log

    def chooses(self, label: str) -> bool:
        return self.labels is None or TREE.among(label, self.labels) is not None

    def reason(self, label: str) -> str:
        return self.reasons.get(TREE.among(label, self.reasons) or label, "")
