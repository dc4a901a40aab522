"""The review: the browser holds the files and the decisions, and sends them with each request."""
