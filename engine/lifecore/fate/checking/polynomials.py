"""A few terms of a polynomial, or of a sum of powers, give all its other terms exactly."""

from collections.abc import Sequence
from itertools import pairwise


def difference(values: Sequence[int]) -> int:
    """Returns the one number that is left when differences are taken again and again."""
    while len(values) > 1:
        values = _differences(values)
    return values[0]


def extrapolate(values: Sequence[int], place: int) -> int:
    """Returns the value at any whole `place` of the polynomial that has `values` at 0, 1, ...

    This is Newton's formula: the sum of each order's first difference times (place choose order).
    """
    total = 0
    binomial = 1
    differences = values
    for order in range(len(values)):
        total += binomial * differences[0]
        binomial = binomial * (place - order) // (order + 1)
        differences = _differences(differences)
    return total


def extrapolate_powers(values: Sequence[int], roots: Sequence[int], place: int, prime: int) -> int:
    """Returns the value at any whole `place` of a sum of multiples of root**place, modulo `prime`.

    The sum has `values` at 0, 1, ..., one for each of the roots, which must all differ.
    """
    total = 0
    for root in roots:
        # Taking out another root's term multiplies this root's by their difference.
        rest = list(values)
        scale = 1
        for other in roots:
            if other != root:
                rest = [(later - other * value) % prime for value, later in pairwise(rest)]
                scale = scale * (root - other) % prime
        multiple = rest[0] * pow(scale, -1, prime)
        total += multiple * pow(root, place, prime)
    return total % prime


def _differences(values: Sequence[int]) -> list[int]:
    return [later - value for value, later in pairwise(values)]
