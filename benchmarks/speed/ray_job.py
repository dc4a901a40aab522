"""A job on a local Ray against the same job in one process: [MODEL]."""

import sys
import time

import widener
from benchmarks.common import english, heading, n_words, row, seconds
from widener.integrations.ray_session import connected
from widener.integrations.ray_shards import tag_on_ray
from widener.tagger import TagOptions

if __name__ == "__main__":
    heading("ray")
    split = english("testa") + english("testb") + english("train")[:250]
    documents = [widener.Document(document.text) for document in split]
    options = TagOptions(*sys.argv[1:])
    tagger, plain = widener.Tagger.of(options), []
    plain_rate = n_words(split) / seconds(lambda: plain.extend(tagger.tag_many(documents)))

    began, first = time.perf_counter(), []

    def note_first(n_characters: float) -> None:
        first.append((time.perf_counter(), n_characters))

    with connected(None) as ray:
        n_workers = int(ray.cluster_resources()["CPU"])
        ((_, spread),) = tag_on_ray(iter([(0, documents)]), options, note_first)
    # Start-up ends once every worker has given a result; that work is left out with its time.
    warm, later = first[n_workers - 1][0], sum(n for _, n in first[n_workers:])
    ray_rate = n_words(split) * later / sum(n for _, n in first) / (first[-1][0] - warm)
    row("the same entities", spread == plain)
    row("start-up, to each worker's first result", f"{warm - began:.0f} s")
    row("words/s", f"{ray_rate:,.0f} against {plain_rate:,.0f}: {ray_rate / plain_rate:.0%}")
