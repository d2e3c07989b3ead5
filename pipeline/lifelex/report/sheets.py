"""A file that was split into exhibits, drawn whole again."""

from dataclasses import dataclass
from typing import NamedTuple

from lifecore import formats
from lifecore.display.drawing import strokes
from lifelex.report.pages import Page

_MOST_CELLS = 200_000  # that are drawn; a larger sheet shows only the boxes
_MARGIN = 2  # cells around each exhibit


class Exhibit(NamedTuple):
    page: Page
    box: tuple[int, int, int, int]  # with its margin
    path: str  # of its cells, for SVG


@dataclass(frozen=True)
class Sheet:
    exhibits: list[Exhibit]

    @property
    def first(self) -> Page:
        return self.exhibits[0].page

    @property
    def box(self) -> tuple[int, int, int, int]:
        boxes = [exhibit.box for exhibit in self.exhibits]
        left, top = min(x for x, _, _, _ in boxes), min(y for _, y, _, _ in boxes)
        right = max(x + width for x, _, width, _ in boxes)
        bottom = max(y + height for _, y, _, height in boxes)
        return left, top, right - left, bottom - top


def sheets_of(pages: list[Page]) -> list[Sheet]:
    """One for each file that has several exhibits."""
    firsts = (page for page in pages if page.sheet_slug and page is page.diagrams[0])
    return [_sheet([one for one in page.diagrams if one.is_exhibit]) for page in firsts]


def _sheet(pages: list[Page]) -> Sheet:
    is_drawn = sum(page.row["population"] for page in pages) <= _MOST_CELLS
    return Sheet([_exhibit(page, is_drawn) for page in pages])


def _exhibit(page: Page, is_drawn: bool) -> Exhibit:
    row = page.row
    x, y = row["exhibit_x"], row["exhibit_y"]
    box = x - _MARGIN, y - _MARGIN, row["width"] + 2 * _MARGIN, row["height"] + 2 * _MARGIN
    if not (is_drawn and row["rle"]):
        return Exhibit(page, box, "")
    return Exhibit(page, box, strokes(formats.read(row["rle"]).pattern.cells_in_box()))
