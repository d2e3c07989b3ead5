"""The row of a pattern that repeats as a whole.

Its fate and period need no list of its cells. For the other columns it is cut into parts, if it is
small enough.
"""

from lifecore.errors import NotEstablishedError
from lifecore.fate.checking.ending import Columns
from lifecore.fate.checking.run import Run
from lifecore.fate.describing.attempts import Attempts
from lifecore.fate.describing.lifespan import first_true
from lifecore.fate.describing.motion import motion_columns
from lifecore.fate.describing.population import Law, Polynomials
from lifecore.fate.endings.parts.check import Parts
from lifecore.fate.endings.parts.describe import columns_of_objects
from lifecore.fate.endings.recurrence.check import Recurrence
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.constellations import constellation
from lifecore.fate.searching.history import History

_MOST_LISTS = 8  # times the cells that can be listed at once, over all the phases of the whole
_SHORT_SPANS = 128, 1024  # generations, in which the parts of a larger one may yet repeat


def stabilizes_at(ending: Recurrence, run: Run, candidate: Candidate) -> int:
    """Returns the first generation that comes back, since all later ones then do too."""
    return first_true(lambda start: ending.holds_from(start, run), -1, ending.generation)


def population_law(ending: Recurrence, run: Run, start: int) -> Law:
    term = Polynomials(run.pattern(ending.generation), ending.period, 0)
    return Law(start, [(ending.generation, term)])


def columns(ending: Recurrence, history: History, start: int, attempt: Attempts) -> Columns:
    found = motion_columns([(ending, history)], attempt)
    parts = attempt("census, apgcode or statistics", as_parts, ending, history)
    if parts:
        found |= columns_of_objects(parts.constellation, found["fate"], history.meter, attempt)
        found["ash"] = [parts]
    return found


def as_parts(ending: Recurrence, history: History) -> Parts:
    """Returns the same ending as separate parts, with all their phases listed."""
    period = ending.least_period(history, ending.velocities)
    population = history.population(ending.generation)
    spans = [period]
    if population * period > _MOST_LISTS * history.most_cells:
        spans = [span for span in _SHORT_SPANS if population * span <= history.most_cells]
    for span in spans:
        clusters = history.clusters(history.cells(ending.generation), span, ending.velocity)
        whole = constellation(history, clusters)
        if whole is None:
            continue
        parts = Parts(whole, ending.generation)
        if parts.holds(history):
            return parts
    raise NotEstablishedError("it has too many cells and phases to list")
