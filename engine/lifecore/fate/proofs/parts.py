"""Endings made of periodic parts that never touch again."""

from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakSet

import numpy as np

from lifecore.engines.work import CELLS_MERGED
from lifecore.fate.history import History
from lifecore.kernels.geometry import FOR_EVER, link, within
from lifecore.objects.clusters import NEAR
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import AT_REST, Orbit, Velocity

_true_orbits: WeakSet[Orbit] = WeakSet()


@dataclass(frozen=True)
class Parts:
    """From `generation` on, the pattern is `constellation`, whose time 0 that is."""

    constellation: Constellation
    generation: int

    def holds(self, history: History) -> bool:
        """If each part repeats when alone, and no two are ever NEAR each other, then no cell ever
        has neighbours in two parts. So a pattern that is the parts once is the parts for ever."""
        now = range(self.generation, self.generation + 1)
        return (
            all(_is_true(orbit, history) for orbit in self.constellation.copies)
            and _keep_apart(self.constellation, history)
            and history.seek(self.constellation, self.generation, now, agrees=True) is not None
        )


def _is_true(orbit: Orbit, history: History) -> bool:
    """Whether its first phase, alone, goes through the others and comes back moved as it says."""
    history.meter.charge(len(orbit.cells) // CELLS_MERGED)  # whether or not it is known already
    if orbit not in _true_orbits:
        alone = History(orbit.phase(0), orbit.rule, history.memory, history.meter.free())
        model = Constellation([orbit], np.zeros((1, 2), np.int64))
        if alone.seek(model, 0, range(orbit.period + 1), agrees=False) is not None:
            return False
        _true_orbits.add(orbit)
    return orbit.rule == history.rule


def _keep_apart(whole: Constellation, history: History) -> bool:
    """Parts of different velocities must have boxes that never meet again. Parts of one velocity
    need not, if their envelopes are apart."""
    crowded = {AT_REST}
    for _, last, part, _ in whole.meetings(NEAR, history.meter):
        if last == FOR_EVER:
            crowded.add(whole.orbits[part].velocity)
        elif last >= 0:
            return False
    companies: defaultdict[Velocity, list[int]] = defaultdict(list)
    for part, orbit in enumerate(whole.orbits):
        companies[orbit.velocity].append(part)
    return all(_envelopes_are_apart(whole, companies[velocity]) for velocity in crowded)


def _envelopes_are_apart(whole: Constellation, parts: list[int]) -> bool:
    if len(parts) < 2:
        return True
    envelopes = [whole.orbits[part].envelope for part in parts]
    owners = np.repeat(parts, list(map(len, envelopes)))
    groups = link(np.concatenate(envelopes) + whole.corners.take(owners, axis=0), within(NEAR))
    an_owner = np.empty_like(owners)
    an_owner[groups] = owners
    return bool((an_owner[groups] == owners).all())
