"""These modules know nothing of Life. They count cores, start workers and hash the source."""
