"""`index`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from widener.cli.console import say, step_bars
from widener.cli.options import (
    CaseOptions,
    InputOptions,
    Inputs,
    Json,
    ModelOptions,
    RuleOptions,
    listed,
)
from widener.errors import UsageError
from widener.reports.index_output import IndexFormat, index_format
from widener.reports.index_page import summary


def index(
    inputs: Inputs,
    *,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The file to write: .html, .json or .csv.")
    ] = None,
    to: Annotated[
        IndexFormat | None, Option(help="The format. [default: by -o's extension, or table]")
    ] = None,
    json: Json = False,
    labels: Annotated[
        list[str] | None,
        Option("--labels", help="Labels to list: PER,ORG. [default: all]"),
    ] = None,
    model: ModelOptions,
    rules: RuleOptions,
    stored: CaseOptions,
    source: InputOptions,
) -> None:
    """List who and what is named, under which spellings, and where.

    Input that has entities is indexed by them, unless -m names a model.
    """
    from widener.pipeline import indexed_documents
    from widener.reports import index as indexing

    if json and to not in (None, "json"):
        raise UsageError(f"--json and --to {to} ask for two formats. Give one of them.")
    output = None if output == Path("-") else output
    corpus, segmenter = source.corpus(inputs), source.segmenter
    format = index_format(output, "json" if json else to, [*corpus.files, stored.case])
    if output and stored.case and output.absolute() == stored.case.absolute():
        raise UsageError("The index and the case each need a name of their own.")
    with step_bars() as progress:
        found = indexing.index(
            indexed_documents(
                corpus,
                model.options(segmenter),
                rules.rules(),
                stored.case,
                stored.runner,
                progress,
            ),
            labels=listed(labels) or None,
            language=segmenter.language,
            lines=segmenter.lines,
        )
    found.write(output or "-", format)
    if output:
        say(f"{output}: {summary(found)}.")
