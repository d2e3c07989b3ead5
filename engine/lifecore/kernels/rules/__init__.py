"""Applying a rule to a square of cells."""
