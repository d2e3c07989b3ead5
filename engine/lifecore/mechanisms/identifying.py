"""Saying what an analysed pattern is: its mechanism, if it shows one, and its category."""

from dataclasses import replace
from threading import Event

from lifecore.engines.work import Meter, OutOfWorkError, check_effort, memory_for
from lifecore.errors import NotEstablishedError, TooLargeError
from lifecore.mechanisms.categories import category_of
from lifecore.mechanisms.endless import pieces
from lifecore.mechanisms.reactions.diagram import cut
from lifecore.mechanisms.reactions.row import reaction_in
from lifecore.mechanisms.runner import Runner
from lifecore.pattern import Pattern
from lifecore.results.analysis import Analysis
from lifecore.results.mechanism import Hints, Mechanism
from lifecore.shapes.cells import NO_CELLS

_MOST_CELLS, _WIDEST = 100_000, 1 << 28
_WORK = 5_000_000  # at effort 1, to recognise a mechanism and for each group of its figures
_GIVEN_UP = OutOfWorkError, TooLargeError, NotEstablishedError


def identified(analysis: Analysis, hints: Hints, effort: float, stop: Event | None) -> Analysis:
    """Returns the analysis with its `mechanism` and `category`.

    If the search for a mechanism gives up, its `detail` says so.
    """
    mechanism, is_tile, detail = None, False, analysis.detail
    try:
        mechanism = _as_a_tile(analysis, hints, effort, stop)
        is_tile = mechanism is not None and mechanism.kind == "agar"
        mechanism = mechanism or _as_drawn(analysis, hints, effort, stop)
    except _GIVEN_UP as error:
        reason = f"The search for a mechanism gave up: {str(error) or 'more effort is needed'}."
        detail = f"{detail} {reason}" if detail else reason
    category = "agar" if is_tile else category_of(analysis, mechanism)
    return replace(analysis, mechanism=mechanism, category=category, detail=detail)


def _as_a_tile(
    analysis: Analysis, hints: Hints, effort: float, stop: Event | None
) -> Mechanism | None:
    """Cells alone do not show that they are a tile. Only a torus or a hint can say so."""
    pattern = analysis.pattern
    if pattern.rule.blinks or not pattern.population:
        return None
    if pattern.rule.grid:
        return pieces.on_a_torus(analysis)
    if not hints.tile:
        return None
    return pieces.tile(pattern.cells, *hints.tile, effort, _runner(pattern, effort, stop))


def _as_drawn(
    analysis: Analysis, hints: Hints, effort: float, stop: Event | None
) -> Mechanism | None:
    pattern, is_settled = analysis.pattern, analysis.stabilizes_at == 0
    is_at_work = is_settled and analysis.fate not in ("still_life", "oscillator", "disperses")
    if pattern.rule.blinks or pattern.rule.grid or is_at_work:
        return None
    runner, cells, reaction = _runner(pattern, effort, stop), pattern.cells_in_box(), None
    if analysis.stabilizes_at:
        left, top, _, _ = pattern.bounds
        marked = hints.marked.moved(-left, -top).cells if hints.marked else NO_CELLS
        diagram = cut(cells, marked, runner)
        reaction = diagram and reaction_in(diagram, analysis, runner)
    if reaction and not (reaction.consumed and reaction.ships == 1):
        return reaction
    endless = pieces.piece(cells, is_settled, effort, _runner(pattern, effort, stop))
    # One ship that uses up a long row of objects has lit a fuse.
    is_lit = endless is not None and endless.speed is not None
    return endless if is_lit or not reaction else reaction


def _runner(pattern: Pattern, effort: float, stop: Event | None) -> Runner:
    """Returns a runner with a new budget, unless the pattern is past the limits of the search."""
    if pattern.population > _MOST_CELLS or max(pattern.bounds[2:]) > _WIDEST:
        raise TooLargeError(f"the pattern has over {_MOST_CELLS:,} cells, or is over 2^28 wide")
    return Runner(pattern.rule, Meter(_WORK * check_effort(effort), stop, memory_for(effort)))
