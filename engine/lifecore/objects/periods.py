"""These functions do arithmetic on periods."""

from collections.abc import Callable


def prime_factors(number: int) -> list[int]:
    """Returns a number's distinct prime factors, in rising order."""
    primes = []
    trial = 2
    while trial * trial <= number:
        if number % trial == 0:
            primes.append(trial)
            while number % trial == 0:
                number //= trial
        trial += 1
    if number > 1:
        primes.append(number)
    return primes


def least_period(period: int, repeats: Callable[[int], bool], background_period: int = 1) -> int:
    """Returns the least multiple of `background_period` after which something `repeats`.

    It must be known to repeat after `period`, which is such a multiple.
    """
    for prime in prime_factors(period):
        while period % (prime * background_period) == 0 and repeats(period // prime):
            period //= prime
    return period
