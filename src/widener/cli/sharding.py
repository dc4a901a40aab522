"""The options of `tag` for a corpus too large for one run."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from widener.cli.console import progress_bar, say
from widener.cli.options import OutputOptions
from widener.errors import UsageError, plural
from widener.formats.corpus import Corpus

if TYPE_CHECKING:
    from widener.tagger import TagOptions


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
    corpus: Corpus, options: ShardOptions, out: OutputOptions, tagging: "TagOptions"
) -> None:
    from widener.shards import Runner, ShardJob, tag_here

    if not options.shards or out.output:
        raise UsageError(
            "--shard-size, --on-error and --ray go with --shards FOLDER, which takes "
            "the place of -o."
        )
    runner: Runner = tag_here
    if options.ray or options.ray_address:
        from widener.integrations.ray_shards import tag_on_ray

        runner = partial(tag_on_ray, address=options.ray_address)
    job = ShardJob(
        corpus,
        options.shards,
        tagging,
        out.to or "jsonl",
        out.scheme,
        out.chosen_fields,
        options.shard_size,
        options.on_error == "skip",
    )
    size = corpus.size
    with progress_bar("Reading") as update:
        job.run(runner, lambda done: update(done, size, ""))
    say(
        f"{plural(job.n_documents, 'document')} in {plural(job.n_shards, 'shard')}, "
        f"of which {job.n_kept:,} {'was' if job.n_kept == 1 else 'were'} done before."
    )
