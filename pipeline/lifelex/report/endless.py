"""A wick, fuse or agar as it is meant: its unit, repeated without end."""

from contextlib import suppress
from itertools import product

import numpy as np

from lifecore import Pattern, formats
from lifecore.display.words import speed
from lifecore.engines.work import Meter
from lifecore.errors import NotEstablishedError
from lifecore.mechanisms.endless.pieces import burning_wick
from lifecore.mechanisms.runner import Runner
from lifelex.report import player
from lifelex.report.running import TOO_COSTLY
from lifelex.tables.parquet import Row

_SHOWN, _FEWEST_COPIES = 36, 3  # cells and units, along a side
_AHEAD = 200  # cells of a fuse's wick that are there at first
_EFFORT, _WORK = 4, 20_000_000  # to find a fuse's wick again


def endless_of(mechanism: Row, start: Pattern) -> tuple[player.Json, Pattern] | None:
    """What the player is handed, and enough of it for a picture."""
    if mechanism["kind"] == "fuse":
        return _fuse(mechanism, start)
    if mechanism["kind"] not in ("wick", "agar") or not mechanism["unit"]:
        return None
    dx, dy, period = (mechanism[name] for name in ("unit_dx", "unit_dy", "period"))
    steps = np.array([(dx, 0), (0, dy)] if mechanism["kind"] == "agar" else [(dx, dy)])
    unit = formats.read(f"x = 0, y = 0\n{mechanism['unit']}", start.rule.unbounded()).pattern
    counts = np.maximum(_SHOWN // np.abs(steps).max(axis=1), _FEWEST_COPIES)
    shifts = np.array(list(product(*map(range, counts)))) @ steps
    piece = Pattern.from_cells((unit.cells + shifts[:, None]).reshape(-1, 2))
    if not player.can_play(piece, (0, 0)):
        return None
    animation = {
        "world": player.world(unit.rule)
        | {"steps": steps.tolist(), "box": player.box_of(piece, (0, 0))},
        "start": player.frame(unit, 0, (0, 0)),
        **{"fate": "still_life" if period == 1 else "oscillator", "period": period},
        **{"ending": None, "settles": 0, "dx": 0, "dy": 0},
    }
    return animation, piece


def _fuse(mechanism: Row, start: Pattern) -> tuple[player.Json, Pattern] | None:
    """The lit end as it is drawn. The player adds to the wick faster than anything can burn."""
    cells, wick = start.cells_in_box(), None
    with suppress(*TOO_COSTLY, NotEstablishedError):
        wick = burning_wick(cells, _EFFORT, Runner(start.rule, Meter(_WORK)))
    if wick is None:
        return None
    row = wick.row
    edge = row.low + _AHEAD * wick.light
    lit_end = cells[cells @ row.step < row.low]
    first, piece = (
        Pattern.from_cells(np.concatenate([lit_end, row.copies(wick.phases[0], row.low, high)]))
        for high in (edge, row.low + max(_SHOWN // 2 * wick.light, _FEWEST_COPIES * row.length))
    )
    dx, dy = _shift(mechanism, *row.step.tolist())
    line = {"step": row.step.tolist(), "low": row.low, "edge": edge}
    line["phases"] = [phase.tolist() for phase in wick.phases]
    # The view is centred on the lit end, so as to show as much of the ash as of the wick.
    back = row.step * (_SHOWN // 2) // np.abs(row.step).max()
    view = piece | piece.moved(*(-back).tolist())
    animation = {
        "world": player.world(start.rule) | {"wick": line, "box": player.box_of(view, (0, 0))},
        "start": player.frame(first, 0, (0, 0)),
        **{"fate": "fuse", "period": mechanism["period"], "dx": dx, "dy": dy},
        **{"ending": None, "settles": 0 if mechanism["speed"] else None},
    }
    return animation, piece


def _shift(fuse: Row, x: int, y: int) -> tuple[int, int]:
    """How far a fuse's front moves in a period, which is a whole number of steps (x, y)."""
    shifts = ((units * x, units * y) for units in range(1, (fuse["period"] or 0) + 1))
    return next((one for one in shifts if speed(*one, fuse["period"]) == fuse["speed"]), (0, 0))
