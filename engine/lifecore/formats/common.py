"""What every reader gives, and the limits that bound its memory.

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
    """What a file says of its pattern."""

    comments: str = ""
    title: str = ""
    author: str = ""
    generation: int = 0


NO_NOTES = Notes()


class Contents(NamedTuple):
    """A pattern as read. Cells are in reading order, and belong `shift` from where they are.

    A shift of None is a file that does not say where they belong.
    """

    shape: Cells | Quadtree
    rule: Rule
    notes: Notes
    shift: tuple[int, int] | None = (0, 0)  # apart from the cells, since it may not fit in int64
    marked: Cells = NO_CELLS  # dead cells that a History rule marks
    dividers: Cells = NO_CELLS  # cells in its boundary state, which the caller must allow


def rule_and_states(stated: str | None, override: Rule | None) -> tuple[Rule, int]:
    """The rule to run, and the number of states that the file's own rule writes its cells in."""
    try:
        rule, states = parse_with_states(stated or "B3/S23")
    except PatternError:
        if not override:
            raise
        return override, 2
    return override or rule, states


def generation_to_write(notes: Notes, rule: Rule) -> int:
    """Only its being odd tells a reader that a blinking background is alive."""
    return notes.generation + (notes.generation + rule.is_odd) % rule.background_period


def check_count(count: int, limit: int, things: str) -> None:
    """Refuse too many lines or nodes."""
    if count > limit:
        raise TooLargeError(f"the pattern is past the limit of {limit:,} {things}")


def check_population(population: int) -> None:
    """Refuse a list of cells that is too long to hold."""
    if population > MAX_CELLS:
        raise TooLargeError(
            f"the pattern has more than {MAX_CELLS:,} cells; only a macrocell file may have more"
        )


def check_span(distance: int) -> None:
    """Refuse a cell that is too far out for a list of cells."""
    if distance >= MAX_SPAN:
        raise TooLargeError("the pattern spans 10^18 cells or more; only a macrocell file may")
