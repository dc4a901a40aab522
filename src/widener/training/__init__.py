"""Examples, one loop for every objective, and pre-training."""
