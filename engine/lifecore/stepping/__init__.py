"""This package runs a pattern on whichever engine is doing less work."""
