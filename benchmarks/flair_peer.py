"""Tagging with context, against Flair's FLERT: python -m benchmarks.flair_peer [ENVIRONMENT]

Both run the default model's encoder, BERT-base. Only time is measured: Flair's head is untrained.
"""

import json
import subprocess
import sys
import venv
import warnings
from pathlib import Path

import widener
from benchmarks.common import MODEL, english, heading, n_words, row, seconds
from widener.models.finding.lookup import find_checkpoint

REQUIREMENTS = ("flair==0.15.1", "torch==2.13.0")  # Flair needs an older `transformers` than ours

if __name__ == "__main__":
    heading("onnxruntime")
    home = Path(sys.argv[1] if sys.argv[1:] else ".venv/flair")
    if not (home / "bin/pip").exists():
        venv.create(home, with_pip=True)
    subprocess.run([home / "bin/pip", "install", "--quiet", *REQUIREMENTS], check=True)
    documents = english("testb")[::18]
    words = json.dumps([[d.words(sentence) for sentence in d.sentences] for d in documents])
    script = Path(__file__).with_name("flair_side.py")
    command = [home / "bin/python", "-P", script, find_checkpoint(MODEL, "tag").folder]
    theirs = json.loads(subprocess.check_output(command, input=words, text=True).splitlines()[-1])
    for batch_size, elapsed in theirs.items():
        row(f"Flair, batches of {batch_size}: words/s", f"{n_words(documents) / elapsed:,.0f}")
    with warnings.catch_warnings(action="ignore", category=widener.WidenerWarning):
        tagger = widener.Tagger(MODEL, method="packed")
    ours = seconds(lambda: list(tagger.tag_many(documents)))
    row("widener, 3 votes: words/s", f"{n_words(documents) / ours:,.0f}")
    row("against Flair's best", f"{min(theirs.values()) / ours:.1f}x")
