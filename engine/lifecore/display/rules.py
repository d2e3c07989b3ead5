"""This module describes a rule and its grid in plain words."""

from collections.abc import Iterator

import numpy as np

from lifecore.display.words import listed
from lifecore.rule import LIFE, BoundedGrid, Rule
from lifecore.rule.neighbourhoods import ALL, CENTRE, HEXAGONAL, VON_NEUMANN
from lifecore.rule.spelling import NAMES

_NEIGHBOURS = {HEXAGONAL: ", of the 6 on a hexagonal grid", VON_NEUMANN: ", of the 4 at its sides"}
_GRIDS = {
    "P": "a bounded plane{size}, with dead cells all round",
    "T": "a torus{size}: what leaves by one edge comes back at the opposite one",
    "K": "a Klein bottle{size}: its edges are joined, one pair with a twist",
    "C": "a cross-surface{size}: its edges are joined, both pairs with a twist",
    "S": "a sphere{size}: its top edge is joined to its left, and its right to its bottom",
}


def rule_in_words(rule: Rule) -> str:
    """Returns a few sentences about a rule, or an empty string for Life on the plane."""
    return " ".join(_sentences(rule))


def _sentences(rule: Rule) -> Iterator[str]:
    if rule.unbounded() != LIFE:
        names = (f"{name} ({known})" for name, known in NAMES.items() if known == rule.spelling)
        yield f"Its rule is not Life but {next(names, rule.spelling)}: {_births_and_deaths(rule)}."
    if rule.table[0]:
        background = "blinks" if rule.blinks else "is alive"
        yield f"Empty space {background}, so the cells shown are those that differ from it."
    if rule.grid:
        yield f"It runs on {_grid(rule.grid)}."


def _births_and_deaths(rule: Rule) -> str:
    table = np.frombuffer(rule.table, np.uint8)
    counts = np.bitwise_count(ALL & rule.neighbours)
    halves = []
    for centre in (0, CENTRE):
        has_centre = centre == ALL & CENTRE
        alive = set(counts[has_centre & (table == 1)].tolist())
        dead = set(counts[has_centre & (table == 0)].tolist())
        if alive & dead:
            return "a cell's future depends on how its live neighbours lie, not just on how many"
        halves.append(listed([str(count) for count in sorted(alive)]).replace("and", "or"))
    born = f"is born with {halves[0]} live neighbours" if halves[0] else "is never born"
    survives = f"survives with {halves[1]}" if halves[1] else "never survives"
    return f"a cell {born} and {survives}{_NEIGHBOURS.get(rule.neighbours, '')}"


def _grid(grid: BoundedGrid) -> str:
    if grid.endless_axis is None:
        return _GRIDS[grid.topology].format(size=f" of {grid.width:,} by {grid.height:,} cells")
    side = f"{max(grid.sides):,} cells"
    if grid.topology == "T":
        return f"an endless tube, {side} round"
    return f"an endless strip, {side} across, with dead cells on both sides"
