"""Where masked files go, and what is done to them on the way."""
