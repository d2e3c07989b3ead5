"""The fate, period and shift of endings that do not grow, where the period may be dear to find."""

from math import inf

from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.periodic import Periodics, motion_of_all, period_of_all
from lifecore.fate.describing.attempts import Attempts


def motion_columns(endings: Periodics, attempt: Attempts) -> Columns:
    """Returns the fate of some endings together, with their period and shift if those are found."""
    period = attempt("period", period_of_all, endings)
    # Without a period, the fate may depend on running one more generation, which must not fail.
    with endings[0][1].meter.within(inf):
        return motion_of_all(endings, period)
