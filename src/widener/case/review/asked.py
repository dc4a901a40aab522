"""What a case's command asked for, so that the review and the run after it need not repeat it."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from widener.case.review.history import Choices, Style, choices
from widener.case.store import Case, options_in
from widener.errors import require, warn
from widener.files.atomic import real
from widener.files.json_values import to_json
from widener.files.options import Pictures, ReadOptions
from widener.options import values
from widener.redaction import THRESHOLD
from widener.redaction.finding.columns import identity
from widener.redaction.policy import Policy
from widener.rules import Rules
from widener.segment import Segmenter
from widener.tagger import Tagger, TagOptions, rule_options

_Options = TypeVar("_Options", ReadOptions, TagOptions)
_OF_THE_MACHINE = {"threads": None, "device": "cpu"}


@dataclass(frozen=True)
class Asked:
    """A field that has its default was not asked for."""

    inputs: Sequence[str] = ()
    policy: Policy | None = None  # in place of the one before
    amendment: Policy = field(default_factory=Policy)  # its labels, keep and columns are added
    style: Style | None = None
    rules: Rules = field(default_factory=lambda: Rules(True))
    threshold: float = THRESHOLD
    tagger: TagOptions = field(default_factory=TagOptions)
    reading: ReadOptions = field(default_factory=ReadOptions)
    retag: bool = False
    pictures: Pictures | None = None  # that of `reading`, if it was asked for

    @property
    def whole_policy(self) -> Policy:
        policy, more = self.policy or Policy(), self.amendment
        return replace(
            policy,
            labels=policy.labels if more.labels is None else more.labels,
            keep=list(dict.fromkeys([*policy.keep, *more.keep])),
            columns={**policy.columns, **more.columns},
        )

    def check_extras(self) -> None:
        if self.style == "realistic":
            require("faker", "realistic", "Inventing names")
        if self.reading.pictures == "read":
            require("rapidocr", "ocr", "--pictures read")

    def over(self, earlier: "Asked") -> "Asked":
        """These, and the earlier ones wherever these say nothing."""
        is_loaded = isinstance(self.tagger, Tagger)
        return Asked(
            self.inputs or earlier.inputs,
            replace(self, policy=self.policy or earlier.whole_policy).whole_policy,
            Policy(),
            self.style or earlier.style,
            earlier.rules if self.rules == Rules(True) else self.rules,
            earlier.threshold if self.threshold == THRESHOLD else self.threshold,
            self.tagger if is_loaded else _over(self.tagger, earlier.tagger),
            replace(
                _over(self.reading, earlier.reading),
                pictures=self.pictures or earlier.reading.pictures,
            ),
            self.retag or earlier.retag,
        )

    def continuing(self, case: Case) -> "Asked":
        """For a run on a case that was reviewed: what the page shows, but for what these ask."""
        earlier, chosen = Asked.stored(case), choices(case)
        shown, given = earlier.with_choices(chosen), set(map(identity, self.amendment.columns))
        chosen.columns = {one: v for one, v in chosen.columns.items() if identity(one) not in given}
        chosen.base, chosen.style = None if self.policy else chosen.base, self.style or chosen.style
        asked = self.over(earlier).with_choices(chosen)
        if asked._masking != shown._masking:
            warn("these options are not the review's, so the copies may differ from its page.")
        return asked

    @property
    def _masking(self) -> object:
        policy = replace(self.whole_policy, reasons={})
        model, pictures = self.tagger.portable().model, self.reading.pictures
        language = Segmenter(self.tagger.language).language
        return policy, self.style, self.rules, self.threshold, model, language, pictures

    def with_choices(self, chosen: Choices) -> Self:
        policy, style = chosen.over(self.whole_policy), chosen.style or self.style
        return replace(self, policy=policy, amendment=Policy(), style=style)

    def store(self, case: Case) -> None:
        """Paths are stored from the case's folder, so that the two can be moved together."""
        if not case.path:
            return
        tagger = values(self.tagger.portable(), TagOptions) | _OF_THE_MACHINE
        stored = {
            "inputs": [(one, _from(case.path.parent, one)) for one in self.inputs if one != "-"],
            "policy": asdict(self.whole_policy),
            "style": self.style,
            "rules": rule_options(self.rules),
            "threshold": self.threshold,
            "tagger": tagger | {"model": tagger["model"] and str(tagger["model"])},
            "reading": to_json(asdict(self.reading)),
            "retag": self.retag,
        }
        case.set("asked", stored)

    @classmethod
    def stored(cls, case: Case) -> Self:
        own: dict[str, Any] | None = case.get("asked")
        if not (own and case.path):
            return cls()
        return cls(
            [_as_given(case.path.parent / path, given) for given, path in own["inputs"]],
            Policy(**own["policy"]),
            Policy(),
            own["style"],
            Rules(**own["rules"]),
            own["threshold"],
            TagOptions(**own["tagger"]),
            options_in(own["reading"]),
            own["retag"],
        )


def _over(given: _Options, earlier: _Options) -> _Options:
    default, own = type(given)(), {one.name: getattr(given, one.name) for one in fields(given)}
    return replace(earlier, **{k: v for k, v in own.items() if v != getattr(default, k)})


def _as_given(path: Path, given: str) -> str:
    """If that still leads there, since a file that has another name is read again."""
    return given if real(Path(given)) == real(path) else _from(Path(), path)


def _from(folder: Path, path: str | Path) -> str:
    try:
        return os.path.relpath(path, folder)
    except ValueError:  # on another of Windows's drives
        return str(Path(path).absolute())
