"""This module finds the exhibit to which a spark belongs, though it dies without meeting any."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from lifecore.building.meetings import Pairs
from lifecore.engines.generations import first_return
from lifecore.engines.work import Meter
from lifecore.kernels.lists.geometry import components
from lifecore.objects.cell_sets import KEY
from lifecore.objects.clusters import Clusters, envelope
from lifecore.rule import Rule
from lifecore.shapes.cells import Cells, in_order
from lifecore.stepping.advance import DEFAULT_MEMORY

_SOON = 512  # generations
_TINY = 4  # cells, as in a pre-block


def sparks(clusters: Clusters, met: Pairs, lives: NDArray[np.bool_], nearest_first: Pairs) -> Pairs:
    """Returns pairs of clusters that tie each spark to its nearest living neighbour.

    A group of clusters that dies is that neighbour's spark if it lies where other cells soon come,
    as a ghost Herschel does. It also is if the neighbour is in the middle of something and does not
    come back by itself, like a long ship without its exhaust.

    `met` has the pairs of clusters that meet, `lives` says which clusters survive, and
    `nearest_first` has the pairs that are neighbours.
    """
    groups = components(len(clusters), met)
    is_living = np.isin(groups, groups[lives])
    if is_living.all() or not is_living.any():
        return met[:0]
    living_cells = clusters.cells[is_living[clusters.labels]]
    is_reused = are_reused(clusters.cells, living_cells, clusters.rule)
    # These groups are sparks only of a neighbour that is incomplete.
    doubtful = set(groups[clusters.labels[~is_reused]].tolist())
    orbits = {number: clusters.orbit(number) for number in np.flatnonzero(~is_living).tolist()}
    doubtful |= {groups[number].item() for number, orbit in orbits.items() if orbit}  # a collision

    @cache
    def is_incomplete(group: int) -> bool:
        own = np.flatnonzero(groups == group).tolist()
        if all(clusters.orbit(one) or len(clusters.members(one)) <= _TINY for one in own):
            return False
        cells = in_order(clusters.cells[groups[clusters.labels] == group])
        return not first_return(cells, clusters.rule, _SOON, Meter(memory=DEFAULT_MEMORY))

    # A spark that has been claimed passes on its owner's claim to those beyond it.
    owners: dict[int, int | None] = {group: group for group in groups[is_living].tolist()}
    pairs = []
    while True:
        is_owned = np.isin(groups, list(owners))
        claims = nearest_first[is_owned[nearest_first].sum(axis=1) == 1]
        if not len(claims):
            break
        for pair in claims.tolist():
            spark, other = sorted(groups[pair].tolist(), key=owners.__contains__)
            if spark not in owners:
                owner = owners[other]
                is_claimed = owner is not None and (spark not in doubtful or is_incomplete(owner))
                owners[spark] = owner if is_claimed else None
                if is_claimed:
                    pairs.append(pair)
    return np.array(pairs, np.int64).reshape(-1, 2)


def are_reused(places: Cells, cells: Cells, rule: Rule) -> NDArray[np.bool_]:
    """Tells for each place whether it is soon alive when some cells are run."""
    return np.isin(places @ KEY, envelope(cells, rule, _SOON, Meter(memory=DEFAULT_MEMORY)) @ KEY)
