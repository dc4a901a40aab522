"""Stand-ins that read naturally. Each way to replace a span is one class, chosen by label."""
