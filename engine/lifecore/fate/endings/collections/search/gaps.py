"""Cutting a pattern where it has wide gaps, which is how people lay out a collection."""

from lifecore.engines.work import CELLS_LISTED
from lifecore.fate.searching.history import History
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.geometry import link, within
from lifecore.objects.clusters import Clusters
from lifecore.shapes.cells import Cells, bounds

_MOST_PIECES = 64
_TRIALS = 64, 256, 1024  # generations; a piece that needs another usually shows it soon


def pieces_apart(history: History, generation: int, gap: int) -> Clusters | None:
    """By the narrowest gaps, from about `gap` up, between pieces that seem to act as if alone."""
    cells, tried = history.cells(generation), 0
    extent = max(bounds(cells)[2:])
    for log2 in range(max(gap.bit_length() - 1, 0), max(extent - 1, 0).bit_length()):
        history.meter.charge(len(cells) // CELLS_LISTED)
        labels = link(cells >> log2, within(1))
        if (count := int(labels.max()) + 1) == 1:
            break
        if count != tried and count <= _MOST_PIECES:
            if _add_up([cells[labels == piece] for piece in range(count)], history, generation):
                return Clusters(cells, labels, history.rule, PASS, history.meter)
            tried = count
    return None


def _add_up(pieces: list[Cells], history: History, generation: int) -> bool:
    alone = list(map(history.branch, pieces))
    return all(
        history.consists_of(generation + time, [one.cells(time) for one in alone])
        for time in _TRIALS
    )
