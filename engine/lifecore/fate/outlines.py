"""Only the fate, lifespan and objects of many small patterns, which is all that a census needs."""

import threading
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.periodic import motion_of_objects
from lifecore.fate.decide import settle_soon
from lifecore.objects.census import things_in
from lifecore.objects.orbit import Orbit
from lifecore.objects.remembering import remembered
from lifecore.rule.rule import Rule
from lifecore.shapes.cells import Cells

K = TypeVar("K", bound=Hashable)

_UNKNOWN = ""  # in place of the apgcodes of a part that could not be split


class Outlines(NamedTuple):
    """This is what `analyze` would prove of some patterns, in their order."""

    fates: list[str | None]  # None for a pattern that takes more work, of which nothing is said
    stabilizes_at: list[int]
    objects: dict[str, NDArray[np.int64]]  # how many each pattern has, by apgcode

    def of(self, some: slice) -> "Outlines":
        objects = {apgcode: counts[some] for apgcode, counts in self.objects.items()}
        return Outlines(self.fates[some], self.stabilizes_at[some], objects)


def outlines(
    patterns: Sequence[Cells], rule: Rule, effort: float, stop: threading.Event | None
) -> Outlines:
    """Returns the outlines of some small patterns."""
    outcomes, models, by_address, _ = settle_soon(patterns, rule, effort, stop)
    generations, starts, _, ends = outcomes.T
    # The parts of all the patterns are in one list. Each is known by the address of its orbit.
    addresses, numbers = np.unique(models[: ends[-1], 0], return_inverse=True)
    orbits = [by_address[address] for address in addresses.tolist()]
    apgcodes, counts = _counted([_apgcodes_in(orbit) for orbit in orbits], numbers, ends)
    motions, moving = _counted([[(one.velocity, one.period)] for one in orbits], numbers, ends)
    objects = dict(zip(apgcodes, counts.T, strict=True))
    is_known = (generations >= 0) & (objects.pop(_UNKNOWN, 0) == 0)
    fates: list[str | None] = []
    by_motions: dict[bytes, str] = {}
    for has_motion, known in zip(moving > 0, is_known.tolist(), strict=True):
        key = has_motion.tobytes()
        if key not in by_motions:
            present = [motions[number] for number in has_motion.nonzero()[0]]
            by_motions[key] = motion_of_objects(present)["fate"]
        fates.append(by_motions[key] if known else None)
    return Outlines(fates, starts.tolist(), objects)


@remembered
def _apgcodes_in(orbit: Orbit) -> list[str]:
    try:
        return [thing.apgcode for thing in things_in(orbit)]
    except NotEstablishedError:
        return [_UNKNOWN]


def _counted(
    held: Sequence[Sequence[K]], orbits: NDArray[np.intp], ends: NDArray[np.int64]
) -> tuple[list[K], NDArray[np.int64]]:
    """Returns all the things that some orbits have `held`, and a row of counts for each pattern.

    `orbits` has the number of each part's orbit, and `ends` where each pattern's parts end.
    """
    columns: dict[K, int] = {}
    entries = np.array(
        [columns.setdefault(thing, len(columns)) for things in held for thing in things], np.int64
    )
    owners = np.repeat(np.arange(len(held)), [len(things) for things in held])
    of_orbits = np.zeros((len(held), len(columns)), np.int64)
    np.add.at(of_orbits, (owners, entries), 1)
    so_far = np.zeros((len(orbits) + 1, len(columns)), np.int64)
    of_orbits[orbits].cumsum(axis=0, out=so_far[1:])
    return list(columns), np.diff(so_far[np.append(0, ends)], axis=0)
