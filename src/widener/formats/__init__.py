"""One module per file format, each to and from Document."""
