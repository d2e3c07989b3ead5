"""This module puts boxes in the order in which a person would read them on a page."""

from collections.abc import Sequence

Box = tuple[int, int, int, int]  # left, top, width and height


def reading_order(boxes: Sequence[Box]) -> list[int]:
    """Returns the places of some boxes in their list: row by row, and from left to right.

    A row begins with the highest box that is left. It takes in each box whose middle is above the
    bottom of the row so far, or whose top is above the middle of its first.
    """
    rows: list[list[int]] = []
    bottom = middle = 0
    for place in sorted(range(len(boxes)), key=lambda place: boxes[place][1]):
        _, top, _, height = boxes[place]
        if not rows or (top + height // 2 >= bottom and top > middle):
            rows.append([])
            bottom, middle = top, top + height // 2
        rows[-1].append(place)
        bottom = max(bottom, top + height)
    return [place for row in rows for place in sorted(row, key=lambda place: boxes[place])]
