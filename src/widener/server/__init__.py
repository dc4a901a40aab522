"""HTTP: a thin layer over `Tagger`."""
