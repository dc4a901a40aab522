"""`tag` and `redact`."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Option

from widener.cli.console import say, with_bar
from widener.cli.options import (
    InputOptions,
    Inputs,
    ModelOptions,
    OutputOptions,
    RuleOptions,
    listed,
)
from widener.cli.sharding import ShardOptions, tag_into_shards
from widener.document import Document
from widener.errors import UsageError, warn
from widener.files.atomic import check_output, text_output
from widener.formats.corpus import Corpus
from widener.formats.records.jsonl import write_jsonl
from widener.redaction import masking
from widener.reports.highlight import printable


def tag(
    inputs: Inputs,
    out: OutputOptions,
    model: ModelOptions,
    rules: RuleOptions,
    source: InputOptions,
    shards: ShardOptions,
) -> None:
    """Find the entities in texts.

    Prints highlighted text on a terminal, and JSON Lines in a pipe.
    """
    corpus = source.corpus(inputs)
    if shards != ShardOptions():
        tag_into_shards(corpus, shards, out, model, source.segmenter)
        return
    if not out.output and not out.to and sys.stdout.isatty():
        out.to = "terminal"
    out.check(corpus)
    tagger = model.tagger(source.segmenter, rules.rules())
    out.write(with_bar(tagger.tag_many, corpus, corpus, prints=not out.output), source.segmenter)


def redact(
    inputs: Inputs,
    *,
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None,
    labels: Annotated[
        list[str] | None,
        Option("--labels", "--label", help="Labels to mask: PER,ORG. [default: all]"),
    ] = None,
    numbered: Annotated[
        bool, Option("--numbered", help="Give each name a number: [PER-1].")
    ] = False,
    model: ModelOptions,
    source: InputOptions,
) -> None:
    """Replace entities with stand-ins such as [PER].

    One text file gives text, and anything else JSON Lines. Input that has entities is masked by
    them, unless -m names a model.
    """
    if source.lines == "document":  # which would lose blank lines and line ends
        source.lines = "sentence"
    corpus, chosen = source.corpus(inputs), listed(labels) or None
    check_output(output, corpus.files)
    masked = (
        replace(
            one,
            text=masking.redact(one, chosen, numbered=numbered),
            entities=None,
            sentences=None,
        )
        for one in _with_entities(corpus, model, source, chosen, prints=not output)
    )
    first = list(islice(masked, 1))
    only = corpus.source if len(corpus.files) == 1 else None
    if (
        only
        and only.facts["format"] in ("text", "brat")
        and not (output and ".jsonl" in output.suffixes)
    ):
        text = "".join(document.text for document in chain(first, masked))
        with text_output(output, only.encoding) as file:
            file.write(printable(text) if file.isatty() else "\ufeff" * only.has_bom + text)
    else:
        with text_output(output) as file:
            write_jsonl(chain(first, masked), file)


def _with_entities(
    corpus: Corpus,
    model: ModelOptions,
    source: InputOptions,
    chosen: list[str] | None,
    prints: bool,
) -> Iterator[Document]:
    documents = iter(corpus)
    first = list(islice(documents, 1))
    if first and first[0].meta:
        warn(f"only the text is masked, and not the fields {', '.join(first[0].meta)}.")
    if first and first[0].entities is not None and not model.model:
        say("Masking the entities that the input has. To find them anew, name a model with -m.")
        seen: set[str] = set()
        for document in chain(first, documents):
            seen.update(entity.label for entity in document.entities or ())
            yield document
        if unseen := set(chosen or ()) - seen:
            warn(
                f"nothing has the label {', '.join(sorted(unseen))}; "
                f"the input has {', '.join(sorted(seen))}."
            )
        return
    tagger = model.tagger(source.segmenter)
    if unknown := set(chosen or ()) - set(tagger.labels):
        raise UsageError(
            f"The model has no label {', '.join(sorted(unknown))}. "
            f"Choose from {', '.join(tagger.labels)}."
        )
    yield from with_bar(tagger.tag_many, chain(first, documents), corpus, prints=prints)
