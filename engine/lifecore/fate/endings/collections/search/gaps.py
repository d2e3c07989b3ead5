"""Cutting a pattern where it has wide gaps, which is how people lay out a collection."""

from lifecore.engines.work import CELLS_LISTED
from lifecore.fate.searching.history import History
from lifecore.kernels.grids.tiles import PASS
from lifecore.kernels.lists.geometry import within
from lifecore.kernels.lists.linking import link
from lifecore.objects.clusters import Clusters
from lifecore.shapes.cells import Cells, bounds

_MOST_PIECES = 64
_TRIALS = 64, 256, 1024  # generations; a piece that needs another usually shows it soon


def pieces_apart(history: History, generation: int, gap: int) -> Clusters | None:
    """Returns a generation in pieces that seem to act as if they were alone, or None.

    It is cut at the narrowest gaps that will do, from about `gap` cells up.
    """
    cells = history.cells(generation)
    extent = max(bounds(cells)[2:])
    last_count = 0
    for log2 in range(max(gap.bit_length() - 1, 0), max(extent - 1, 0).bit_length()):
        history.meter.charge(len(cells) // CELLS_LISTED)
        labels = link(cells >> log2, within(1))
        count = int(labels.max()) + 1
        if count == 1:
            break
        if count != last_count and count <= _MOST_PIECES:
            pieces = [cells[labels == piece] for piece in range(count)]
            if _act_as_if_alone(pieces, history, generation):
                return Clusters(cells, labels, history.rule, PASS, history.meter)
            last_count = count
    return None


def _act_as_if_alone(pieces: list[Cells], history: History, generation: int) -> bool:
    runs = [history.branch(piece) for piece in pieces]
    return all(
        history.consists_of(generation + time, [run.cells(time) for run in runs])
        for time in _TRIALS
    )
