"""What is to be masked, and why. It acts after the finding, so a change to it tags nothing."""

import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Self, get_args

from widener.errors import InputError, UsageError, check_choice, first_line, quote
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.files.versions import check_format
from widener.labels import LABELS, Tree, exposed

FORMAT = 1
Base = Literal["anonymous", "direct", "all"]
_LEFT: dict[Base, frozenset[str]] = {
    "anonymous": exposed("public"),
    "direct": exposed("public", "indirect"),
    "all": frozenset(),
}


@dataclass(frozen=True)
class Policy:
    """What `redact_files` masks, and what it leaves.

    Args:
        base: `anonymous` masks all that could identify someone, `direct` only what does so by
            itself, and `all` every label.
        mask: Labels to mask as well.
        labels: The only labels to mask, in place of `base` and `mask`.
        keep: People and phrases to leave in the text.
        reasons: The reason that the log gives for each label.
        columns: For a column's heading, the label of its cells, or `keep` to leave them.
        parents: For a label of your own, the label that it is a kind of.
    """

    base: Base = "anonymous"
    _: KW_ONLY
    mask: Collection[str] = ()
    labels: Collection[str] | None = None
    keep: Collection[str] = ()
    reasons: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    parents: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("--policy", self.base, get_args(Base))
        for name in ("mask", "labels", "keep"):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, (given,) if isinstance(given, str) else (*given,))
        if not all(label.strip() for label in self.columns.values()):
            raise UsageError("Give each column a label, such as ID, or `keep`. Check --column.")
        _ = self.tree  # which checks the parents

    @classmethod
    def load(cls, policy: str | os.PathLike[str]) -> Self:
        """A built-in policy, or one from a TOML file.

        Args:
            policy: The name of a built-in policy, or the path of a file.
        """
        import msgspec

        if base := next((name for name in _LEFT if name == policy), None):
            return cls(base)
        if not (path := Path(policy).expanduser()).is_file():
            raise UsageError(
                f"--policy is {quote(str(policy))}; give {', '.join(_LEFT)} or a file."
            )
        with Source(None, ReadOptions(), name=str(path), data=path.read_bytes()) as source:
            text = source.text()
        try:
            stored = tomllib.loads(text)
            check_format(stored.pop("format", FORMAT), FORMAT, path, InputError)
            lists = [(name, list[str], list[str]()) for name in ("mask", "keep")]
            tables = [
                (name, dict[str, str], dict[str, str]())
                for name in ("reasons", "columns", "parents")
            ]
            keys = [("base", Base, "anonymous"), *lists, *tables]
            msgspec.convert(stored, msgspec.defstruct("File", keys, forbid_unknown_fields=True))
            return cls(**stored)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError, UsageError) as error:
            problem = first_line(error).rstrip(".")
            raise InputError(f"{path}: {problem}. See docs/policies.md.") from None

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.parents)

    def chooses(self, label: str, *, listed: bool = False) -> bool:
        """What a person has `listed` or marked is masked, whatever `base` makes of its label."""
        if self.labels is not None:
            return self.tree.among(label, self.labels) is not None
        is_left = self.tree.among(label, LABELS) in _LEFT[self.base]
        return listed or not is_left or self.tree.among(label, self.mask) is not None

    def reason(self, label: str) -> str:
        return self.reasons.get(self.tree.among(label, self.reasons) or label, "")
