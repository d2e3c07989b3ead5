"""Golly's macrocell format: a quadtree, one node a line, children before their parent.

A line is an 8 x 8 picture such as `.*$..*$***$`, or `level nw ne sw se` with the children's
numbers, 0 for empty. Files with more states have no pictures, and list states at level 1.
Up to our 16 x 16 leaves, a square is held as one integer, with bit `16 * y + x` for each cell.
"""

import re

import numpy as np

from lifecore.errors import PatternError, TooLargeError
from lifecore.formats.common import PatternFile, parse_rule, position_line, split_notes
from lifecore.pattern import Pattern
from lifecore.quadtree import LEAF_LEVEL, MAX_LEVEL, Quadtree

_PICTURE = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"\s+".join([r"([0-9]{1,18})"] * 5))
_TO_BITS, _FROM_BITS = str.maketrans(".*", "01"), str.maketrans("01", ".*")
_ROWS = [f"{row:08b}"[::-1].translate(_FROM_BITS).rstrip(".") + "$" for row in range(256)]


def recognises(text: str, start: int) -> bool:
    """Whether the data begins with the format's mark."""
    return text[start : start + 4].upper() == "[M2]"


def read(text: str) -> PatternFile:
    """Read a macrocell file as a tree, without listing its cells."""
    notes, text = split_notes(text)
    rule, states = parse_rule(notes.rule)
    lines = [(n, line) for n, line in enumerate(map(str.strip, text.split("\n")), 1) if line][1:]
    if not lines:
        return PatternFile(Pattern.from_cells([], rule), notes.comments)
    levels, squares, nodes = [0], [0], [[0] * 5]  # by the file's node number
    for number, line in lines:
        try:
            node, square = _parse_line(line, states, levels, squares)
        except PatternError as error:
            raise type(error)(f"macrocell line {number}, {line[:40]!r}, {error}") from None
        levels.append(node[0])
        squares.append(square)
        nodes.append(node)
    if max(levels[:-1]) >= levels[-1]:
        raise PatternError("the macrocell is cut off: its last node is not the root of the others")
    left, top = notes.position or _centred(levels[-1])
    return PatternFile(Pattern.from_tree(_tree(nodes, squares, left, top), rule), notes.comments)


def _parse_line(
    line: str, states: int, levels: list[int], squares: list[int]
) -> tuple[list[int], int]:
    """A line's level and children, and its cells if it is no larger than a leaf."""
    if not (found := _NODE.fullmatch(line)):
        if not _PICTURE.fullmatch(line):
            raise PatternError("is neither an 8 x 8 picture nor five numbers")
        bits = "".join([row.ljust(16, ".") for row in line.split("$")])
        return [3, 0, 0, 0, 0], int(bits[::-1].translate(_TO_BITS), 2)
    level, *children = node = list(map(int, found.groups()))
    if level > MAX_LEVEL:
        raise TooLargeError(f"is wider than the limit of 2^{MAX_LEVEL} cells")
    if level == 0 or (level == 1 and max(children) >= states):
        raise PatternError("has a level or a cell state that the rule lacks")
    if level > 1 and any(c and (c >= len(levels) or levels[c] != level - 1) for c in children):
        raise PatternError("has a child that is not an earlier node of half its width")
    if level > LEAF_LEVEL:
        return node, 0
    nw, ne, sw, se = (child % 2 if level == 1 else squares[child] for child in children)
    half = 1 << level - 1
    return node, nw | ne << half | sw << 16 * half | se << 17 * half


def _tree(nodes: list[list[int]], squares: list[int], left: int, top: int) -> Quadtree:
    """Renumber the file's nodes as a Quadtree has them: leaves first."""
    if nodes[-1][0] <= LEAF_LEVEL:
        nodes = [*nodes[:-1], [LEAF_LEVEL, 0, 0, 0, 0], [LEAF_LEVEL + 1, len(nodes) - 1, 0, 0, 0]]
    table = np.array(nodes, np.int32)
    leaves = (table[:, 0] == LEAF_LEVEL).nonzero()[0]
    branches = (table[:, 0] > LEAF_LEVEL).nonzero()[0]
    ids = np.zeros(len(table), np.int32)
    ids[np.concatenate([leaves, branches])] = np.arange(len(leaves) + len(branches)) + 1
    table = table[branches]
    table[:, 1:] = ids[table[:, 1:]]
    rows = np.frombuffer(b"".join([squares[n].to_bytes(32, "little") for n in leaves]), "<u2")
    return Quadtree(rows.reshape(-1, 16).astype(np.uint16), table, left, top)


def _centred(level: int) -> tuple[int, int]:
    """Where Golly puts a root's corner: its south-east quarter starts at x = 0, y = 1."""
    half = 1 << level - 1
    return -half, 1 - half


def write(pattern: Pattern) -> str:
    """A macrocell file. The format has no position, so a comment keeps one that is off centre."""
    header = f"[M2] (lifelex)\n#R {pattern.rule}\n"
    if not pattern.population:
        return header
    tree = pattern.tree
    if (tree.left, tree.top) != _centred(tree.level):
        header += position_line(tree.left, tree.top)
    numbers: dict[str, int] = {}

    def add(line: str) -> int:
        return numbers.setdefault(line, len(numbers) + 1) if line else 0

    def add_node(level: int, children: list[int]) -> int:
        return add(" ".join(map(str, [level, *children]))) if any(children) else 0

    def add_picture(rows: list[int]) -> int:
        picture = "".join([_ROWS[row] for row in rows]).rstrip("$")
        return add(picture and picture + "$")

    # Each leaf's bytes, regrouped as four quarters of eight rows.
    halves = tree.leaves.astype("<u2").view(np.uint8).reshape(-1, 2, 8, 2)
    quarters = halves.transpose(0, 1, 3, 2).reshape(-1, 4, 8)
    nodes, first_node = tree.nodes.tolist(), len(tree.leaves) + 1
    used = {first_node + len(nodes) - 1}
    for node_id in reversed(range(first_node, first_node + len(nodes))):
        if node_id in used:
            used.update(nodes[node_id - first_node][1:])
    number_of = {0: 0}
    for node_id in sorted(used - {0}):
        if node_id < first_node:
            level, children = LEAF_LEVEL, list(map(add_picture, quarters[node_id - 1].tolist()))
        else:
            level, *child_ids = nodes[node_id - first_node]
            children = [number_of[child] for child in child_ids]
        number_of[node_id] = add_node(level, children)
    return header + "\n".join(numbers) + "\n"
