"""Only the fate, lifespan and objects of many small patterns: all that a search adds up."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.motion import motion_of_parts
from lifecore.fate.decide import settle_soon
from lifecore.objects.census import things_in
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Velocity
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells


class Outline(NamedTuple):
    fate: str
    stabilizes_at: int
    objects: Counter[str]  # by apgcode


def outlines(
    patterns: Sequence[Cells], rule: Rule, effort: float, stop: threading.Event | None
) -> Iterator[Outline | None]:
    """What `analyze` would prove of each small pattern on the plane, or None if it takes more."""
    outcomes, models, orbits, _ = settle_soon(patterns, rule, effort, stop)
    addresses, first = models[: outcomes[-1, 3], 0].tolist(), 0
    codes, motions = {}, {}
    for address in set(addresses):
        motions[address] = (orbit := orbits[address]).velocity, orbit.period
        with suppress(NotEstablishedError):
            codes[address] = [thing.apgcode for thing in things_in(orbit)]
    fates: dict[frozenset[tuple[Velocity, int]], str] = {frozenset(): "dies"}
    for generation, start, _, end in outcomes.tolist():
        parts, first = addresses[first:end], end
        if generation < 0 or not all(map(codes.__contains__, parts)):
            yield None
            continue
        if (kinds := frozenset(map(motions.__getitem__, parts))) not in fates:
            together = Constellation.in_place(*map(orbits.__getitem__, parts))
            fates[kinds] = motion_of_parts(together)["fate"]
        yield Outline(fates[kinds], start, Counter(chain(*map(codes.__getitem__, parts))))
