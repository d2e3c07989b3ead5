"""The decider for a machine that repeats in place, with ships that have escaped from it.

The ships are what has changed in a period, so the machine need not be cut up or followed.
"""

from collections.abc import Iterator

from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.collections.search.members import parted
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.constellations import constellation
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.kernels.lists.keys import absent, present
from lifecore.objects.cell_sets import to_cells, to_keys
from lifecore.objects.constellation import Constellation
from lifecore.objects.periods import odd_part
from lifecore.shapes.cells import NEAR

_SPANS = 4, 96  # generations, in which nearly all ships repeat
_MOST_CHANGED = 1 / 2  # of the cells; with more, the machine itself has moved
_SHORT = 128  # generations; a survey finds parts of such periods
_SURE_PERIODS = 3  # for which a law has held


class Escapes:
    def __init__(self, history: History, schedule: Schedule) -> None:
        self._history, self._schedule = history, schedule
        self._tried: set[tuple[int, bool]] = set()  # the odd parts of periods, and whether sure

    def witnesses(self, candidate: Candidate) -> Iterator[Collection[History]]:
        period, last = candidate.period, candidate.generation
        if candidate.degree or candidate.is_repeat or period <= _SHORT:
            return
        attempt = odd_part(period), last - candidate.mismatch >= _SURE_PERIODS * period
        if attempt not in self._tried:
            self._tried.add(attempt)
            for whole in (period, 2 * period):
                if found := machine_and_ships(self._history, last - period, whole):
                    self._schedule.allow(self._schedule.spent)
                    yield found


def machine_and_ships(history: History, generation: int, period: int) -> Collection[History] | None:
    """From that generation and the one a period later."""
    origin = generation + period
    before, after = (to_keys(history.cells(time)) for time in (generation, origin))
    changed = absent(after, 0, before)
    if not 0 < len(changed) <= _MOST_CHANGED * len(after):
        return None
    for span in _SPANS:
        ships = constellation(history, history.clusters(to_cells(changed), span))
        if ships and _fly_apart(ships, history):
            machine = history.branch(to_cells(present(after, 0, before)))
            members = [
                Member(Recurrence(0, period, 0, 0), machine, stretches=0),
                Member(Parts(ships, 0), history.branch(ships.draw(0))),
            ]
            return parted(members, origin)[0]
    return None


def _fly_apart(ships: Constellation, history: History) -> bool:
    return all(orbit.moves for orbit in ships.copies) and ships.keeps_apart(NEAR, history.meter)
