"""What is found beside the model's answer: by layout, by column, and as a known name."""
