"""`redact` and `restore`."""

import os
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from widener.cli.console import say, step_bars
from widener.cli.options import (
    CaseOptions,
    InputOptions,
    Joins,
    ModelOptions,
    RuleOptions,
    listed,
)
from widener.errors import UsageError, plural, quote
from widener.files.atomic import check_output
from widener.files.options import Pictures
from widener.redaction import THRESHOLD

if TYPE_CHECKING:
    from widener.reports.summary import Redaction

_COLUMNS = {
    "user": "as you gave them",
    "heading": "known by their headings",
    "cells": "known by their cells",
    None: "read cell by cell",
}
_MOST_COLUMNS = 40  # on a line

CaseInputs = Annotated[
    list[str] | None,
    Argument(metavar="INPUT...", help="Files, folders, or -. A reviewed case knows its own."),
]


@dataclass
class MaskRules(RuleOptions):
    patterns: Annotated[
        bool, Option(help="Mask e-mail and postal addresses, phones, accounts, dates and the like.")
    ] = True


@dataclass
class MaskOptions:
    policy: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE",
            help="What to mask: anonymous, direct, all, or a file. [default: anonymous]",
        ),
    ] = None
    labels: Annotated[
        list[str] | None, Option("--labels", help="Mask only these labels: PER,ORG.")
    ] = None
    column: Annotated[
        list[str] | None,
        Option(metavar="HEADING=LABEL|keep", help="What a table's column holds, or to leave it."),
    ] = None
    keep: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A person or phrase to leave, or a file of them."),
    ] = None
    threshold: Annotated[
        float, Option(min=0, max=1, help="Mask words that are likelier than this to be in a name.")
    ] = THRESHOLD
    pictures: Annotated[
        Pictures | None,
        Option(help="Remove pictures, mask them by OCR, or keep them. [default: remove]"),
    ] = None

    @property
    def amendments(self) -> dict[str, Any]:
        """What is asked for beside the policy, by its keywords."""
        return {
            "labels": listed(self.labels) or None,
            "keep": [Path(one) if os.path.isfile(one) else one for one in self.keep or ()],  # noqa: PTH113
            "columns": dict(map(_column, self.column or ())),
        }


def redact(
    inputs: CaseInputs = None,
    *,
    output: Annotated[
        str, Option("--output", "-o", help="A folder for the masked files, or one file.")
    ] = "-",
    masking: MaskOptions,
    numbered: Annotated[
        bool, Option("--numbered", help="Give each name a number: [PER-1].")
    ] = False,
    realistic: Annotated[
        bool, Option("--realistic", help="Put invented names, places and dates in their place.")
    ] = False,
    key: Annotated[
        Path | None, Option(help="A file that shares the numbers among files and later runs.")
    ] = None,
    joins: Joins = None,
    log: Annotated[
        Path | None, Option(help="A .csv or .jsonl file that lists every mask, without its text.")
    ] = None,
    rules: MaskRules,
    stored: CaseOptions,
    model: ModelOptions,
    source: InputOptions,
) -> None:
    """Replace names, addresses and the like with stand-ins such as [PER].

    With -o FOLDER the same files come back, masked. Without -o, one text file gives text, and
    anything else JSON Lines. Input that has entities is masked by them, unless -m names a model.
    """
    from widener.pipeline import redact_files

    found, reading = rules.rules(), asdict(source.read_options)
    reading["pictures"] = masking.pictures
    for file in filter(os.path.isfile, (output, log or "")):
        check_output(Path(file), [Path(one.partition("=")[2]) for one in rules.terms or ()])
    with step_bars() as progress:
        result = redact_files(
            *inputs or (),
            output=output,
            policy=masking.policy,
            **masking.amendments,
            numbered=numbered,
            realistic=realistic,
            key=key,
            joins=joins,
            case=stored.case,
            log=log,
            patterns=found.patterns,
            terms=found.terms,
            expressions=found.expressions,
            threshold=masking.threshold,
            tagger=model.options(source.segmenter),
            retag=bool(model.model),
            runner=stored.runner,
            progress=progress,
            **reading,
        )
    _report(result)
    if not result.complete:
        raise Exit(1)


def _column(given: str) -> tuple[str, str]:
    heading, _, label = given.rpartition("=")
    if not (heading and label.strip()):
        raise UsageError(f"--column is {quote(given)}; give 'Tenancy no=ID' or 'Ward=keep'.")
    return heading, label.strip()


def _say_columns(result: "Redaction") -> None:
    for by, words in _COLUMNS.items():
        own = [
            quote(one.heading) + (f" {one.label}" if one.label else "")
            for one in result.columns
            if one.by == by and (one.label or one.heading)
        ]
        if own:
            more = f", and {len(own) - _MOST_COLUMNS:,} more" * (len(own) > _MOST_COLUMNS)
            say(f"Columns {words}: {', '.join(own[:_MOST_COLUMNS])}{more}.")


def _report(result: "Redaction") -> None:
    if result.annotated:
        say("Masking the entities that the input has. To find them anew, name a model with -m.")
    for line, n in Counter(result.unread).items():
        say(f"not read: {line}" + f" ({n:,} times)" * (n > 1))
    _say_columns(result)
    for doubt in result.doubts:
        times = f", {doubt.count} times" * (doubt.count > 1)
        fate = "masked" if doubt.masked else "LEFT"
        say(
            f"{fate}, in doubt: {doubt.text} ({doubt.label}{times}; {doubt.reason}) "
            f"at {doubt.place}: …{doubt.context}…"
        )
    if result.removed:
        say(f"Removed {plural(len(result.removed), 'file')} that an earlier run had written.")
    if result.kept:
        say("Kept: " + ", ".join(f"{name} ({n:,})" for name, n in result.kept.most_common()) + ".")
    counts = ", ".join(f"{label} {n:,}" for label, n in result.counts.most_common())
    files = f" in {plural(len(result.written), 'file')}" if result.written else ""
    say(
        f"Masked {plural(result.counts.total(), 'span')}{files}{f': {counts}' * bool(counts)}. "
        f"In doubt: {len(result.doubts):,}."
        + f" Files left out: {len(result.failed):,}."
        * bool(result.failed)
    )


def restore(
    input: Annotated[str, Argument(help="A text with stand-ins, or - for standard input.")],
    *,
    key: Annotated[Path, Option(help="The key that redact wrote.")],
    output: Annotated[str, Option("--output", "-o", help="The file to write.")] = "-",
    encoding: Annotated[
        str | None, Option(help="The input's encoding. [default: detected]")
    ] = None,
) -> None:
    """Put the names back into a text that holds stand-ins such as [PER-1]."""
    from widener.case.copies.restoring import restore_file

    restore_file(input, output, key, encoding)
