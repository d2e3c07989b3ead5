"""Analysing a stream of patterns on many workers."""
