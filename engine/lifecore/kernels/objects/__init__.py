"""Periodic objects: drawing, measuring and coding them."""
