"""What to mask, and the files that come back masked."""
