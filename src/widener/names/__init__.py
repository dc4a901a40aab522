"""Who is who: mentions grouped into names, and the index of them."""
