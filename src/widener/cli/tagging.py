"""`tag`."""

import sys

from widener.cli.console import with_bar
from widener.cli.options import InputOptions, Inputs, ModelOptions, OutputOptions, RuleOptions
from widener.cli.sharding import ShardOptions, tag_into_shards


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
        tag_into_shards(corpus, shards, out, model.options(source.segmenter, rules.rules()))
        return
    if not out.output and not out.to and sys.stdout.isatty():
        out.to = "terminal"
    out.check(corpus)
    tagger = model.tagger(source.segmenter, rules.rules())
    out.write(with_bar(tagger.tag_many, corpus, corpus, prints=not out.output), source.segmenter)
