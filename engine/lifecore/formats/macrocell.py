"""Golly's macrocell format is a quadtree, with one node a line and children before their parent.

A line is an 8 x 8 picture such as `.*$..*$***$`, or `level nw ne sw se` with the children's
numbers, 0 for empty. Files with more states have no pictures, and list states at level 1.
Up to our 16 x 16 leaves, a square is held as one integer, with bit `16 * y + x` for each cell.
"""

import re
from array import array

import numpy as np

from lifecore.errors import PatternError, TooLargeError
from lifecore.formats import centring, hash_lines, symbols
from lifecore.formats.common import (
    NO_NOTES,
    Contents,
    Notes,
    check_count,
    generation_to_write,
    rule_and_states,
)
from lifecore.rule import Rule
from lifecore.shapes.cells import NO_CELLS
from lifecore.shapes.quadtree import LEAF_LEVEL, MAX_LEVEL, MAX_NODES, Quadtree

_MARK = re.compile(r"\[M\d\]", re.I)
_OUR_MARK = "[M2] (lifelex)"
_LINE = re.compile(r"\S.*")
_PICTURE = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"\s+".join([r"([0-9]{1,18})"] * 5))
_GENERATION = re.compile(r"g\s*+(\d{1,4000})", re.I)
_TIMELINE = re.compile(r"frames\s++(\d{1,18})", re.I)
_FRAME = re.compile(r"frame\s++\d++\s++(\d{1,18})", re.I)
_RULE_TAGS = "Rr"
_TO_BITS, _FROM_BITS = str.maketrans(".*", "01"), str.maketrans("01", ".*")
_ROWS = [f"{row:08b}"[::-1].translate(_FROM_BITS).rstrip(".") + "$" for row in range(256)]


def recognises(text: str, start: int) -> bool:
    """Tells whether the data begins with the format's mark, such as `[M2]`."""
    return bool(_MARK.match(text, start))


def read(text: str, override: Rule | None) -> Contents:
    """Reads a macrocell file as a tree, without listing its cells."""
    check_count(text.count("\n"), MAX_NODES, "lines")
    settings, text = hash_lines.split(text)
    rule, states = rule_and_states(hash_lines.rule(settings, _RULE_TAGS), override)
    generations = _numbers(_GENERATION, settings)
    notes = hash_lines.notes(settings, _RULE_TAGS, generations[-1] if generations else 0)
    nodes = _Nodes(states, allows_boundary=bool(override))
    lines = _LINE.finditer(text)
    mark = next(lines)[0].rstrip()
    for line in lines:
        try:
            nodes.add(line[0].rstrip())
        except PatternError as error:
            number = text.count("\n", 0, line.start()) + 1
            raise type(error)(f"macrocell line {number}, {line[0][:40]!r}, {error}") from None
    _check_whole(nodes.levels, settings)
    if len(nodes.levels) == 1:
        return Contents(NO_CELLS, rule, notes)
    # lifelex 0.1.0 gave the corner in a comment. Golly heeds none, so we heed nobody else's.
    position = hash_lines.position(settings) if mark == _OUR_MARK else None
    return Contents(nodes.tree(*position or centring.corner(nodes.levels[-1])), rule, notes)


def _numbers(setting: re.Pattern[str], lines: list[str]) -> list[int]:
    return [int(found[1]) for found in map(setting.match, lines) if found]


def _check_whole(levels: list[int], settings: list[str]) -> None:
    """Refuses a file that has been cut off.

    In a whole file, the last node is the root of all the others, or of those after a timeline's
    frames.
    """
    frames = _numbers(_FRAME, settings)
    if len(frames) < sum(_numbers(_TIMELINE, settings)):
        raise PatternError("the macrocell is cut off: its timeline lacks frames")
    if max(levels[max(frames, default=0) + 1 : -1], default=-1) >= levels[-1]:
        raise PatternError("the macrocell is cut off: its last node is not the root of the others")


