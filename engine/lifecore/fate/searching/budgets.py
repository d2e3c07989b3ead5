"""How much work a pattern gets. docs/budgets.md gives the same figures in words."""

from typing import NamedTuple

from lifecore.engines.work import check_effort

# At effort 1.
_SEARCH = 5_000_000
_PER_CELL = 12_000  # a long period takes a large machine
_MOST_FOR_CELLS = 40_000_000
_PER_CELL_IF_HUGE = 32  # to run for some hundreds of generations, which shows a short period
_MOST_IF_HUGE = 100_000_000
_IN_HAND = 200_000_000
_ASIDE = 20_000_000
_DESCRIBING = 20_000_000


class Budgets(NamedTuple):
    """The amounts of work for one pattern, which depend only on its size and the effort."""

    effort: float
    least: float  # the part of `search` that any pattern gets
    search: float  # in all, to watch it and survey it
    in_hand: float  # in all, while a period is being followed or a witness checked
    aside: float  # for each decider, to look for an ending that shows no law
    describing: float  # for each group of columns, unless the proof took more

    @classmethod
    def of(cls, population: int, effort: float) -> "Budgets":
        check_effort(effort)
        least = max(_SEARCH, min(_PER_CELL_IF_HUGE * population, _MOST_IF_HUGE))
        search = max(least, _SEARCH + min(_PER_CELL * population, _MOST_FOR_CELLS))
        amounts = least, search, _IN_HAND, _ASIDE, _DESCRIBING
        return cls(effort, *(effort * amount for amount in amounts))
