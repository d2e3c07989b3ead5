"""Life's active objects, such as the Herschel, which carry a signal though they never repeat."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.cells import Cells, bounds
from lifecore.kernels.lists.geometry import link, sketch, within
from lifecore.rule import LIFE

HERSCHEL, GHOST = "Herschel", "ghost Herschel"


class _Form(NamedTuple):
    """Its centre is the live cell that is marked `*`."""

    name: str
    picture: str
    lead: int = 0  # generations before the object has its usual form


# A Herschel faces east as it is drawn here.
_FORMS = (
    _Form(HERSCHEL, "O.. O.O O*O ..O"),
    _Form(GHOST, "O.. O.. O*O ..O"),
    _Form(HERSCHEL, ".OO.... OOO.OO. .OO.O*O OOO.OO. OO.....", lead=3),  # for a dependent conduit
    _Form("B-heptomino", "O.OO O*O. .O.."),
    _Form("B-heptomino", "O.. O*. .OO .O. O.."),
    _Form("R-pentomino", ".OO O*. .O."),
    _Form("pi-heptomino", "O*O O.O O.O"),
    _Form("century", "..OO O*O. .O.."),
    _Form("wing", ".*O. O..O .O.O ..OO"),
    _Form("dove", ".*O.. O..O. .O..O ..OOO"),
)


class Active(NamedTuple):
    """One that was seen at some `time`. Its form has been turned by the matrix `turn`."""

    name: str
    lead: int
    turn: NDArray[np.int64]
    cells: Cells
    centre: Cells
    time: int = 0

    def is_marked_by(self, mark: "Active") -> bool:
        is_alike = self.name == (HERSCHEL if mark.name == GHOST else mark.name)
        return is_alike and np.array_equal([self.centre, *self.turn], [mark.centre, *mark.turn])


def sightings(cells: Cells, times: NDArray[np.int64]) -> Iterator[Active]:
    """Those among cells of some generations that touch no other cell, the earliest first."""
    if not len(cells):
        return
    _, top, _, height = bounds(cells)
    points = cells + times[:, None] * (0, height + 1)
    labels, corners, sketches = _islands(points)
    known, first_words = _by_largest_island()
    for island in np.flatnonzero(np.isin(sketches[:, 0], first_words)).tolist():
        if found := known.get(sketches[island].tobytes()):
            time = int(corners[island, 1] - top) // (height + 1)
            corner = corners[island] - (0, time * (height + 1))
            if _are_islands(found.cells + corners[island], points, labels, island):
                yield found._replace(
                    cells=found.cells + corner, centre=found.centre + corner, time=time
                )


def _are_islands(form: Cells, points: Cells, labels: NDArray[np.int64], largest: int) -> bool:
    if len(form) == np.count_nonzero(labels == largest):
        return True
    own = labels[np.isin(points @ (1, 1 << 32), form @ (1, 1 << 32))]
    return len(form) == len(own) == np.count_nonzero(np.isin(labels, own))


def _islands(points: Cells) -> tuple[NDArray[np.int64], Cells, NDArray[np.int64]]:
    labels = link(points, within(1))
    corners, sketches = (np.empty((labels.max() + 1, words), np.int64) for words in (2, 4))
    sketch(points, labels, corners, sketches)
    return labels, corners, sketches


@cache
def _by_largest_island() -> tuple[dict[bytes, Active], NDArray[np.int64]]:
    """Each form in each orientation, from that island's corner; and the sketches' first words."""
    known: dict[bytes, Active] = {}
    for name, picture, lead in _FORMS:
        marks = np.array([list(row) for row in picture.split()]).T
        form = np.argwhere(marks != ".") - np.argwhere(marks == "*")
        for turn in LIFE.symmetries.reshape(-1, 2, 2):
            labels, corners, sketches = _islands(cells := np.ascontiguousarray(form @ turn.T))
            largest = np.bincount(labels).argmax()
            seen = Active(name, lead, turn, cells - corners[largest], -corners[largest])
            known.setdefault(sketches[largest].tobytes(), seen)
    return known, np.array([np.frombuffer(key, np.int64)[0] for key in known])
