"""Recognising a diagram as a piece of a wick, a fuse or an agar."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from lifecore.errors import NotEstablishedError
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.contents import Lattice, is_in_unit
from lifecore.fate.searching.history import History
from lifecore.formats.rle import runs_of
from lifecore.mechanisms.agreement import agreed
from lifecore.mechanisms.endless.fuses import Wick, burning
from lifecore.mechanisms.endless.units import Row, rows_in
from lifecore.mechanisms.runner import Runner
from lifecore.objects.cell_sets import are_same, without
from lifecore.objects.unfolding import rejoined
from lifecore.results.analysis import Analysis
from lifecore.results.mechanism import Endless, Mechanism
from lifecore.shapes.cells import Cells, bounds, in_order

_LONGEST_PERIODS = {1: 256, 2: 64}  # at effort 1, of a wick and of an agar
_FIRST_ROUND, _ROUND = 8, 32  # generations that the same copies of a unit are run for


def piece(cells: Cells, is_settled: bool, effort: float, runner: Runner) -> Mechanism | None:
    """Returns the wick, fuse or agar of which the cells are a piece, or None if there is none."""
    rows = list(rows_in(cells))
    if not rows:
        return None
    for unit, steps in _tiles(cells, rows):
        phases = _phases(unit, steps, effort, runner)
        if phases:
            return Mechanism("agar", **_figures(phases, steps))
    row = rows[0]
    phases = _phases(row.unit(cells), row.step[None], effort, runner)
    if not phases:
        return None
    figures = _figures(phases, row.step[None])
    attempt = Attempts(runner.meter, runner.meter.budget)
    ends, reasons = [], attempt.reasons
    for wick in () if is_settled else _lit_wicks(cells, row, phases, runner):
        burns = attempt("test of whether it burns", burning, cells, wick, effort, reasons)
        if burns:
            ends.append(burns)
    kind: Endless = "fuse" if ends else "wick"
    figures |= {"period": None, **agreed(ends, reasons)} if ends else {}
    return Mechanism(kind, **figures, detail=" ".join(dict.fromkeys(reasons)) or None)


def burning_wick(cells: Cells, effort: float, runner: Runner) -> Wick | None:
    """Returns the wick of a fuse, whose row points away from an end that burns."""
    row = next(rows_in(cells), None)
    if row is None:
        return None
    phases = _phases(row.unit(cells), row.step[None], effort, runner)
    lit = list(_lit_wicks(cells, row, phases, runner)) if phases else []
    for wick in lit:
        if len(lit) == 1 or burning(cells, wick, effort, []):
            return wick
    return None


def _lit_wicks(cells: Cells, row: Row, phases: list[Cells], runner: Runner) -> Iterator[Wick]:
    """Yields the wick as seen from each end that has something there, and is not merely cut off."""
    along = cells @ row.step
    strangers = without(cells, row.copies(row.unit(cells), along.min(), along.max() + 1))
    for way in (row, row.reversed()):
        if (strangers @ way.step < way.low).any():
            yield Wick(way, [way.folded(phase) for phase in phases], runner)


def tile(cells: Cells, width: int, height: int, effort: float, runner: Runner) -> Mechanism | None:
    """Returns the agar whose tile is that large and has its corner at the origin, if it repeats."""
    steps = np.diag([width, height])
    phases = _phases(cells, steps, effort, runner)
    return Mechanism("agar", **_figures(phases, steps)) if phases else None


def on_a_torus(analysis: Analysis) -> Mechanism | None:
    """Returns the agar or wick that a pattern is a unit of, if it repeats in place and goes right
    round a torus."""
    grid, cells = analysis.pattern.rule.grid, analysis.pattern.cells
    is_periodic = analysis.stabilizes_at == 0 and analysis.period
    if not (grid and grid.topology == "T" and is_periodic) or analysis.dx or analysis.dy:
        return None
    with suppress(NotEstablishedError):
        rejoined(cells, grid)
        return None
    kind: Endless = "agar" if grid.endless_axis is None else "wick"
    if any(grid.shifts):
        return Mechanism(kind, period=analysis.period)
    unit = _rle(cells)
    return Mechanism(
        kind, period=analysis.period, unit=unit, unit_dx=grid.width, unit_dy=grid.height
    )


def _tiles(cells: Cells, rows: list[Row]) -> Iterator[tuple[Cells, Cells]]:
    """Yields a tile from the middle of the cells, and its sides, for each row that crosses the
    first."""
    for other in rows[1:]:
        steps = np.array([rows[0].step, other.step])
        if round(np.linalg.det(steps)):
            middles = [(one.low + one.high) / 2 for one in (rows[0], other)]
            corner = (np.linalg.solve(steps, middles) - steps.sum(axis=0) / 2).round().astype(int)
            yield (cells - corner)[is_in_unit(cells - corner, steps)], steps


def _phases(unit: Cells, steps: Cells, effort: float, runner: Runner) -> list[Cells] | None:
    """Returns a unit of the endless pattern in each of its phases, or None if it does not come
    back.

    Enough copies are run that the middle one sees no end. All the others do as it does.
    """
    history = History(unit, runner.rule, runner.meter)
    longest, span, phases = _LONGEST_PERIODS[len(steps)] * max(effort, 1), _FIRST_ROUND, [unit]
    while len(phases) <= longest and len(phases[-1]):
        first, *later = Lattice(steps, span, history).middles(phases.pop())
        phases.append(first)
        for phase in later:
            if are_same(phase, phases[0]):
                return [unit, *phases[1:]]
            phases.append(phase)
        span = _ROUND
    return None


def _figures(phases: list[Cells], steps: Cells) -> dict[str, Any]:
    if len(steps) == 2 and np.count_nonzero(steps) > 2:
        return {"period": len(phases), "detail": "No unit: the agar's tile is no rectangle."}
    dx, dy = (steps if len(steps) == 1 else np.abs(steps)).sum(axis=0).tolist()
    return {"period": len(phases), "unit": _rle(phases[0]), "unit_dx": dx, "unit_dy": dy}


def _rle(cells: Cells) -> str:
    return runs_of(in_order(cells) - bounds(cells)[:2]).replace("\n", "")
