"""A growing pattern's families are guessed from three *snapshots*, taken a period apart.

A snapshot is the sorted keys of a generation's cells. First the velocities are found, as the shifts
that turn one snapshot's cells into the next one's. Then the triangles and lines of cells that grow
by a step each period are taken out, as areas and streams. What is left must be heads.

Nothing here is trusted: a wrong guess fails its proof.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import CELLS_LISTED, CELLS_MERGED, CELLS_SCANNED, ROUND_TRIP, Meter
from lifecore.fate.endings.growth.check.families import Family, merged
from lifecore.kernels.lists.keys import Keys, absent, cut_out, follow, largest_triangles, present
from lifecore.objects.cell_sets import REACH, to_cells, vector

_MOST_VELOCITIES = 24  # the triangles to try go as the cube of this


def guess(snapshots: list[Keys], period: int, degree: int, meter: Meter) -> list[Family] | None:
    """Returns families of at most `degree` dimensions that fit the snapshots, or else None."""
    velocities = find_velocities(snapshots, period, meter)
    if not velocities:
        return None
    families = fit(snapshots, velocities, degree, meter)
    if families is None:
        hidden = _hidden_velocities(snapshots, velocities, period, meter)
        if hidden:
            velocities = sorted({*velocities, *hidden})
            families = fit(snapshots, velocities, degree, meter)
    if families is None:
        return None
    return _all_cut_at_heads(families, velocities, meter)


def _all_cut_at_heads(families: list[Family], velocities: list[int], meter: Meter) -> list[Family]:
    pieces = []
    for family in families:
        pieces += _cut_at_heads(family, velocities, meter)
    return pieces


def _cut_at_heads(family: Family, velocities: list[int], meter: Meter) -> list[Family]:
    """Cuts a stream at each head that runs along it, and leaves any other family whole.

    Such a track is easier to prove as two streams that meet at the head.
    """
    if family.dimension != 1:
        return [family]
    low, high = family.velocities
    for middle in velocities:
        if low < middle < high and _is_flat((low, middle, high)):
            behind, ahead = _snapshots_cut_at(family, middle)
            first = fit(behind, [low, middle], 1, meter)
            second = fit(ahead, [middle, high], 1, meter)
            if first and second:
                return first + _all_cut_at_heads(second, velocities, meter)
    return [family]


def _snapshots_cut_at(stream: Family, velocity: int) -> tuple[list[Keys], list[Keys]]:
    """Returns snapshots of a stream's cells behind a point with that velocity, and ahead of it."""
    along = to_cells(stream.steps)[0]
    start = (to_cells(stream.corners) @ along).max()
    travelled = int(stream.sizes.min()) * (velocity - stream.velocities[0])
    behind, ahead = [], []
    for periods in range(3):
        keys = np.sort(stream.after(periods).members(-REACH, REACH))
        cut = start + to_cells([periods * velocity + travelled])[0] @ along
        is_behind = to_cells(keys) @ along < cut
        behind.append(keys[is_behind])
        ahead.append(keys[~is_behind])
    return behind, ahead


def _is_within_light(shift: int, period: int) -> bool:
    """Tells whether light could go as far as a shift in a period."""
    return max(map(abs, vector(shift))) <= period


