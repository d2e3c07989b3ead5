"""Guessing a growing pattern's families from three generations, a period apart.

Nothing here is trusted: a wrong guess fails its proof.
"""

from itertools import combinations

import numpy as np

from lifecore.engines.work import CELLS_LISTED, CELLS_MERGED, CELLS_SCANNED, ROUND_TRIP, Meter
from lifecore.fate.endings.growth.check.families import Family
from lifecore.kernels.lists.keys import Keys, absent, cut_out, follow, largest_triangles, present
from lifecore.objects.cell_sets import REACH, to_cells, vector

_MOST_VELOCITIES = 24  # the triangles to try go as the cube of this


def guess(snapshots: list[Keys], period: int, degree: int, meter: Meter) -> list[Family] | None:
    velocities = find_velocities(snapshots, period, meter)
    if not velocities:
        return None
    families = fit(snapshots, velocities, degree, meter)
    if not families and (hidden := _hidden_velocities(snapshots, velocities, period, meter)):
        families = fit(snapshots, velocities := sorted({*velocities, *hidden}), degree, meter)
    return families and [
        piece for one in families for piece in _cut_at_heads(one, velocities, meter)
    ]


def _cut_at_heads(family: Family, velocities: list[int], meter: Meter) -> list[Family]:
    """A track that a head runs along is easier to prove as two streams that meet at the head."""
    low, high = family.velocities[0], family.velocities[-1]
    for middle in velocities if family.dimension == 1 else ():
        if not (low < middle < high and _is_flat((low, middle, high))):
            continue
        along, size = to_cells(family.steps)[0], int(family.sizes.min())
        start = (to_cells(family.corners) @ along).max()
        behind, ahead = [], []
        for k in range(3):
            keys = np.sort(family.after(k).members(-REACH, REACH))
            cut = start + to_cells([k * middle + size * (middle - low)])[0] @ along
            is_behind = to_cells(keys) @ along < cut
            behind.append(keys[is_behind])
            ahead.append(keys[~is_behind])
        first, second = fit(behind, [low, middle], 1, meter), fit(ahead, [middle, high], 1, meter)
        if first and second:
            return first + [
                piece for one in second for piece in _cut_at_heads(one, velocities, meter)
            ]
    return [family]


