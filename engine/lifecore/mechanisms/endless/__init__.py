"""Wicks, fuses and agars: a diagram as a piece of an endless pattern."""
