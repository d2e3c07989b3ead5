"""Arithmetic on periods."""

from collections.abc import Callable


def odd_part(number: int) -> int:
    return number // (number & -number)


def prime_factors(number: int) -> list[int]:
    """Each once, in rising order."""
    primes, trial = [], 2
    while trial * trial <= number:
        if number % trial == 0:
            primes.append(trial)
            while number % trial == 0:
                number //= trial
        trial += 1
    return primes + [number] * (number > 1)


def least_period(period: int, repeats: Callable[[int], bool], background_period: int = 1) -> int:
    """The least multiple of `background_period` after which something `repeats`, given one such
    time."""
    for prime in prime_factors(period):
        while period % (prime * background_period) == 0 and repeats(period // prime):
            period //= prime
    return period
