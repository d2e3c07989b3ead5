"""Only the fate, lifespan and objects of many small patterns, which is all that a census needs."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from lifecore.errors import NotEstablishedError
from lifecore.fate.decide import settle_soon
from lifecore.fate.endings.parts.check import motion_of_parts
from lifecore.objects.census import things_in
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Velocity
from lifecore.rule.rule import Rule
from lifecore.shapes.cells import Cells


class Outline(NamedTuple):
    fate: str
    stabilizes_at: int
    objects: Counter[str]  # by apgcode


def outlines(
    patterns: Sequence[Cells], rule: Rule, effort: float, stop: threading.Event | None
) -> Iterator[Outline | None]:
    """Yields what `analyze` would prove of each small pattern, or None if that takes more work."""
    outcomes, models, orbits, _ = settle_soon(patterns, rule, effort, stop)
    # Each part is known by the address of its orbit. The parts of all the patterns are in one list.
    addresses = models[: outcomes[-1, 3], 0].tolist()
    apgcodes = {}
    motions = {}
    for address in set(addresses):
        orbit = orbits[address]
        motions[address] = orbit.velocity, orbit.period
        with suppress(NotEstablishedError):
            apgcodes[address] = [thing.apgcode for thing in things_in(orbit)]
    fates: dict[frozenset[tuple[Velocity, int]], str] = {frozenset(): "dies"}
    first = 0
    for generation, start, _, end in outcomes.tolist():
        parts = addresses[first:end]
        first = end
        distinct = set(parts)
        if generation < 0 or not distinct <= apgcodes.keys():
            yield None
            continue
        its_motions = frozenset([motions[part] for part in distinct])
        if its_motions not in fates:
            together = Constellation.in_place(*(orbits[part] for part in distinct))
            fates[its_motions] = motion_of_parts(together)["fate"]
        objects = Counter([apgcode for part in parts for apgcode in apgcodes[part]])
        yield Outline(fates[its_motions], start, objects)
