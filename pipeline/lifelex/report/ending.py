"""The generation at which a pattern settles, worked out when the site is built."""

from dataclasses import dataclass

from lifecore import Pattern
from lifecore.display.drawing import png
from lifecore.stepping.course import Course
from lifelex.report import player
from lifelex.report.running import TOO_COSTLY, course_of
from lifelex.tables.parquet import Row

POSTER_SIZE = 960, 640

_WORK = 100_000_000
# The player is handed a slightly earlier generation, so that it can step back at once.
_LONGEST_RUN_UP, _CELLS_IN_RUN_UP = 64, 100_000
_RUNG, _RUNGS = 8, 3  # and some that are each so many times further back
_FLIGHT = 256  # generations in which a ship leaves the place where it was
_LATEST_PLAYED = 1 << 52  # JavaScript's numbers are exact up to here


@dataclass(frozen=True)
class EndingView:
    """Either a frame for the player, with the box that is worth looking at, or a picture."""

    frame: player.Json | None = None
    picture: bytes | None = None


def ending_of(start: Pattern, row: Row) -> EndingView | None:
    """None if there is no later generation to show, or it takes too much work to reach."""
    if not (settles := row["stabilizes_at"]):
        return None
    origin = player.origin_of(start)
    cells = max(row["final_population"] or 0, start.population, 1)
    run_up = min(settles, _LONGEST_RUN_UP, _CELLS_IN_RUN_UP // cells)
    try:
        run = course_of(start, _WORK)
        earlier, now = [], 0
        for generation in _rungs(settles, run_up, cells):
            run.advance(generation - now)
            earlier.append((Pattern(run.shape(), start.rule), now := generation))
        run.advance(settles - run_up - now)
        before = Pattern(run.shape(), start.rule)
        run.advance(run_up)
        settled = Pattern(run.shape(), start.rule)
        is_small = all(player.can_play(one, origin) for one in (start, before, settled))
        if not is_small or settles > _LATEST_PLAYED:
            return EndingView(picture=png(settled, *POSTER_SIZE, fill=True))
        ash = _ash(settled, run, row["period"] or 1) if row["fate"] == "disperses" else settled
    except TOO_COSTLY:
        return None
    frame = player.frame(before, settles - run_up, origin)
    frames = [player.frame(*one, origin) for one in earlier if player.can_play(one[0], origin)]
    return EndingView(frame | {"box": player.box_of(ash, origin), "earlier": frames})


def _rungs(settles: int, run_up: int, cells: int) -> list[int]:
    """Generations ever further back, so that stepping back never has to start from far off."""
    distances = (max(run_up, 1) * _RUNG**power for power in range(_RUNGS, 0, -1))
    is_slow = settles * cells > _RUNG * _CELLS_IN_RUN_UP
    return [settles - distance for distance in distances if is_slow and 2 * distance < settles]


def _ash(settled: Pattern, run: Course, period: int) -> Pattern:
    """The cells that stay, if there are any: ships may be so far off that these would be a dot."""
    run.advance(period * -(-_FLIGHT // period))
    staying = settled & Pattern(run.shape(), settled.rule)
    return staying if staying.population else settled
