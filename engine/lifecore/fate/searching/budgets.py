"""The amounts of work that a schedule can give a pattern."""

from dataclasses import dataclass
from functools import lru_cache

from lifecore.engines.work import check_effort

# At effort 1.
_BASE, _BASE_PER_CELL, _MOST_FOR_CELLS = 5_000_000, 500, 2_000_000
_DISORDERLY, _DISORDERLY_PER_CELL = 2_500_000, 2500
_TO_RUN_A_CELL = 32  # for some hundreds of generations, which shows a short period at any size
_MACHINE_PER_CELL, _MACHINE = 12_000, 36_000_000
_DOUBLING, _CYCLES, _NET = 500_000, 8_000_000, 5_000_000
_CEILING = 200_000_000
_DESCRIBING = 20_000_000


@dataclass(frozen=True)
class Budgets:
    effort: float
    disorderly: float  # for any pattern; more while it keeps showing laws of growth
    base: float  # for one that is level, spreads as a breeder does, or has members that are proved
    machine: float  # for one that is also large
    doubling: float  # after all that, for each doubling of the time of one that is still growing
    cycles: float  # for all of those, and the search for cycles that lengthen
    net: float  # likewise for the search for a net
    ceiling: float  # for a candidate that looks like being proved
    describing: float  # for each group of columns, unless the proof took more

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, population: int, effort: float) -> "Budgets":
        check_effort(effort)
        base = _BASE + min(_BASE_PER_CELL * population, _MOST_FOR_CELLS)
        base = max(base, min(_TO_RUN_A_CELL * population, _CEILING // 2))
        machine = max(min(_MACHINE_PER_CELL * population, _MACHINE), base)
        # Whoever asks for more effort wants less to hang on signs of order.
        least = min((_DISORDERLY + _DISORDERLY_PER_CELL * population) * max(effort, 1) ** 0.5, base)
        works = least, base, machine, _DOUBLING, _CYCLES, _NET, _CEILING, _DESCRIBING
        return cls(effort, *(effort * work for work in works))
