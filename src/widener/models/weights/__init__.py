"""A model's files: its weights, what was trained on them, its tokenizer and its settings."""
