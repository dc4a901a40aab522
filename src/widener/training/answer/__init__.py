"""Fine-tuning for extractive questions."""
