"""The method, in plain NumPy: pieces, windows, voting and decoding."""
