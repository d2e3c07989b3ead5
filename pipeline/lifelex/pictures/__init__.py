"""A pattern in motion, in a terminal or as a GIF."""
