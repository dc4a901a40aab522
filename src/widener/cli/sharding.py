"""The options of `tag` for a corpus too large for one run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from widener.cli.console import progress_bar, say
from widener.cli.options import ModelOptions, OutputOptions
from widener.errors import UsageError, plural
from widener.formats.corpus import Corpus
from widener.options import keep_documents_apart
from widener.segment import Segmenter


@dataclass
class ShardOptions:
    shards: Annotated[
        Path | None, Option(help="Write numbered shards here; run again to go on.")
    ] = None
    shard_size: Annotated[int, Option(min=1, help="The most documents in a shard.")] = 1000
    on_error: Annotated[
        Literal["stop", "skip"], Option(help="skip lists bad records in rejects.jsonl.")
    ] = "stop"
    ray: Annotated[bool, Option("--ray", help="Tag the shards on Ray.")] = False
    ray_address: Annotated[
        str | None, Option(help="The cluster to use. [default: a local one]")
    ] = None


def tag_into_shards(
    corpus: Corpus,
    options: ShardOptions,
    out: OutputOptions,
    model: ModelOptions,
    segmenter: Segmenter,
) -> None:
    from widener.shards import Shard, ShardJob

    if not options.shards or out.output:
        raise UsageError(
            "--shard-size, --on-error and --ray go with --shards FOLDER, which takes "
            "the place of -o."
        )
    keep_documents_apart(model.wrap, "--shards")
    arguments = model.arguments(segmenter)
    if (folder := Path(arguments["model"]).expanduser()).is_dir():
        arguments["model"] = str(folder.absolute())  # an actor works in another directory
    skip = options.on_error == "skip"
    job = ShardJob(
        corpus, options.shards, arguments, out.to or "jsonl", out.scheme, options.shard_size, skip
    )
    size, n_waiting = corpus.size, 0.0

    def counted(shards: Iterator[Shard]) -> Iterator[Shard]:
        nonlocal n_waiting
        for shard in shards:
            n_waiting += sum(len(document.text) for document in shard[1])
            yield shard

    def advance(n_characters: float) -> None:
        nonlocal n_waiting
        n_waiting -= n_characters
        update(corpus.n_read - n_waiting, size, "")

    def runner(shards: Iterator[Shard]) -> Iterator[Shard]:
        if options.ray or options.ray_address:
            from widener.integrations.ray import ray_runner

            if not options.ray_address and model.device == "cpu":
                model.tagger(segmenter)  # a slip in the options shows at once, and in one line
            yield from ray_runner(counted(shards), arguments, options.ray_address, advance)
            return
        tagger = model.tagger(segmenter)
        for number, documents in counted(shards):
            yield number, list(tagger.tag_many(documents, progress=advance))

    with progress_bar("Reading") as update:
        job.run(
            runner, lambda documents, path: replace(out, output=path).write(documents, segmenter)
        )
    say(
        f"{plural(job.n_documents, 'document')} in {plural(job.n_shards, 'shard')}, "
        f"of which {job.n_kept:,} {'was' if job.n_kept == 1 else 'were'} done before."
    )
