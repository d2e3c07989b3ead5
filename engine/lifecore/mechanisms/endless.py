"""Wicks, fuses and agars: a diagram as a piece of an endless pattern."""

from contextlib import suppress

import numpy as np

from lifecore.analysis import Analysis
from lifecore.cells import Cells, bounds, in_order
from lifecore.errors import NotEstablishedError
from lifecore.fate.describe.contents import Lattice, is_in_unit
from lifecore.fate.history import History
from lifecore.fate.verify.motion import Columns
from lifecore.formats.rle import runs_of
from lifecore.mechanisms.bench import Bench, without
from lifecore.mechanisms.fuses import burning
from lifecore.mechanisms.units import stretches
from lifecore.objects.unfolding import rejoined

_SPANS = 8, 64, 256  # generations in which the endless pattern must come back


def piece(cells: Cells, is_settled: bool, bench: Bench) -> list[Columns]:
    """The figures of the wick or agar, or those of each end that burns. None if it is neither."""
    found = list(stretches(cells))
    if not found:
        return []
    first = found[0]
    for other in found[1:]:
        steps = np.array([first.step, other.step])
        if round(np.linalg.det(steps)):
            middles = [(one.low + one.high) / 2 for one in (first, other)]
            corner = (np.linalg.solve(steps, middles) - steps.sum(axis=0) / 2).round().astype(int)
            if agar := _endless(
                "agar", (cells - corner)[is_in_unit(cells - corner, steps)], steps, bench
            ):
                return [agar]
    unit = first.unit(cells)
    if not (wick := _endless("wick", unit, first.step[None], bench)):
        return []
    along, ends = cells @ first.step, []
    strangers = without(cells, first.copies(unit, along.min(), along.max() + 1))
    for stretch in () if is_settled else (first, first.reversed()):
        is_lit = (strangers @ stretch.step < stretch.low).any()  # and not merely cut off
        if is_lit and (burns := burning(cells, stretch, wick["period"], bench)):
            ends.append(wick | burns)
    return ends or [wick]


def tile(cells: Cells, width: int, height: int, bench: Bench) -> Columns | None:
    return _endless("agar", cells, np.diag([width, height]), bench)


def on_a_torus(analysis: Analysis) -> Columns | None:
    """A pattern that repeats, and goes right round a torus, is the tile of an agar."""
    grid, cells = analysis.pattern.rule.grid, analysis.pattern.cells
    if grid and grid.topology == "T" and analysis.stabilizes_at == 0 and analysis.period:
        with suppress(NotEstablishedError):
            rejoined(cells, grid)
            return None
        if not (analysis.dx or analysis.dy):
            kind = "agar" if grid.endless_axis is None else "wick"
            unit = {"unit": _rle(cells), "unit_dx": grid.width, "unit_dy": grid.height}
            return {"kind": kind, "period": analysis.period} | ({} if any(grid.shifts) else unit)
    return None


def _endless(kind: str, unit: Cells, steps: Cells, bench: Bench) -> Columns | None:
    """Enough copies are run that the middle one sees no end. All the others do as it does."""
    history = History(unit, bench.rule, bench.memory, bench.meter)
    for span in _SPANS[: 4 - len(steps)] if len(unit) else ():
        if period := Lattice(steps, span, history).period(unit):
            found = {"kind": kind, "period": period}
            if len(steps) == 2 and np.count_nonzero(steps) > 2:
                return found | {"detail": "No unit: the agar's tile is no rectangle."}
            dx, dy = (steps if len(steps) == 1 else np.abs(steps)).sum(axis=0).tolist()
            return found | {"unit": _rle(unit), "unit_dx": dx, "unit_dy": dy}
    return None


def _rle(cells: Cells) -> str:
    return runs_of(in_order(cells) - bounds(cells)[:2]).replace("\n", "")
