"""Running an explosion, whose cost goes as the cube of the time, to draw it."""

from lifecore import Analysis, Pattern, TooLargeError
from lifecore.display.words import number
from lifelex.system.console import progress_bar

_MOST_WORK = 3e12  # at effort 1: the area of its last box, times the generations
_MOST_CELLS = 30_000_000
_SAMPLE = 512  # generations


def check_reach(analysis: Analysis, generation: int, effort: float) -> None:
    """Refuse at once what would take over a minute or so, or too much memory."""
    time = max(_SAMPLE, (analysis.generations_run or 0) // 4)
    if analysis.trend != "explosive" or generation <= time:
        return
    then = analysis.pattern.advance(time)
    by_work = (effort * _MOST_WORK / max(then.width * then.height * time, 1)) ** (1 / 3)
    by_cells = (effort * _MOST_CELLS / max(then.population, 1)) ** (1 / 2)
    if generation > (reach := int(float(f"{time * min(by_work, by_cells):.2g}"))):
        raise TooLargeError(
            f"it explodes, so it is drawn only up to generation {number(reach)}, and not at"
            f" {number(generation)}; --effort raises that limit"
        )


def advanced(analysis: Analysis, generation: int) -> Pattern:
    """Its pattern at that generation. An explosion gets there with a progress bar."""
    if analysis.trend != "explosive":
        return analysis.pattern.advance(generation)
    pattern, now = analysis.pattern, 0
    with progress_bar("Running", 10, " tenths") as advance:
        for tenths in range(1, 11):
            later = round(generation * (tenths / 10) ** (1 / 3))
            pattern, now = pattern.advance(later - now), later
            advance(1)
    return pattern
