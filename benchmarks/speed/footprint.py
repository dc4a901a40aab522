"""A model's start-up, peak memory and gain from a second core.

python -m benchmarks.speed.footprint MODEL...
python -m benchmarks.speed.footprint --million MODEL...
    Only the peak, on a million words.
"""

import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import widener
from benchmarks.common import WIDENER, heading, process, row, seconds
from benchmarks.speed.models import sample
from benchmarks.taggers import tagger

_SECONDS = 8  # of work for one thread, where two are compared with it


def on_two_threads(model: str, texts: list[str]) -> float:
    taggers = [tagger(model, threads=n) for n in (1, 2)]
    n_texts = round(len(texts) * _SECONDS / seconds(partial(taggers[0], texts)))
    many = list(islice(cycle(texts), n_texts))
    rounds = [[seconds(partial(tag, many)) for tag in taggers] for _ in range(2)]
    one, two = map(min, zip(*rounds, strict=True))
    return one / two


def measure(model: str, texts: list[str], folder: Path) -> str:
    gain, one, many = on_two_threads(model, texts), folder / "one.txt", folder / "many.txt"
    one.write_text("Ilsa Brenmark joined Quorix.")
    many.write_text("\n\n".join(texts))
    start = min(process(*WIDENER, "tag", one, "-m", model)[0] for _ in range(5))
    peak = process(*WIDENER, "tag", many, "-m", model)[1]
    return f"{gain:.2f} times as fast on two threads | starts in {start:.2f} s | {peak:.0f} MB"


def on_a_million(model: str, texts: list[str], folder: Path) -> str:
    copies, lines = 1_000_000 // sum(len(text.split()) for text in texts) + 1, folder / "all.jsonl"
    widener.write(map(widener.Document, texts * copies), lines)
    return f"{process(*WIDENER, 'tag', lines, '-m', model)[1]:.0f} MB"


if __name__ == "__main__":
    heading("onnxruntime")
    work = on_a_million if "--million" in sys.argv else measure
    for name in (one for one in sys.argv[1:] if one != "--million"):
        with tempfile.TemporaryDirectory() as scratch:
            row(name, work(name, sample(), Path(scratch)))
