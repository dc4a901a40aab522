"""The experiments of Luoma and Pyysalo (2020)."""
