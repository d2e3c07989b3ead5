"""From an analysis to the mechanism that its pattern shows, if any."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from threading import Event

from lifecore.analysis import Analysis
from lifecore.cells import Cells
from lifecore.engines.work import Meter, OutOfWorkError, check_effort, memory_for
from lifecore.errors import NotEstablishedError, TooLargeError
from lifecore.fate.describe.attempts import Attempts
from lifecore.fate.verify.motion import Columns
from lifecore.mechanism import Mechanism
from lifecore.mechanisms import devices, endless
from lifecore.mechanisms.bench import Bench
from lifecore.mechanisms.diagram import split
from lifecore.mechanisms.marks import marks
from lifecore.mechanisms.syntheses import synthesis
from lifecore.pattern import Pattern

_MOST_CELLS, _WIDEST = 100_000, 1 << 28
_WORK = 5_000_000  # at effort 1, to recognise a mechanism and for each group of its figures
_GIVEN_UP = OutOfWorkError, TooLargeError, NotEstablishedError


def recognise(analysis: Analysis, effort: float, stop: Event | None) -> Mechanism | None:
    pattern, is_settled = analysis.pattern, analysis.stabilizes_at == 0
    if pattern.rule.blinks:
        return None
    if pattern.rule.grid:
        return _agreed([found], []) if (found := endless.on_a_torus(analysis)) else None
    is_at_work = analysis.fate in ("spaceship", "linear_growth", "quadratic_growth")
    if not _is_within_limits(pattern) or (is_settled and is_at_work):
        return None
    cells = pattern.cells_in_box()
    if analysis.evidence and not is_settled:
        with suppress(*_GIVEN_UP):
            if mechanism := _with_inputs(cells, analysis, _bench(pattern, effort, stop)):
                return mechanism
    with suppress(*_GIVEN_UP):
        if ends := endless.piece(cells, is_settled, _bench(pattern, effort, stop)):
            return _agreed(ends, [])
    return None


def agar_of(tile: Pattern, width: int, height: int) -> Mechanism | None:
    with suppress(*_GIVEN_UP):
        if _is_within_limits(tile) and not (tile.rule.grid or tile.rule.blinks):
            found = endless.tile(tile.cells, width, height, _bench(tile, 1, None))
            return Mechanism(**found) if found else None
    return None


def _is_within_limits(pattern: Pattern) -> bool:
    return 0 < pattern.population <= _MOST_CELLS and max(pattern.bounds[2:]) <= _WIDEST


def _bench(pattern: Pattern, effort: float, stop: Event | None) -> Bench:
    return Bench(pattern.rule, memory_for(effort), Meter(_WORK * check_effort(effort), stop))


def _with_inputs(cells: Cells, analysis: Analysis, bench: Bench) -> Mechanism | None:
    attempt = Attempts(bench.meter, bench.meter.budget)
    if not (diagram := split(cells, bench)):
        return None
    if found := attempt("test of whether the parts recover", devices.cycles_in, diagram, bench):
        cycles, ships = found
        marked = marks(ships, [one for cycle in cycles for one in cycle], [])
        variants = [
            devices.figures(one, bench, attempt) | {"variants": len(cycles)} for one in cycles
        ]
    elif diagram.actives or diagram.ghosts:
        return None
    else:
        may_be_device = bool(attempt.reasons)
        figures, ships, made = synthesis(diagram, analysis, bench.meter, attempt)
        variants, marked = [figures], marks(ships, [], made)
        if not ships or (may_be_device and figures["kind"] == "collision"):
            return None
    arrival: Columns = {"ships": len(ships), "marks": marked}
    if ships:
        come = bench.come_from_infinity
        arrival["from_infinity"] = attempt("from_infinity", come, ships, diagram.parts)
    return _agreed([one | arrival for one in variants], attempt.reasons)


def _agreed(variants: Sequence[Columns], reasons: list[str]) -> Mechanism:
    """The figures that all the variants have. A mixture of kinds is the most general of them."""
    found: Columns = {}
    reasons = reasons + [one["detail"] for one in variants if one.get("detail")]
    for name in dict.fromkeys(name for one in variants for name in one if name != "detail"):
        values = {one.get(name) for one in variants}
        if len(values) == 1:
            found[name] = values.pop()
        elif name == "kind":
            found[name] = "conduit"
        elif name in ("inputs", "outputs"):
            found[name] = tuple(sorted(reduce(or_, map(Counter, values)).elements()))
        else:
            known = ", ".join(map(str, sorted(value for value in values if value is not None)))
            reasons.append(f"No {name}: its variants differ, and some have {known}.")
    return Mechanism(**found, detail=" ".join(dict.fromkeys(reasons)) or None)
