"""The parts that know nothing of Life: cores, worker processes, and the version of the source."""
