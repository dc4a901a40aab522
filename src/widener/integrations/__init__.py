"""Thin layers over `Tagger`, each behind its own extra."""
