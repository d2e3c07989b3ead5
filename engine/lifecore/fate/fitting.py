"""Guessing a growing pattern's families from three generations, a period apart.

Nothing here is trusted: a wrong guess fails its proof.
"""

from itertools import combinations

import numpy as np

from lifecore.fate.families import Family, to_cells, vector
from lifecore.kernels.keys import Keys, absent, extents, follow
from lifecore.meter import Meter

_MOST_VELOCITIES = 24


def find_velocities(snapshots: list[Keys], period: int, meter: Meter) -> list[int] | None:
    """Shifts such that every later cell is an earlier one moved.

    The first or last cell that is not yet explained belongs to a head, or a stream's end, that
    has a new velocity.
    """
    first, second, third = snapshots
    velocities, new, newer = [0], absent(second, 0, first), absent(third, 0, second)
    while len(new) and len(newer) and len(velocities) < _MOST_VELOCITIES:
        meter.charge(len(first) // 16)
        for end in (0, -1):
            shift = int(newer[end] - new[end])
            if max(map(abs, vector(shift))) <= period and _has(first, new[[end]] - shift).all():
                break
        else:
            return None
        velocities.append(shift)
        new, newer = absent(new, -shift, first), absent(newer, -shift, second)
    return None if len(new) or len(newer) else sorted(velocities)


def fit(snapshots: list[Keys], velocities: list[int], degree: int, meter: Meter) -> list[Family] | None:
    """Take out areas, then streams; the rest must be heads."""
    families = []
    for dimension in range(degree, 0, -1):
        for corners in sorted(combinations(velocities, dimension + 1), key=_size):
            found = []
            while _size(corners) and (family := _growing(snapshots, corners, meter)):
                members = [np.sort(family.after(k).members()[0]) for k in range(3)]
                snapshots = [absent(s, 0, m) for s, m in zip(snapshots, members, strict=True)]
                found.append(family)
                if dimension == 1:
                    break
            if found:
                starts = np.concatenate([family.corners for family in found])
                families.append(Family(corners, starts, np.concatenate([f.sizes for f in found])))
    first, second, third = snapshots
    shifts = follow(first, second, third, velocities)
    if shifts is None or not families:
        return None
    heads = {velocity: first[shifts == velocity] for velocity in velocities}
    return families + [Family((v,), keys, 0 * keys) for v, keys in heads.items() if len(keys)]


def _size(velocities: tuple[int, ...]) -> int:
    """Minus the squared length, or the area, that the velocities span: the largest go first."""
    (ax, ay), *others = map(vector, velocities)
    (bx, by), (cx, cy) = others[0], others[-1]
    if len(others) == 1:
        return -((bx - ax) ** 2) - (by - ay) ** 2
    return -abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax))


def _has(keys: Keys, wanted: Keys) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    return np.equal(keys.take(keys.searchsorted(wanted), mode="clip"), wanted)


def _growing(snapshots: list[Keys], velocities: tuple[int, ...], meter: Meter) -> Family | None:
    """The lines or triangles of cells that grow by one step a period between these velocities."""
    first, second, third = snapshots
    a, u, v = velocities[0], velocities[1] - velocities[0], velocities[-1] - velocities[0]
    meter.charge(200 + len(first) // 16)
    # A stream's far end is new each period, and few cells are.
    ends = absent(third, -a, second)
    for step in (-u, -2 * u, -3 * u, -4 * u):
        ends = ends[_has(third, ends + step)]
    if not (len(ends) and len(first) and len(second)):
        return None
    meter.charge(len(first) // 2)
    corners = absent(absent(first, -u, first), -v, first)
    sizes = extents(first, u, v)[first.searchsorted(corners)]
    corners, sizes = corners[sizes >= 2], sizes[sizes >= 2]
    for periods, later in ((1, second), (2, third)):
        if not len(corners):
            return None
        moved = corners + periods * a
        grows = extents(later, u, v).take(later.searchsorted(moved), mode="clip") == sizes + periods
        grows &= _has(later, moved) & ~_has(later, moved - u) & ~_has(later, moved - v)
        corners, sizes = corners[grows], sizes[grows]
    if u != v:  # triangles on one lattice may overlap, so take one from each
        (ux, uy), (vx, vy) = vector(u), vector(v)
        lattices = to_cells(corners) @ np.array([(uy, vy), (-ux, -vx)]) % abs(ux * vy - uy * vx)
        _, chosen = np.unique(lattices, axis=0, return_index=True)
        corners, sizes = corners[chosen], sizes[chosen]
    return Family(velocities, corners, sizes) if len(corners) else None
