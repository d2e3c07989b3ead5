"""What a growing pattern makes, and which of its heads make it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm

import numpy as np

from lifecore.analysis import GrowthKind
from lifecore.errors import NotEstablishedError
from lifecore.fate.describe.contents import contents
from lifecore.fate.history import History
from lifecore.fate.proofs.families import Family, to_cells, vector
from lifecore.fate.proofs.growth import Growth
from lifecore.kernels.keys import Keys
from lifecore.objects.census import Kind, kind_of
from lifecore.objects.orbit import Velocity, velocity_of

_KINDS: tuple[GrowthKind, ...] = ("breeder", "filler", "puffer", "stretcher", "rake", "gun")


@dataclass
class Products:
    """`made` is how many objects are added in a period of the proof, or in a period squared.

    `outlets` has, for a head, some cells of output that is all leaving it.
    """

    producers: defaultdict[int, set[GrowthKind]] = field(default_factory=lambda: defaultdict(set))
    made: defaultdict[Kind, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    outlets: defaultdict[int, list[Keys]] = field(default_factory=lambda: defaultdict(list))


def kind_of_mixture(mixture: Sequence[Products]) -> GrowthKind:
    """The first kind that applies to any of the heads."""
    kinds = (kind for one in mixture for head in one.producers.values() for kind in head)
    return min(kinds, key=_KINDS.index)


def products(ending: Growth, history: History) -> Products:
    """Those of the streams, or of the areas if there are any."""
    found = Products()
    families = [family for family in ending.families if family.dimension == ending.degree]
    if ending.degree == 2:
        areas = list(_areas(families))
        for area in areas:
            is_alone = not any(_overlap(area, other) for other in areas if other is not area)
            _add_area(found, area, is_alone, ending.period, history)
    else:
        for line in _lines(families):
            _add_line(found, line, ending.period, history)
    if not found.producers:
        raise NotEstablishedError("no head could be shown to make its output")
    return found


def _areas(families: Sequence[Family]) -> Iterator[Family]:
    """One family for each triangle of velocities."""
    for velocities in sorted({family.velocities for family in families}):
        same = [family for family in families if family.velocities == velocities]
        corners, sizes = zip(*((family.corners, family.sizes) for family in same), strict=True)
        yield Family(velocities, np.concatenate(corners), np.concatenate(sizes))


def _overlap(one: Family, other: Family) -> bool:
    """Whether two triangles of velocities share more than a line."""
    corners = [to_cells(area.velocities) for area in (one, other)]
    sides = np.concatenate([triangle - np.roll(triangle, 1, axis=0) for triangle in corners])
    a, b = (triangle @ (sides[:, ::-1] * (1, -1)).T for triangle in corners)
    return not ((a.max(axis=0) <= b.min(axis=0)) | (b.max(axis=0) <= a.min(axis=0))).any()


def _add_area(found: Products, area: Family, is_alone: bool, period: int, history: History) -> None:
    unit, paces = to_cells(area.corners), _paces(area.velocities, period)
    things, is_joined = contents(history, unit, to_cells(area.steps), period, paces)
    if is_joined and not is_alone:  # it may be only scraps of the objects in another
        raise NotEstablishedError("its areas overlap")
    kinds = Counter(map(kind_of, things))
    for velocity in area.velocities:
        if is_joined and velocity:
            found.producers[velocity].add("filler")
        if any(_shift(kind, period) != vector(velocity) for kind in kinds):
            found.producers[velocity].add("breeder")
        if not is_joined and all(_shift(kind, period) != vector(velocity) for kind in kinds):
            found.outlets[velocity].append(_next_to(velocity, area))
    for kind, count in kinds.items():
        found.made[kind] += Fraction(count, 2)


def _lines(streams: Sequence[Family]) -> list[list[Family]]:
    """The streams whose velocities lie on one line, which may share objects between them."""
    lines: defaultdict[tuple[int, int, int], list[Family]] = defaultdict(list)
    for stream in streams:
        (x, y), (along_x, along_y) = vector(stream.velocities[0]), vector(stream.steps[0])
        along_x, along_y = (n // gcd(along_x, along_y) for n in (along_x, along_y))
        lines[along_x, along_y, x * along_y - y * along_x].append(stream)
    return list(lines.values())


def _add_line(found: Products, streams: Sequence[Family], period: int, history: History) -> None:
    """Between one end and the next, the streams look the same all along. A head produces objects
    if more flow away from it than towards it, and a wick if that changes at a head that moves."""
    ends = sorted({velocity for stream in streams for velocity in stream.velocities})
    outflow: defaultdict[tuple[int, Kind], Fraction] = defaultdict(Fraction)
    wick: defaultdict[int, Fraction] = defaultdict(Fraction)
    for low, high in pairwise(ends):
        here = [s for s in streams if s.velocities[0] <= low and high <= s.velocities[1]]
        if not here:
            continue
        step = lcm(*(stream.steps[0] for stream in here))  # as keys, all are multiples of one
        unit = [s.corners + copy for s in here for copy in range(0, step, s.steps[0])]
        cells, paces = to_cells(np.concatenate(unit)), _paces((low, high), period)
        things, joined = contents(history, cells, to_cells([step]), period, paces)
        kinds = Counter(map(kind_of, things)).items()
        for end, outwards in ((low, 1), (high, -1)):
            wick[end] += outwards * Fraction(joined, step)
            flows = {
                kind: outwards * n * _speed_along(kind, end, step, period) for kind, n in kinds
            }
            for kind, flow in flows.items():
                outflow[end, kind] += flow
            if not joined and all(flow > 0 for flow in flows.values()):
                found.outlets[end] += [_next_to(end, s) for s in here if end in s.velocities]
        for kind, count in kinds:
            found.made[kind] += Fraction(count * (high - low), step)
    for (end, kind), flow in outflow.items():
        if flow > 0:
            found.producers[end].add("gun" if not end else "rake" if any(kind[2:]) else "puffer")
    for end, change in wick.items():
        if end and change:
            found.producers[end].add("stretcher")


def _paces(velocities: Sequence[int], period: int) -> list[Velocity]:
    return [velocity_of(*vector(velocity), period) for velocity in velocities if velocity]


def _next_to(velocity: int, family: Family) -> Keys:
    """Its cells a step inside the end or corner that has that velocity."""
    inwards = sum(other - velocity for other in family.velocities)
    return family.tips()[family.velocities.index(velocity)][family.sizes >= 3] + inwards


def _shift(kind: Kind, period: int) -> tuple[Fraction | int, Fraction | int]:
    _, own_period, dx, dy = kind
    return Fraction(dx * period, own_period), Fraction(dy * period, own_period)


def _speed_along(kind: Kind, viewpoint: int, step: int, period: int) -> Fraction:
    """In steps a period."""
    (x, y), (end_x, end_y), (along_x, along_y) = (
        _shift(kind, period),
        vector(viewpoint),
        vector(step),
    )
    return Fraction((x - end_x) * along_x + (y - end_y) * along_y, along_x**2 + along_y**2)