def _hidden_velocities(
    snapshots: list[Keys], known: list[int], period: int, meter: Meter
) -> set[int]:
    """Returns the velocities of stream ends that have no head, as where two streams annihilate.

    Seen from a stream's other end, such an end is a few new cells each period.
    """
    first, second, third = snapshots
    hidden = set()
    for viewpoint in known:
        meter.charge(len(first) * len(known) // CELLS_SCANNED)
        new = absent(second, -viewpoint, first)
        newer = absent(third, -viewpoint, second)
        # Keep the new cells that no known velocity takes from one snapshot to the next.
        sources, targets = new, newer
        for velocity in known:
            sources = absent(sources, velocity, newer)
            targets = absent(targets, -velocity, new)
        if len(sources) == len(targets) > 0:
            shifts, counts = np.unique(targets - sources, return_counts=True)
            shared = shifts[counts > 1].tolist()
            hidden |= {shift for shift in shared if _is_within_light(shift, period)}
    return hidden if len(hidden) + len(known) <= _MOST_VELOCITIES else set()


def find_velocities(snapshots: list[Keys], period: int, meter: Meter) -> list[int] | None:
    """Returns shifts such that every later cell is an earlier one moved by one, or else None.

    The first or last cell that is not yet explained belongs to a head, or a stream's end, that
    has a new velocity.
    """
    first, second, third = snapshots
    velocities = [0]
    new = absent(second, 0, first)  # the cells that are not yet explained
    newer = absent(third, 0, second)
    while len(new) and len(newer) and len(velocities) < _MOST_VELOCITIES:
        meter.charge(len(first) // CELLS_MERGED)
        for end in (0, -1):
            shift = int(newer[end] - new[end])
            if _is_within_light(shift, period) and len(present(new[[end]], -shift, first)):
                break
        else:
            return None
        velocities.append(shift)
        new = absent(new, -shift, first)
        newer = absent(newer, -shift, second)
    return None if len(new) or len(newer) else sorted(velocities)


def fit(
    snapshots: list[Keys], velocities: list[int], degree: int, meter: Meter
) -> list[Family] | None:
    """Returns families with these velocities that make up the snapshots, or else None.

    Areas are taken out first, then streams, and the rest must be heads. Something must grow.
    """
    taken: list[Family] = []
    for dimension in range(degree, 0, -1):
        simplices = [some for some in combinations(velocities, dimension + 1) if not _is_flat(some)]
        while True:
            candidates = (_growing(snapshots, simplex, meter) for simplex in simplices)
            growing = [family for family in candidates if family is not None]
            if not growing:
                break
            largest, snapshots = _take_the_largest(growing, snapshots, meter)
            if not largest:
                return None
            taken += largest
    families = merged(taken)
    first, second, third = snapshots
    shifts = follow(first, second, third, velocities)
    if shifts is None or not families:
        return None
    for velocity in velocities:
        head = first[shifts == velocity]
        if len(head):
            families.append(Family((velocity,), head, np.zeros_like(head)))
    return families


def _take_the_largest(
    growing: list[Family], snapshots: list[Keys], meter: Meter
) -> tuple[list[Family], list[Keys]]:
    """Takes the largest lines or triangles out of the snapshots. Returns them, and what is left.

    The longest and fullest go first, since chance alignments lie inside those.
    """
    least_size = 3 * max(int(family.sizes.max()) for family in growing) // 4
    taken = []
    for family in sorted(growing, key=lambda family: -family.population(0)):
        is_large = family.sizes >= least_size
        if is_large.any():
            large = Family(family.velocities, family.corners[is_large], family.sizes[is_large])
            rest = _without(snapshots, large, meter)
            if rest is not None:
                snapshots = rest
                taken.append(large)
    return taken, snapshots


def _without(snapshots: list[Keys], family: Family, meter: Meter) -> list[Keys] | None:
    """Returns the snapshots less a family's cells, or None if some of those are gone already."""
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
    """Tells whether there are three velocities, and they lie in a line."""
    ux, uy = vector(velocities[1] - velocities[0])
    vx, vy = vector(velocities[-1] - velocities[0])
    return len(velocities) == 3 and ux * vy == uy * vx


def _growing(snapshots: list[Keys], velocities: tuple[int, ...], meter: Meter) -> Family | None:
    """Returns the lines or triangles that grow a step a period between these velocities, if any."""
    first, second, third = snapshots
    velocity = velocities[0]  # of the corners
    u = velocities[1] - velocity
    v = velocities[-1] - velocity  # the same as u, for a line
    meter.charge(ROUND_TRIP + len(first) // CELLS_SCANNED)
    # Most directions have nothing, and show it quickly: a family's far side is new each period.
    ends = absent(third, -velocity, second)
    for back in range(1, 5):
        ends = present(ends, -back * u, third)
    if not (len(ends) and len(first) and len(second)):
        return None
    meter.charge(len(first) // CELLS_LISTED)
    sizes = largest_triangles(first, u, v)
    corners, sizes = first[sizes >= 2], sizes[sizes >= 2]
    for periods, later in ((1, second), (2, third)):
        moved = corners + periods * velocity
        places = np.minimum(later.searchsorted(moved), len(later) - 1)
        later_sizes = largest_triangles(later, u, v)[places]
        grows = (later[places] == moved) & (later_sizes == sizes + periods)
        corners, sizes = corners[grows], sizes[grows]
        if not len(corners):
            return None
    if u != v:
        chosen = _largest_on_each_lattice(corners, sizes, u, v)
        corners, sizes = corners[chosen], sizes[chosen]
    return Family(velocities, corners, sizes)


def _largest_on_each_lattice(
    corners: Keys, sizes: NDArray[np.int64], u: int, v: int
) -> NDArray[np.int64]:
    """Returns the index of the largest triangle on each lattice of steps u and v.

    Triangles on one lattice may overlap, so only one of them can be taken out at a time.
    """
    largest_first = np.argsort(-sizes, kind="stable")
    ux, uy = vector(u)
    vx, vy = vector(v)
    # Two cells are on one lattice if their cross products with u and v agree modulo its unit area.
    crosses = to_cells(corners[largest_first]) @ np.array([(uy, vy), (-ux, -vx)])
    _, firsts = np.unique(crosses % abs(ux * vy - uy * vx), axis=0, return_index=True)
    return np.asarray(largest_first[firsts])
