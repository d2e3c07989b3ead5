"""These kernels count what each cell of an orbit does over a period.

A *key* is a cell's number times (period + 2), plus a phase in which it is alive. Keys are sorted,
and include phase `period`, in which the first phase comes back.
"""

from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers

SURVIVALS, ACTIVE, ROTOR, STRICT = range(4)


@helper
def _repeats_sooner(keys: Numbers, first: int, stop: int, period: int, primes: Numbers) -> bool:
    """Tells whether one cell's phases repeat in the period divided by one of its prime factors."""
    for n in range(len(primes)):
        if (stop - first) % primes[n] == 0:
            apart, time = (stop - first) // primes[n], period // primes[n]
            for i in range(first, stop - apart):
                if keys[i + apart] - keys[i] != time:
                    break
            else:
                return True
    return False


@entry
def tally(keys: Numbers, period: int, primes: Numbers, totals: OutNumbers) -> None:
    """Counts survivals, and the cells that are ever alive, that change, and that have the full
    period.

    The counts are added to `totals`, in that order.
    """
    first = 0
    while first < len(keys):
        closing = keys[first] - keys[first] % (period + 2) + period  # this cell in phase `period`
        stop = first + 1
        while stop < len(keys) and keys[stop] <= closing:
            totals[SURVIVALS] += keys[stop] - keys[stop - 1] == 1
            stop += 1
        last = stop - (keys[stop - 1] == closing)
        if last > first:
            totals[ACTIVE] += 1
            totals[ROTOR] += last - first < period
            totals[STRICT] += not _repeats_sooner(keys, first, last, period, primes)
        first = stop
