"""This module finds which clusters meet in a *sheet*: a file of many separate exhibits.

It runs the sheet while new meetings keep coming, for 65,536 generations at the most, and foresees
later ones from the ships' courses. It only guides where a sheet is cut, and proves nothing.

The whole sheet is run only at first. By then most groups of clusters are *closed*: alone, they
repeat in place. From then on a closed group is run only while an open one is near it.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.building.separating import groups_of
from lifecore.engines.generations import after, first_return
from lifecore.engines.work import Meter, OutOfWorkError
from lifecore.errors import TooManyCellsError
from lifecore.kernels.lists.geometry import FOR_EVER, components
from lifecore.objects.cell_sets import KEY
from lifecore.objects.clusters import Clusters
from lifecore.objects.constellation import Constellation
from lifecore.objects.contacts import Contacts
from lifecore.objects.orbit import Orbit
from lifecore.shapes.cells import NEAR, Cells, bounds, in_order
from lifecore.stepping.advance import DEFAULT_MEMORY

Pairs = NDArray[np.int64]  # a row of two numbers for each

_BUDGET = 40_000_000
_FIRST_RUN = 128  # generations for which the whole sheet is run
_LAST_GENERATION = 1 << 16
_PATIENCE = 16  # the run lasts this many times as long as it took to reach the last new meeting
_ROUND = 64  # generations between checks of which closed groups must be run
_SQUARE = 32  # cells a side
# In a round, even light gets no further from a square than to these around it.
_AROUND = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3)]) @ KEY


class _Closed(NamedTuple):
    cells: Cells  # in generation 0
    period: int


def meetings(clusters: Clusters, neighbours: Pairs) -> tuple[Pairs, NDArray[np.bool_]]:
    """Returns the pairs of clusters that take part in one object or reaction, and which survive.

    A cluster survives if anything is left that descends from it. The `neighbours` are pairs that
    lie near enough to be parts of one machine.
    """
    meter = Meter(_BUDGET, memory=DEFAULT_MEMORY)
    run = Contacts(len(clusters), 0, clusters.rule, meter)
    run.add(clusters.cells, clusters.labels)
    closed: dict[int, _Closed] = {}
    # What grows or explodes gets dear to run, and by then has shown what it is made of.
    with suppress(OutOfWorkError, TooManyCellsError):
        run.run_to(_FIRST_RUN)
        while len(run.cells) and run.generation < _horizon(run):
            closed = _closed_groups(clusters, run, closed, meter)
            _run_what_is_open(run, closed, 2 * run.generation, clusters, meter)
    pairs = [(one, other) for _, one, other in run.found]
    met = {cluster for pair in pairs for cluster in pair}
    pairs += _targets(clusters, met, run.generation)
    if run.generation == _LAST_GENERATION:
        pairs += _awaiting_a_signal(run, components(len(clusters), neighbours))
    lives = np.isin(np.arange(len(clusters)), [*run.labels.tolist(), *closed])
    return np.array(pairs, np.int64).reshape(-1, 2), lives


def _horizon(run: Contacts) -> int:
    """Returns the generation at which the run will stop, unless there is a new meeting."""
    last = run.found[-1].generation if run.found else 0
    return min(_PATIENCE * max(last, _FIRST_RUN), _LAST_GENERATION)


def _closed_groups(
    clusters: Clusters, run: Contacts, known: dict[int, _Closed], meter: Meter
) -> dict[int, _Closed]:
    """Returns the groups that have repeated in place so far, each under one of its clusters."""
    closed = {}
    for rows in groups_of(run.groups()[clusters.labels]):
        cells = in_order(clusters.cells[rows])
        cluster = clusters.labels[rows[0]].item()
        if cluster in known and len(known[cluster].cells) == len(cells):
            closed[cluster] = known[cluster]
            continue
        motion = first_return(cells, clusters.rule, run.generation, meter)
        if motion and motion[1:] == (0, 0):
            closed[cluster] = _Closed(cells, motion[0])
    return closed


def _run_what_is_open(
    run: Contacts, closed: dict[int, _Closed], stop: int, clusters: Clusters, meter: Meter
) -> None:
    """Runs the open groups on until `stop`. A closed group that is met becomes open."""
    squares = {
        cluster: set((one.cells // _SQUARE @ KEY).tolist()) for cluster, one in closed.items()
    }
    groups = run.groups()
    sizes = np.bincount(groups)[groups]
    while run.generation < stop:
        groups = run.groups()
        is_unchanged = np.bincount(groups)[groups] == sizes
        resting = [cluster for cluster in closed if is_unchanged[cluster]]
        # Take out every group that is still closed, and put back those that something may reach.
        run.remove(run.cells[np.isin(groups[run.labels], groups[resting])])
        reach = set((np.unique(run.cells // _SQUARE @ KEY)[:, None] + _AROUND).ravel().tolist())
        for cluster in resting:
            if not reach.isdisjoint(squares[cluster]):
                cells, period = closed[cluster]
                cells = after(cells, clusters.rule, run.generation % period, meter)
                run.add(cells, np.full(len(cells), cluster))
        run.run_to(run.generation + _ROUND if reach else stop)


def _targets(clusters: Clusters, met: set[int], generation: int) -> Iterator[tuple[int, int]]:
    """Pairs each ship that has met nothing yet with the first cluster whose box it will reach."""
    orbits = {
        number: clusters.orbit(number) for number in range(len(clusters)) if number not in met
    }
    ships = {number: orbit for number, orbit in orbits.items() if orbit and orbit.moves}
    if not ships:
        return
    things = [ships.get(number) or _box(clusters, number) for number in range(len(clusters))]
    whole = Constellation(things, clusters.corners)
    for first, last, a, b in sorted(whole.meetings(NEAR, Meter(memory=DEFAULT_MEMORY))):
        if generation <= first and last < FOR_EVER and (a in ships or b in ships):
            yield a, b
            ships.pop(a, None)
            ships.pop(b, None)


def _box(clusters: Clusters, number: int) -> Orbit:
    """Returns the corners of a cluster's box, as if they were a still life."""
    _, _, width, height = bounds(clusters.cells[clusters.members(number)])
    return Orbit(clusters.rule, np.array([(0, 0), (width - 1, height - 1)]), np.array([0, 2]), 0, 0)


def _awaiting_a_signal(run: Contacts, areas: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Pairs a machine that is still reaching new parts with all the clusters in its area.

    Each stage of a counter is reached twice as late as the last, so no run reaches them all.
    """
    late = [contact.one for contact in run.found if 4 * contact.generation > run.generation]
    machines = {areas[cluster]: cluster for cluster in late}
    return [(machines[area], cluster) for cluster, area in enumerate(areas) if area in machines]
