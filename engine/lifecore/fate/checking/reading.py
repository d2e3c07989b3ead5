"""From a certificate's proof to an ending, which has yet to be checked.

Every number is held to the range in which the checks' arithmetic is exact.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lifecore.errors import CertificateError
from lifecore.fate.checking.endings import Ending, Single
from lifecore.fate.checking.fields import fields, items, numbers, placed, require, shape, whole
from lifecore.fate.checking.knot import Knot
from lifecore.fate.checking.run import LAST_GENERATION, Run
from lifecore.fate.endings.collections.check import Collection, Member
from lifecore.fate.endings.cycles.check import Cycles
from lifecore.fate.endings.cycles.check.sites import Moment, Site, SiteModel
from lifecore.fate.endings.cycles.check.stages import Stage
from lifecore.fate.endings.grids.run import GridRun
from lifecore.fate.endings.growth.check import MOST_PERIODS, Growth, Plan, Shift
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.nets.check import Net
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.objects.cell_sets import REACH, to_keys
from lifecore.objects.constellation import Constellation
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import Cells, bounds

_MOST_ITEMS = 1000  # members, families or triangles, each of which is compared with every other
_PIECE = re.compile("[01]{0,16}")
_MOST_STRETCHES = 64
_MOST_STEPS, _FURTHEST_STRETCH = 8, 1 << 256


def ending(data: Any, run: Run) -> Ending[Run]:
    on_the_plane: dict[str, Callable[..., Any]] = {
        **_SINGLE,
        "collection": _collection,
        "net": _net,
        "cycles": _cycles,
    }
    found: Ending[Run] = _by_kind(data, _ON_A_GRID if run.rule.grid else on_the_plane, run)
    return found


def _by_kind(data: Any, readers: Mapping[str, Callable[..., Any]], run: Run) -> Any:
    kind = data.get("kind") if isinstance(data, dict) else None
    require(kind in list(readers), f"the kind of a proof here must be one of {', '.join(readers)}")
    rest = {key: value for key, value in data.items() if key not in ("kind", "generation")}
    return readers[str(kind)](
        whole(data.get("generation"), "a generation", 0, LAST_GENERATION), rest, run
    )


def _period(value: Any, most: int = LAST_GENERATION) -> int:
    return whole(value, "a period", 1, most)


def _motion(period: Any, dx: Any, dy: Any) -> tuple[int, int, int]:
    period = _period(period)
    return period, whole(dx, "dx", -period, period), whole(dy, "dy", -period, period)


def _recurrence(generation: int, data: Any, run: Run) -> Recurrence:
    *motion, replay = fields(data, "a recurrence", "period dx dy", "replay")
    ending = Recurrence(generation, *_motion(*motion))
    if "replay" in data:
        require(replay is True and not (ending.dx or ending.dy), "only a counter is replayed")
        run.replay(generation)
    return ending


def _objects(
    data: Any, most_cells: int, find: Callable[..., Orbit | None]
) -> list[tuple[Orbit, list[int]]]:
    found = []
    for number, one in enumerate(items(fields(data, "the proof", "objects")[0], "objects", 0), 1):
        rle, places, *motion = fields(one, "an object", "rle at period dx dy")
        corners = [numbers(place, "a place", 2) for place in items(places, "at")]
        if not (orbit := find(shape(rle, most_cells), corners[0], *_motion(*motion))):
            raise CertificateError(
                f"object {number} does not first come back when and where it says"
            )
        most_cells -= orbit.most_cells * len(corners)
        require(most_cells >= 0, "the objects have too many cells")
        found += [(orbit, corner) for corner in corners]
    return found


def _parts(generation: int, data: Any, run: Run) -> Parts:
    found = _objects(data, 2 * run.most_cells, lambda cells, _, *motion: run.orbit(cells, *motion))
    return Parts(Constellation.of(found), generation)


def _growth(generation: int, data: Any, run: Run) -> Growth:
    period, listed = fields(data, "growth", "period families")
    period, described, plans = _period(period, REACH - 1), [], []
    for one in items(listed, "families", 1, _MOST_ITEMS):
        *rest, plan, sizes = fields(one, "a family", "velocities rle at plan", "sizes")
        plans.append(_plan(plan))
        described.append((rest[0], placed(rest[1], rest[2], 8 * run.most_cells), sizes))
        run.meter.charge(len(described[-1][1]))
    periods = max(shift.periods for plan in plans for shift in plan.values())
    families = [_family(*one, periods) for one in described]
    sides = sum(len(family.velocities) ** 2 for family in families)
    run.meter.foresee(sides * len(families))  # before the directions are listed
    ending = Growth(families, generation, period, plans)
    require(ending.degree, "growth must have a stream or an area")
    pieces = sum(len(plan) * (len(plan) + len(ending.directions) * len(families)) for plan in plans)
    run.meter.charge(pieces // 8 + len(ending.shifts) * len(families) * len(ending.directions))
    return ending


def _family(velocities: Any, corners: Cells, sizes: Any, periods: int) -> Family:
    """One that stays within reach for so many periods."""
    shifts = np.array(
        [numbers(v, "a velocity", 2, REACH - 1) for v in items(velocities, "velocities", 1, 3)]
    )
    keys = to_keys(shifts)
    require(np.array_equal(keys, shifts @ (1, 1 << 32)), "velocities must be in reading order")
    require((sizes is None) == (len(shifts) == 1), "just a stream or an area has sizes")
    lengths = np.array(
        [0] * len(corners) if sizes is None else numbers(sizes, "sizes", len(corners), REACH)
    )
    to_keys(corners)  # which refuses what a key cannot hold
    for shift in shifts:
        to_keys(corners + lengths[:, None] * (shift - shifts[0]) + periods * shift)
    return Family(tuple(keys.tolist()), to_keys(corners), lengths)


def _plan(data: Any) -> Plan:
    require(
        isinstance(data, dict) and data and all(map(_PIECE.fullmatch, data)),
        "a plan must name its pieces by up to 16 halves, 0 or 1",
    )
    plan = {name: Shift(*numbers(shift, "a shift", 3)) for name, shift in data.items()}
    for shift in plan.values():
        whole(shift.periods, "the periods of a shift", 1, MOST_PERIODS)
    return plan


_SINGLE: dict[str, Callable[..., Single]] = {
    "recurrence": _recurrence,
    "parts": _parts,
    "growth": _growth,
}


def _collection(generation: int, data: Any, run: Run) -> Collection[Run]:
    origin, listed = fields(data, "a collection", "origin members")
    members = []
    for one in items(listed, "members", 1, _MOST_ITEMS):
        rle, at, stretches, proof = fields(one, "a member", "rle at stretches proof")
        alone = run.branch(placed(rle, at, run.most_cells))
        ending = _by_kind(proof, _SINGLE, alone)
        is_in_place = isinstance(ending, Recurrence) and not (ending.dx or ending.dy)
        stretches = whole(stretches, "stretches", 0 if is_in_place else 1, _MOST_STRETCHES)
        members.append(Member(ending, alone, stretches))
    return Collection(members, whole(origin, "an origin", 0, generation), generation)


def _net(generation: int, data: Any, run: Run) -> Net:
    triangles = []
    for one in items(fields(data, "a net", "triangles")[0], "triangles", 1, _MOST_ITEMS):
        a, b, c = (Knot(*numbers(knot, "a knot", 3)) for knot in items(one, "a triangle", 3, 3))
        triangles.append((a, b, c))
    require(
        Net(triangles, generation, 0).is_well_formed(), "the triangles do not suit that generation"
    )
    degree = Net(triangles, generation, 0).degree_in(run)
    require(degree, "a net must have a stream or an area")
    return Net(triangles, generation, degree)


def _cycles(generation: int, data: Any, run: Run) -> Cycles:
    factor, kinds, listed, *left = fields(data, "cycles", "factor kinds stages ash output")
    kinds = list(map(_site_kind, items(kinds, "kinds", 1, _MOST_ITEMS)))
    factor, moments, sites = whole(factor, "a factor", 1), [], []
    for one in items(listed, "stages", 1, _MOST_ITEMS):
        duration, delays, own = fields(one, "a stage", "duration delays sites")
        moments.append(Moment(generation, tuple(numbers(delays, "delays", 2, _FURTHEST_STRETCH))))
        generation += whole(duration, "a duration", 1, LAST_GENERATION)
        sites.append(_sites(own, kinds))
        run.meter.charge(len(own) ** 2 * max(len(kind.steps) for kind in kinds))
    first, second = moments[0].delays
    moments.append(Moment(generation, (first + second, factor * second)))
    stages = list(map(Stage.of, sites, moments, moments[1:]))
    return Cycles(stages, factor, *(_sites(one, kinds) for one in left))


def _site_kind(data: Any) -> SiteModel:
    *rest, steps, radius, width, is_event = fields(
        data, "a kind", "source knot steps radius width is_event"
    )
    (x, y, time), (dx, dy, period) = (numbers(one, "a source or knot", 3) for one in rest)
    _motion(period, dx, dy)
    steps = [numbers(one, "a step", 2, REACH >> 8) for one in items(steps, "steps", 0, _MOST_STEPS)]
    require(all(map(any, steps)), "a step must not be [0, 0]")
    require(type(is_event) is bool, "is_event must be true or false")
    radius, width = (whole(one, "a radius or width", 1, REACH) for one in (radius, width))
    source = x, y, whole(time, "a generation", 0, LAST_GENERATION)
    return SiteModel(
        source, Knot(dx, dy, period), tuple(map(tuple, steps)), radius, width, is_event
    )


def _sites(data: Any, kinds: list[SiteModel]) -> list[Site]:
    found = []
    for one in items(data, "sites", 0, _MOST_ITEMS):
        kind, at, stretches = fields(one, "a site", "kind at stretches")
        points = (at, *items(stretches, "stretches", 2, 2))
        at, *stretches = (tuple(numbers(one, "a point", 3, _FURTHEST_STRETCH)) for one in points)
        found.append(Site(kinds[whole(kind, "a kind", 0, len(kinds) - 1)], at, tuple(stretches)))
    return found


def _cycle(generation: int, data: Any, run: GridRun) -> Recurrence | Parts:
    period = _period(*fields(data, "a cycle", "period"))
    if run.population(generation):
        return Recurrence(generation, period, 0, 0)
    return Parts(Constellation.of([]), generation)


def _convoy(generation: int, data: Any, run: GridRun) -> Parts:
    if (axis := run.axis) is None:
        raise CertificateError("a convoy needs a tube or a strip")

    def find(cells: Cells, corner: list[int], period: int, dx: int, dy: int) -> Orbit | None:
        run.grid.check(bounds(cells + corner))
        orbit = run.orbit_along(axis, cells + corner, period)
        return orbit if orbit and (orbit.period, orbit.dx, orbit.dy) == (period, dx, dy) else None

    orbits = [orbit for orbit, _ in _objects(data, run.most_cells, find)]
    require(0 < len(set(orbits)) == len(orbits), "a convoy must list its objects one by one")
    return Parts(Constellation.in_place(*orbits), generation)


_ON_A_GRID: dict[str, Callable[..., Single]] = {"cycle": _cycle, "convoy": _convoy}
