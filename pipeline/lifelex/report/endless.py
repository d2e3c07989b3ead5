"""A wick or agar as it is meant: its unit, repeated without end."""

from itertools import product

import numpy as np

from lifecore import Pattern, Rule, formats
from lifelex.report import player
from lifelex.tables.parquet import Row

_SHOWN, _FEWEST_COPIES = 36, 3  # cells and units, along a side


def endless_of(mechanism: Row, rule: Rule) -> tuple[player.Json, Pattern] | None:
    """What the player is handed, and enough copies for a picture."""
    if mechanism["kind"] not in ("wick", "agar") or not mechanism["unit"]:
        return None
    dx, dy, period = (mechanism[name] for name in ("unit_dx", "unit_dy", "period"))
    steps = np.array([(dx, 0), (0, dy)] if mechanism["kind"] == "agar" else [(dx, dy)])
    unit = formats.read(f"x = 0, y = 0\n{mechanism['unit']}", rule.unbounded()).pattern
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
