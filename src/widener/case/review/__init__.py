"""What a person adds to a case, and what they are shown of it."""
