"""`index`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from widener.cli.console import say, step_bars
from widener.cli.options import (
    CaseOptions,
    InputOptions,
    Inputs,
    Joins,
    Json,
    ModelOptions,
    RuleOptions,
    listed,
)
from widener.errors import UsageError
from widener.reports.indexes.output import IndexFormat, index_format
from widener.reports.indexes.page import summary


def index(
    inputs: Inputs,
    *,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The file to write: .html, .json, .csv or .graphml."),
    ] = None,
    to: Annotated[
        IndexFormat | None, Option(help="The format. [default: by -o's extension, or table]")
    ] = None,
    json: Json = False,
    labels: Annotated[
        list[str] | None,
        Option("--labels", help="Labels to list: PER,ORG. [default: all]"),
    ] = None,
    joins: Joins = None,
    model: ModelOptions,
    rules: RuleOptions,
    stored: CaseOptions,
    source: InputOptions,
) -> None:
    """List who and what is named, under which spellings, and where.

    Input that has entities is indexed by them, unless -m names a model.
    """
    from widener.indexing import indexed_documents, standing_joins
    from widener.reports.index import index_of

    if json and to not in (None, "json"):
        raise UsageError(f"--json and --to {to} ask for two formats. Give one of them.")
    output = None if output == Path("-") else output
    corpus, segmenter = source.corpus(inputs), source.segmenter
    format = index_format(output, "json" if json else to, [*corpus.files, stored.case, joins])
    if output and stored.case and output.absolute() == stored.case.absolute():
        raise UsageError("The index and the case each need a name of their own.")
    tagger, joined = model.options(segmenter), standing_joins(joins, stored.case)
    with step_bars() as progress:
        documents = indexed_documents(
            corpus, tagger, rules.rules(), stored.case, stored.runner, progress
        )
        found = index_of(documents, segmenter, listed(labels) or None, joined)
    found.write(output or "-", format)
    if output:
        say(f"{output}: {summary(found)}.")
