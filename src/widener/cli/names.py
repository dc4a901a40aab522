"""`index`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Option

from widener.cli.console import say, with_bar
from widener.cli.options import InputOptions, Inputs, Json, ModelOptions, RuleOptions, listed
from widener.document import Document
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
    source: InputOptions,
) -> None:
    """List who and what is named, under which spellings, and where.

    Input that has entities is indexed by them, unless -m names a model.
    """
    from widener.reports import index as indexing

    if json and to not in (None, "json"):
        raise UsageError(f"--json and --to {to} ask for two formats. Give one of them.")
    output = None if output == Path("-") else output
    corpus, segmenter, beside = source.corpus(inputs), source.segmenter, rules.rules()
    format = index_format(output, "json" if json else to, corpus.files)
    tagger = cache(lambda: model.tagger(segmenter, beside))  # annotated input needs none

    def tagged(
        documents: Iterable[Document], progress: Callable[[float], None]
    ) -> Iterator[Document]:
        def prepared(document: Document) -> Document:
            if model.model or document.entities is None:
                return replace(document, entities=None)
            progress(len(document.text))
            return beside.apply(document)

        return indexing.with_entities(
            map(prepared, documents), lambda run: tagger().tag_many(run, progress=progress)
        )

    found = indexing.index(
        with_bar(tagged, corpus, corpus),
        labels=listed(labels) or None,
        language=segmenter.language,
        lines=segmenter.lines,
    )
    found.write(output or "-", format)
    if output:
        say(f"{output}: {summary(found)}.")
    if found.documents and not found.names and not labels and not tagger.cache_info().currsize:
        say("The input is annotated, with no entities. To find some, name a model with -m.")
