"""Periodic objects: their phases, their statistics and codes, and how they split."""