class _Nodes:
    """This holds the nodes that have been read so far, by their numbers in the file."""

    def __init__(self, states: int, allows_boundary: bool) -> None:
        self.levels = [0]
        self._states = states
        self._allows_boundary = allows_boundary
        # Below a leaf's level, the cells. From there on, a place among the leaves or the branches.
        self._values = [0]
        self._leaves = bytearray()
        self._branches = array("i")

    def add(self, line: str) -> None:
        found = _NODE.fullmatch(line)
        level, value = self._node(found) if found else _picture(line)
        self.levels.append(level)
        self._values.append(self._leaf(value) if level == LEAF_LEVEL else value)

    def _node(self, found: re.Match[str]) -> tuple[int, int]:
        """Checks a line of five numbers, and returns its node's level and value."""
        level, *children = map(int, found.groups())
        if level > MAX_LEVEL:
            raise TooLargeError(f"is wider than the limit of 2^{MAX_LEVEL} cells")
        if level == 0 or (level == 1 and max(children) >= self._states):
            raise PatternError("has a level or a cell state that the rule lacks")
        if level == 1 and symbols.BOUNDARY in children and not self._allows_boundary:
            raise PatternError(f"has {symbols.BOUNDARY_FAULT}")
        for child in children if level > 1 else ():
            if child and (child >= len(self.levels) or self.levels[child] != level - 1):
                raise PatternError("has a child that is not an earlier node of half its width")
        nw, ne, sw, se = [child % 2 if level == 1 else self._values[child] for child in children]
        if level > LEAF_LEVEL:
            self._branches.extend((level, nw, ne, sw, se))
            return level, len(self._branches) // 5
        half = 1 << level - 1
        return level, nw | ne << half | sw << 16 * half | se << 17 * half

    def _leaf(self, square: int) -> int:
        self._leaves += square.to_bytes(32, "little")
        return len(self._leaves) // 32

    def tree(self, left: int, top: int) -> Quadtree:
        """Returns the last node as a Quadtree, whose ids put leaves first and end in a branch."""
        level, value = self.levels[-1], self._values[-1]
        if level <= LEAF_LEVEL:
            leaf = value if level == LEAF_LEVEL else self._leaf(value)
            self._branches = array("i", (LEAF_LEVEL + 1, leaf, 0, 0, 0))
        leaves = np.frombuffer(self._leaves, "<u2").astype(np.uint16, copy=False).reshape(-1, 16)
        nodes = np.frombuffer(self._branches, np.int32).reshape(-1, 5)
        if max(self.levels) > level:  # a timeline's larger frames, which no Quadtree has
            nodes[nodes[:, 0] > nodes[-1, 0]] = LEAF_LEVEL + 1, 0, 0, 0, 0
        children = nodes[:, 1:]
        children[(nodes[:, :1] > LEAF_LEVEL + 1) & (children > 0)] += len(leaves)
        return Quadtree(leaves, nodes, left, top)


def _picture(line: str) -> tuple[int, int]:
    """Returns the level and the cells of an 8 x 8 picture."""
    if not _PICTURE.fullmatch(line):
        raise PatternError("is neither an 8 x 8 picture nor five numbers")
    bits = "".join([row.ljust(16, ".") for row in line.split("$")])
    return 3, int(bits[::-1].translate(_TO_BITS), 2)


def write(tree: Quadtree, rule: Rule, notes: Notes = NO_NOTES) -> str:
    """Returns the text of a macrocell file that has the cells where Golly will find them."""
    number = generation_to_write(notes, rule)
    generation = f"#G {number}\n" if number else ""
    # Of a macrocell's comments, Golly shows and keeps only those that begin with `#C`.
    header = f"{_OUR_MARK}\n#R {rule}\n{generation}{hash_lines.write(notes, '#C#N', '#C#O')}"
    if not tree.population:
        return header
    numbers: dict[str, int] = {}

    def add(line: str) -> int:
        return numbers.setdefault(line, len(numbers) + 1) if line else 0

    def add_node(level: int, children: list[int]) -> int:
        return add(" ".join(map(str, [level, *children]))) if any(children) else 0

    def add_picture(rows: list[int]) -> int:
        picture = "".join([_ROWS[row] for row in rows]).rstrip("$")
        return add(picture and picture + "$")

    leaves, levels = centring.centred(tree)
    # Each leaf's bytes, regrouped as four quarters of eight rows.
    halves = leaves.astype("<u2").view(np.uint8).reshape(-1, 2, 8, 2)
    quarters = halves.transpose(0, 1, 3, 2).reshape(-1, 4, 8)
    below = [add_node(LEAF_LEVEL, list(map(add_picture, leaf.tolist()))) for leaf in quarters]
    for level, nodes in enumerate(levels, LEAF_LEVEL + 1):
        below = [add_node(level, children) for children in np.array(below)[nodes].tolist()]
    return header + "\n".join(numbers) + "\n"
