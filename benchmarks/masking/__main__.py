"""widener beside its peers on the test sets, or with --dev, several thresholds on the dev sets."""

import argparse
from functools import partial

import widener
from benchmarks.common import heading, row
from benchmarks.masking import ours, peers
from benchmarks.masking.gold import corpora, figures
from widener.options import MASKING_MODEL

COLUMNS = {
    "office papers": ("direct", "indirect", "kept"),
    "judgments": ("direct", "indirect", "precision"),
    "biographies": ("direct", "indirect", "precision"),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-m", "--model", default=MASKING_MODEL)
parser.add_argument("--dev", nargs="+", type=float, metavar="THRESHOLD")
arguments = parser.parse_args()
heading("presidio-analyzer", "spacy", "transformers")

redact = partial(ours.masks_of, tagger=widener.Tagger(arguments.model))
if arguments.dev:
    tools = {f"--threshold {one}": partial(redact, threshold=one) for one in arguments.dev}
else:
    tools = {"widener": redact} | {name: partial(peers.masks_of, name) for name in peers.PEERS}
marked = corpora("dev" if arguments.dev else "test")
row("", " | ".join(f"{name}: {one}" for name, own in COLUMNS.items() for one in own))
for tool, masks_of in tools.items():
    shares = {name: figures(own, masks_of([g.text for g in own])) for name, own in marked.items()}
    row(tool, " | ".join(f"{shares[name][x]:.1f}" for name, own in COLUMNS.items() for x in own))
