"""Whole runs, from sources to a folder of tables."""
