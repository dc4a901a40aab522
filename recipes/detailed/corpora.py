"""Writes them into a folder. What the tagger in `reader` has read is kept."""

from pathlib import Path

import widener
from benchmarks.masking.markup import written
from recipes.detailed import taught
from recipes.detailed.judgments import judgments
from recipes.detailed.swapping import copies

WRITTEN = Path(__file__).parent.parent / "written"
COPIES = 10  # so that a weight of 0.1 reads each document about once, with other values each epoch


def write_corpora(folder: Path, reader: Path) -> None:
    for batch in sorted(one for one in WRITTEN.iterdir() if one.is_dir()):
        documents = [one for file in sorted(batch.glob("*.txt")) for one in written(file)]
        widener.write(copies(documents, COPIES), folder / f"written-{batch.name}.jsonl")
    widener.write(judgments("train"), folder / "judgments.jsonl")
    teacher = widener.Tagger(reader, patterns=True)
    for corpus in (taught.agreements, taught.mail, taught.meetings):
        if not (path := folder / f"{corpus.__name__}.jsonl").exists():
            widener.write(corpus(teacher), path)
