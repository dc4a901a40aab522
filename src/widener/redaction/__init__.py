"""What to mask, and the files that come back masked."""

THRESHOLD = 0.1  # of the probability that a word is in a name; chosen on dev: see docs/redaction.md
