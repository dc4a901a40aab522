"""The review page's side of the server. All its state is in a case."""
