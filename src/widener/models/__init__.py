"""A model: finding it, reading its weights, and running it."""
