"""Reading CoNLL-2003's training set, against SeqScore's reader."""

from seqscore.conll import LineSpec, ingest_conll_file

from benchmarks.common import CORPORA, english, heading, row, seconds


def peer() -> object:
    path = CORPORA / "conll2003-en" / "eng.train"
    options = {"repair": "conlleval", "ignore_document_boundaries": False, "quiet": True}
    return ingest_conll_file(
        path, "IOB", "utf-8", LineSpec(0, -1), allow_comment_lines=False, **options
    )


if __name__ == "__main__":
    heading("seqscore")
    rounds = [(seconds(lambda: english("train")), seconds(peer)) for _ in range(5)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    row("reading eng.train", f"{ours:.2f} s against {theirs:.2f} s: {ours / theirs:.2f}")
