"""What takes a name's place, and the key that undoes it."""
