"""Life's active objects, such as the Herschel, which carry a signal though they never repeat."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.generations import phases_of
from lifecore.engines.work import Meter
from lifecore.kernels.lists.geometry import sketch, within
from lifecore.kernels.lists.linking import link
from lifecore.objects.cell_sets import KEY
from lifecore.rule import LIFE
from lifecore.shapes.cells import Cells, bounds

HERSCHEL, GHOST = "Herschel", "ghost Herschel"

OLDEST = 8  # generations after its form, up to which an active object is recognised


class _Form(NamedTuple):
    """The picture of an active object. Its centre is the live cell that is marked `*`."""

    name: str
    picture: str
    early_by: int = 0  # generations before the form from which times are counted


# A Herschel faces east as it is drawn here.
_FORMS = (
    _Form(HERSCHEL, "O.. O.O O*O ..O"),
    _Form(GHOST, "O.. O.. O*O ..O"),
    _Form(HERSCHEL, ".OO.... OOO.OO. .OO.O*O OOO.OO. OO.....", early_by=3),  # a dependent input
    _Form("B-heptomino", "O.OO O*O. .O.."),
    _Form("B-heptomino", "O.. O*. .OO .O. O.."),
    _Form("R-pentomino", ".OO O*. .O."),
    _Form("pi-heptomino", "O*O O.O O.O"),
    _Form("century", "..OO O*O. .O.."),
    _Form("wing", ".OO ..O O*. O.."),  # as conduits count it, two generations before it is a coil
    _Form("dove", ".*O.. O..O. .O..O ..OOO"),
)


class Active(NamedTuple):
    """An active object, which has these `cells` at some `time`."""

    name: str
    early_by: int
    turn: NDArray[np.int64]  # the matrix by which its form has been turned
    cells: Cells
    centre: Cells
    time: int = 0

    def is_marked_by(self, ghost: "Active") -> bool:
        is_alike = self.name == (HERSCHEL if ghost.name == GHOST else ghost.name)
        return is_alike and np.array_equal([self.centre, *self.turn], [ghost.centre, *ghost.turn])


class SeenActive(NamedTuple):
    """The `cells` of an active object, at a `time` that may be after it had its form."""

    active: Active
    time: int
    cells: Cells


def sightings(cells: Cells, times: NDArray[np.int64], oldest: int = 0) -> Iterator[SeenActive]:
    """Yields the active objects that touch no other cell, among the cells of some generations.

    The cells are in the order of their `times`, and the earliest comes first. Each had its form at
    most `oldest` generations before it is seen.
    """
    if not len(cells):
        return
    _, top, _, height = bounds(cells)
    points = cells + times[:, None] * (0, height + 1)
    labels, corners, sketches = _islands(points)
    known, first_words = _by_largest_island(oldest)
    for island, word in enumerate(sketches[:, 0].tolist()):
        if word not in first_words:
            continue
        time = int(corners[island, 1] - top) // (height + 1)
        now = slice(*times.searchsorted([time, time + 1]))
        for form, _, seen in known.get(sketches[island].tobytes(), ()):
            if _are_islands(seen + corners[island], points[now], labels[now], island):
                corner = corners[island] - (0, time * (height + 1))
                active = form._replace(
                    cells=form.cells + corner, centre=form.centre + corner, time=form.time + time
                )
                yield SeenActive(active, time, seen + corner)
                break


def drawn_in(cells: Cells) -> list[SeenActive]:
    """Returns the active objects and ghosts in generation 0, some of which may have a past."""
    return list(sightings(cells, np.zeros(len(cells), np.int64), OLDEST))


def _are_islands(form: Cells, points: Cells, labels: NDArray[np.int64], largest: int) -> bool:
    """Tells whether a form, whose largest island is known to be there, is just some islands."""
    if len(form) == np.count_nonzero(labels == largest):
        return True
    own = labels[(points @ KEY == (form @ KEY)[:, None]).any(axis=0)]
    return len(form) == len(own) == np.count_nonzero((labels == own[:, None]).any(axis=0))


def _islands(points: Cells) -> tuple[NDArray[np.int64], Cells, NDArray[np.int64]]:
    """Returns the island of each point, and the corner and the sketch of each island."""
    labels = link(points, within(1))
    corners, sketches = (np.empty((labels.max() + 1, words), np.int64) for words in (2, 4))
    sketch(points, labels, corners, sketches)
    return labels, corners, sketches


@cache
def _by_largest_island(oldest: int) -> tuple[dict[bytes, list[SeenActive]], set[int]]:
    """Lists each form at each age and in each orientation, under the sketch of its largest island
    and from that island's corner. Also returns the first word of each sketch."""
    known: defaultdict[bytes, list[SeenActive]] = defaultdict(list)
    for age, form, first, later in sorted(_ages(oldest), key=lambda one: one[0]):
        labels = link(later, within(1))
        largest = later[labels == np.bincount(labels).argmax()]
        for turn in LIFE.symmetries.reshape(-1, 2, 2):
            _, (corner,), (key,) = _islands(np.ascontiguousarray(largest @ turn.T))
            active = Active(form.name, form.early_by, turn, first @ turn.T - corner, -corner, -age)
            known[key.tobytes()].append(SeenActive(active, 0, later @ turn.T - corner))
    return known, {int(np.frombuffer(key, np.int64)[0]) for key in known}


def _ages(oldest: int) -> Iterator[tuple[int, _Form, Cells, Cells]]:
    """Yields each age of each form, with its cells at first and at that age."""
    for form in _FORMS:
        marks = np.array([list(row) for row in form.picture.split()]).T
        first = np.argwhere(marks != ".") - np.argwhere(marks == "*")
        count = 1 if form.name == GHOST else oldest + 1
        cells, starts = phases_of(np.ascontiguousarray(first), LIFE, count, Meter())
        for age, later in enumerate(np.split(cells, starts[1:-1])):
            yield age, form, first, later
