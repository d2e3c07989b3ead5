"""This package makes patterns from names and from other patterns, as lists of cells or as trees."""
