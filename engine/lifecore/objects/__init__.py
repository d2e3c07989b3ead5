"""This package finds, splits and measures still lifes, oscillators and spaceships.

`clusters` cuts a pattern into groups of cells that keep apart. A group that repeats has an `orbit`,
which lists its phases, and orbits at their places make a `constellation`. `splitting` divides an
orbit into the objects that a `census` counts.
"""
