"""Arithmetic on periods."""

from math import isqrt


def divisors(number: int) -> list[int]:
    """In rising order."""
    small = [d for d in range(1, isqrt(number) + 1) if number % d == 0]
    return sorted({*small, *(number // d for d in small)})


def prime_factors(number: int) -> list[int]:
    return [d for d in divisors(number) if len(divisors(d)) == 2]
