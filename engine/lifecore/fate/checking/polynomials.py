"""Carrying a sequence on, or back, from a few of its terms."""

from collections.abc import Sequence
from itertools import pairwise


def difference(values: Sequence[int]) -> int:
    """The one that is left when differences are taken again and again."""
    return values[0] if len(values) == 1 else difference([b - a for a, b in pairwise(values)])


def extrapolate(values: Sequence[int], place: int) -> int:
    """The value at any whole `place` of the polynomial that has `values` at 0, 1, ..."""
    total, binomial, differences = 0, 1, list(values)
    for order in range(len(values)):
        total += binomial * differences[0]
        binomial = binomial * (place - order) // (order + 1)
        differences = [b - a for a, b in pairwise(differences)]
    return total


def extrapolate_powers(values: Sequence[int], roots: Sequence[int], place: int, prime: int) -> int:
    """Likewise for a sum of multiples of root**place, modulo `prime`. The roots all differ."""
    total = 0
    for root in roots:
        rest, scale = list(values), 1
        for other in (other for other in roots if other != root):
            rest = [(b - other * a) % prime for a, b in pairwise(rest)]  # without other's term
            scale = scale * (root - other) % prime
        total += rest[0] * pow(scale, -1, prime) * pow(root, place, prime)
    return total % prime
