"""Pre-training an encoder on unlabelled text."""
