"""Entity precision, recall and F1."""