def _hidden_velocities(
    snapshots: list[Keys], known: list[int], period: int, meter: Meter
) -> set[int]:
    """Those of stream ends that have no head, as where two streams destroy each other.

    Seen from a stream's other end, such an end is a few new cells each period.
    """
    first, second, third = snapshots
    hidden = set()
    for viewpoint in known:
        meter.charge(len(first) * len(known) // CELLS_SCANNED)
        odd = new = absent(second, -viewpoint, first)
        odder = newer = absent(third, -viewpoint, second)
        for velocity in known:
            odd, odder = absent(odd, velocity, newer), absent(odder, -velocity, new)
        if len(odd) == len(odder) > 0:
            shifts, counts = np.unique(odder - odd, return_counts=True)
            hidden |= {s for s in shifts[counts > 1].tolist() if max(map(abs, vector(s))) <= period}
    return hidden if len(hidden) + len(known) <= _MOST_VELOCITIES else set()


def find_velocities(snapshots: list[Keys], period: int, meter: Meter) -> list[int] | None:
    """Shifts such that every later cell is an earlier one moved.

    The first or last cell that is not yet explained belongs to a head, or a stream's end, that
    has a new velocity.
    """
    first, second, third = snapshots
    velocities, new, newer = [0], absent(second, 0, first), absent(third, 0, second)
    while len(new) and len(newer) and len(velocities) < _MOST_VELOCITIES:
        meter.charge(len(first) // CELLS_MERGED)
        for end in (0, -1):
            shift = int(newer[end] - new[end])
            if max(map(abs, vector(shift))) <= period and len(present(new[[end]], -shift, first)):
                break
        else:
            return None
        velocities.append(shift)
        new, newer = absent(new, -shift, first), absent(newer, -shift, second)
    return None if len(new) or len(newer) else sorted(velocities)


def fit(
    snapshots: list[Keys], velocities: list[int], degree: int, meter: Meter
) -> list[Family] | None:
    """Take out areas, then streams; the rest must be heads."""
    found: dict[tuple[int, ...], list[Family]] = {}
    for dimension in range(degree, 0, -1):
        simplices = [s for s in combinations(velocities, dimension + 1) if not _is_flat(s)]
        while growing := [f for s in simplices if (f := _growing(snapshots, s, meter))]:
            # The longest and fullest go first, since chance alignments lie inside those.
            least = 3 * max(int(family.sizes.max()) for family in growing) // 4
            progress = False
            for family in sorted(growing, key=lambda family: -family.population(0)):
                large = family.sizes >= least
                family = Family(family.velocities, family.corners[large], family.sizes[large])
                if large.any() and (rest := _without(snapshots, family, meter)):
                    snapshots, progress = rest, True
                    found.setdefault(family.velocities, []).append(family)
            if not progress:
                return None
    families = []
    for simplex, some in found.items():
        corners = np.concatenate([family.corners for family in some])
        families.append(Family(simplex, corners, np.concatenate([family.sizes for family in some])))
    first, second, third = snapshots
    shifts = follow(first, second, third, velocities)
    if shifts is None or not families:
        return None
    heads = {velocity: first[shifts == velocity] for velocity in velocities}
    return families + [Family((v,), keys, 0 * keys) for v, keys in heads.items() if len(keys)]


def _without(snapshots: list[Keys], family: Family, meter: Meter) -> list[Keys] | None:
    """The snapshots less the family's cells; None if some of those have been taken already."""
    rest = []
    for periods, keys in enumerate(snapshots):
        meter.charge(ROUND_TRIP + len(keys) // CELLS_MERGED)
        moved = family.after(periods)
        left = cut_out(keys, family.steps[0], family.steps[-1], moved.corners, moved.sizes)
        if left is None:
            return None
        rest.append(left)
    return rest


def _is_flat(velocities: tuple[int, ...]) -> bool:
    """Whether they are three in a line."""
    (ux, uy), (vx, vy) = (vector(velocities[n] - velocities[0]) for n in (1, -1))
    return len(velocities) == 3 and ux * vy == uy * vx


def _growing(snapshots: list[Keys], velocities: tuple[int, ...], meter: Meter) -> Family | None:
    """The lines or triangles of cells that grow by one step a period between these velocities."""
    first, second, third = snapshots
    a, u, v = velocities[0], velocities[1] - velocities[0], velocities[-1] - velocities[0]
    meter.charge(ROUND_TRIP + len(first) // CELLS_SCANNED)
    # Most directions have nothing, and show it quickly: a family's far side is new each period.
    ends = absent(third, -a, second)
    for back in range(1, 5):
        ends = present(ends, -back * u, third)
    if not (len(ends) and len(first) and len(second)):
        return None
    meter.charge(len(first) // CELLS_LISTED)
    sizes = largest_triangles(first, u, v)
    corners, sizes = first[sizes >= 2], sizes[sizes >= 2]
    for periods, later in ((1, second), (2, third)):
        moved = corners + periods * a
        places = np.minimum(later.searchsorted(moved), len(later) - 1)
        grows = (later[places] == moved) & (
            largest_triangles(later, u, v)[places] == sizes + periods
        )
        corners, sizes = corners[grows], sizes[grows]
        if not len(corners):
            return None
    if u != v:  # triangles on one lattice may overlap, so take the largest of each
        largest_first = np.argsort(-sizes, kind="stable")
        corners, sizes = corners[largest_first], sizes[largest_first]
        (ux, uy), (vx, vy) = vector(u), vector(v)
        lattices = to_cells(corners) @ np.array([(uy, vy), (-ux, -vx)]) % abs(ux * vy - uy * vx)
        _, chosen = np.unique(lattices, axis=0, return_index=True)
        corners, sizes = corners[chosen], sizes[chosen]
    return Family(velocities, corners, sizes)
