"""This kernel counts what each cell of an orbit does over a period.

Each place that is ever alive gets a slot in a hash table (see `geometry`), and the row of `notes`
with the same number.
"""

from lifecore.compiler.jit import entry, helper
from lifecore.compiler.signatures import Numbers, OutNumbers, OutRows, Rows
from lifecore.kernels.lists.geometry import slot_of

# The columns of `notes`. The last counts the prime factors by which the period cannot be divided.
PHASES_ALIVE, _NEXT_PHASE, _LAST_SEEN, _LAST_PRIME, PRIMES_NEEDED = range(5)


@helper
def _try_prime(starts: Numbers, places: Numbers, prime: int, notes: OutRows) -> None:
    """Notes the places that do not repeat in the period divided by a prime.

    Those are alive in some phase, though they were dead that much earlier.
    """
    period = len(starts) - 1
    for earlier in range(period):
        stamp = prime * period + earlier
        for i in range(starts[earlier], starts[earlier + 1]):
            notes[places[i], _LAST_SEEN] = stamp
        phase = (earlier + period // prime) % period
        for i in range(starts[phase], starts[phase + 1]):
            note = notes[places[i]]
            if note[_LAST_PRIME] != prime and note[_LAST_SEEN] != stamp:
                note[_LAST_PRIME] = prime
                note[PRIMES_NEEDED] += 1


@entry
def tally(
    cells: Rows,
    starts: Numbers,
    dx: int,
    dy: int,
    primes: Numbers,
    slots: OutNumbers,
    places: OutNumbers,
    notes: OutRows,
) -> int:
    """Fills in `notes` for an orbit, and returns how many times a cell survives in a period.

    `primes` are the period's distinct prime factors. `places` gets the slot of each of the cells.
    """
    period = len(starts) - 1
    survivals = 0
    for phase in range(period):
        for i in range(starts[phase], starts[phase + 1]):
            place = places[i] = slot_of(cells, slots, cells[i, 0], cells[i, 1])
            slots[place] = i + 1
            survivals += 0 < notes[place, _NEXT_PHASE] == phase
            notes[place, _NEXT_PHASE] = phase + 1
            notes[place, PHASES_ALIVE] += 1
    for i in range(starts[1]):  # the first phase comes back, moved
        place = slot_of(cells, slots, cells[i, 0] + dx, cells[i, 1] + dy)
        survivals += notes[place, _NEXT_PHASE] == period
    for n in range(len(primes)):
        _try_prime(starts, places, primes[n], notes)
    return survivals
