"""The one word for what a diagram is, as it is drawn."""

from typing import cast

from lifecore.results.analysis import Analysis, Category
from lifecore.results.mechanism import Mechanism

_ONE_OBJECT = "still_life", "oscillator", "spaceship"
# A pattern is small if it has few cells that are not far apart, or if it fits in a soup's box.
_FEW_CELLS, _SPARSE_SIDE, _DENSE_SIDE = 25, 128, 20
_SPARK_DIES, _METHUSELAH_LIVES = 32, 100  # generations: at the most, and at the least


def category_of(analysis: Analysis, mechanism: Mechanism | None) -> Category | None:
    """Returns the first category that fits a pattern that is no agar's tile."""
    fate, settles = analysis.fate, analysis.stabilizes_at
    if settles == 0 and fate in _ONE_OBJECT:
        return cast(Category, fate)
    if mechanism:
        return mechanism.kind
    if fate == "unsettled":
        return None
    if fate in ("linear_growth", "quadratic_growth"):
        return analysis.growth_kind or "grower"
    if fate in ("sawtooth", "aperiodic"):
        return fate
    if settles is None:
        return "other"
    if settles == 0:
        return "assortment" if fate == "disperses" else "empty"
    return _of_what_settles_later(analysis, settles)


def _of_what_settles_later(analysis: Analysis, settles: int) -> Category:
    pattern = analysis.pattern
    side = max(pattern.width, pattern.height)
    has_few_cells = pattern.population <= _FEW_CELLS and side <= _SPARSE_SIDE
    if has_few_cells and analysis.fate == "dies" and settles <= _SPARK_DIES:
        return "spark"
    is_small = has_few_cells or side <= _DENSE_SIDE
    if is_small and settles >= _METHUSELAH_LIVES:
        return "methuselah"
    return "predecessor" if is_small and analysis.fate in _ONE_OBJECT else "other"
