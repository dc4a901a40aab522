"""From a model's name to its files: a folder, a built-in model or the hub."""
