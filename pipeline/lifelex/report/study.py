"""All that a page needs of a pattern's cells. This is the costly part of a build."""

import json
from dataclasses import dataclass, field

from lifecore import PatternError, formats
from lifecore.display.drawing import png
from lifelex.report import player
from lifelex.report.curve import Curve, population_curve
from lifelex.report.ending import POSTER_SIZE, ending_of
from lifelex.report.endless import endless_of
from lifelex.tables.parquet import Row

_THUMBNAIL_SIZE, _ICON_SIZE = (320, 240), (96, 96)


@dataclass(frozen=True)
class Study:
    files: dict[str, bytes] = field(default_factory=dict)  # by suffix
    curve: Curve | None = None
    animation: player.Json | None = None
    has_ending: bool = False


def study(rows: tuple[Row, Row | None]) -> Study:
    """From the pattern's row, and that of its mechanism."""
    row, mechanism = rows
    if not row["rle"]:
        return Study()
    start = formats.read(row["rle"]).pattern
    origin, ending, animation = player.origin_of(start), ending_of(start, row), None
    if player.can_play(start, origin):
        files = {".png": png(start, *_THUMBNAIL_SIZE, fill=True)}
        animation = {
            "world": player.world(start.rule),
            "start": player.frame(start, 0, origin),
            "ending": ending and ending.frame,
            "settles": row["stabilizes_at"],
            **{column: row[column] for column in ("fate", "period", "dx", "dy")},
        }
        if mechanism and mechanism["marks"]:
            animation["marks"] = json.loads(mechanism["marks"])
        if mechanism and (endless := endless_of(mechanism, start.rule)):
            animation["endless"], files[".png"] = (
                endless[0],
                png(endless[1], *_THUMBNAIL_SIZE, fill=True),
            )
    else:
        files = {".png": png(start, *POSTER_SIZE, fill=True), ".rle": row["rle"].encode()}
    if ending and ending.picture:
        files[".end.png"] = ending.picture
    return Study(files, population_curve(start, row), animation, bool(ending))


def icon(apgcode: str) -> bytes | None:
    """A picture of a census object, unless its code is of the kind that holds no cells."""
    try:
        return png(formats.read(apgcode).pattern, *_ICON_SIZE, fill=True)
    except PatternError:
        return None
