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


def study(subject: tuple[Row, Row | None, str | None]) -> Study:
    """From the pattern's row, that of its mechanism, and its certificate."""
    row, mechanism, certificate = subject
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
        endless = endless_of(mechanism, start) if mechanism else None
        if mechanism and endless:
            animation["endless"], piece = endless
            # A finite object, such as a long boat, opens as itself.
            animation["opensEndless"] = row["category"] in (mechanism["kind"], None)
            if animation["opensEndless"]:
                files[".png"] = png(piece, *_THUMBNAIL_SIZE, fill=True)
    else:
        files = {".png": png(start, *POSTER_SIZE, fill=True), ".rle": row["rle"].encode()}
    if ending and ending.picture:
        files[".end.png"] = ending.picture
    return Study(files, population_curve(start, row, certificate), animation, bool(ending))


def icon(apgcode: str) -> bytes | None:
    """A picture of a census object, unless its code is of the kind that holds no cells."""
    try:
        return png(formats.read(apgcode).pattern, *_ICON_SIZE, fill=True)
    except PatternError:
        return None
