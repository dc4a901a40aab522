"""How often widener is right."""
