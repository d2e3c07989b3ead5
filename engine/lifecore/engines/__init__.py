"""This package holds the engines that step patterns, with their memory, threads and work."""
