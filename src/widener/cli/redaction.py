"""`redact` and `restore`."""

import os
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from widener.cli.console import say, step_bars
from widener.cli.options import CaseOptions, InputOptions, Inputs, ModelOptions, RuleOptions, listed
from widener.errors import plural
from widener.files.atomic import check_output
from widener.redaction import THRESHOLD

if TYPE_CHECKING:
    from widener.reports.summary import Redaction


@dataclass
class MaskRules(RuleOptions):
    patterns: Annotated[
        bool, Option(help="Mask e-mail and postal addresses, phones, accounts, dates and the like.")
    ] = True


def redact(
    inputs: Inputs,
    *,
    output: Annotated[
        str, Option("--output", "-o", help="A folder for the masked files, or one file.")
    ] = "-",
    labels: Annotated[
        list[str] | None,
        Option("--labels", help="Labels to mask: PER,ORG. [default: all]"),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name to leave, in all its spellings, or a file of names."),
    ] = None,
    numbered: Annotated[
        bool, Option("--numbered", help="Give each name a number: [PER-1].")
    ] = False,
    key: Annotated[
        Path | None, Option(help="A file that shares the numbers among files and later runs.")
    ] = None,
    log: Annotated[
        Path | None, Option(help="A .csv or .jsonl file that lists every mask, without its text.")
    ] = None,
    threshold: Annotated[
        float, Option(min=0, max=1, help="Mask words that are likelier than this to be in a name.")
    ] = THRESHOLD,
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

    found = rules.rules()
    for file in filter(os.path.isfile, (output, log or "")):
        check_output(Path(file), [Path(one.partition("=")[2]) for one in rules.terms or ()])
    with step_bars() as progress:
        result = redact_files(
            *inputs,
            output=output,
            labels=listed(labels) or None,
            keep=[Path(one) if os.path.isfile(one) else one for one in keep or ()],  # noqa: PTH113
            numbered=numbered,
            key=key,
            case=stored.case,
            log=log,
            patterns=found.patterns,
            terms=found.terms,
            expressions=found.expressions,
            threshold=threshold,
            tagger=model.options(source.segmenter),
            retag=bool(model.model),
            runner=stored.runner,
            progress=progress,
            **asdict(source.read_options),
        )
    _report(result)
    if not result.complete:
        raise Exit(1)


def _report(result: "Redaction") -> None:
    if result.annotated:
        say("Masking the entities that the input has. To find them anew, name a model with -m.")
    for line, n in Counter(result.unread).items():
        say(f"not read: {line}" + f" ({n:,} times)" * (n > 1))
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
    from widener.case.restoring import restore_file

    restore_file(input, output, key, encoding)
