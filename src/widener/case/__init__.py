"""A run, from the files that go in to those that come back masked."""
