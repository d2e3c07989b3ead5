"""This module defines what every reader returns, and the limits that bound its memory.

Each format's module has `recognises(text, start)`, where `start` is the offset of the first
line that is not a comment, and `read(text, override)`. Lines end in a bare line feed by then.
"""

from typing import NamedTuple

from lifecore.errors import PatternError, TooLargeError
from lifecore.rule import Rule, parse_with_states
from lifecore.shapes.cells import MAX_CELLS, NO_CELLS, Cells
from lifecore.shapes.quadtree import Quadtree

MAX_SPAN = 10**18  # keeps the sum of a coordinate and a run inside int64
MAX_LINES = 2_000_000  # of those held one by one, at some 100 bytes each however short


class Notes(NamedTuple):
    """Notes are what a file says about its pattern, besides the cells and the rule."""

    comments: str = ""
    title: str = ""
    author: str = ""
    generation: int = 0


NO_NOTES = Notes()


class Contents(NamedTuple):
    """The contents of a file are one pattern, as a reader returns it.

    Its cells are in reading order, and have yet to be moved by `shift`. The shift is None if the
    file does not say where they belong.
    """

    shape: Cells | Quadtree
    rule: Rule
    notes: Notes
    shift: tuple[int, int] | None = (0, 0)  # apart from the cells, since it may not fit in int64
    marked: Cells = NO_CELLS  # dead cells that a History rule marks
    dividers: Cells = NO_CELLS  # cells in its boundary state, which the caller must allow


def rule_and_states(stated: str | None, override: Rule | None) -> tuple[Rule, int]:
    """Returns the rule to run, and the number of states in which the file writes its cells.

    An `override` replaces the stated rule, which then need not be one that can be run.
    """
    try:
        rule, states = parse_with_states(stated or "B3/S23")
    except PatternError:
        if not override:
            raise
        return override, 2
    return override or rule, states


def generation_to_write(notes: Notes, rule: Rule) -> int:
    """Returns the generation to put in a file, one later if the background needs it.

    Only an odd generation tells a reader that a blinking background is alive.
    """
    return notes.generation + (notes.generation + rule.is_odd) % rule.background_period


def check_count(count: int, limit: int, things: str) -> None:
    """Refuses a count of lines, nodes or other `things` that is past its limit."""
    if count > limit:
        raise TooLargeError(f"the pattern is past the limit of {limit:,} {things}")


def check_population(population: int) -> None:
    """Refuses a list of cells that is too long to hold."""
    if population > MAX_CELLS:
        raise TooLargeError(
            f"the pattern has more than {MAX_CELLS:,} cells; only a macrocell file may have more"
        )


def check_span(distance: int) -> None:
    """Refuses a cell that is too far out for a list of cells."""
    if distance >= MAX_SPAN:
        raise TooLargeError("the pattern spans 10^18 cells or more; only a macrocell file may")
