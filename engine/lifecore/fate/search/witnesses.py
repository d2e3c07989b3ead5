"""From a hunch to witnesses that may pass their checks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from lifecore.engines.tiles import PASS
from lifecore.fate.history import History
from lifecore.fate.polynomials import extrapolate
from lifecore.fate.proofs.families import REACH, to_keys
from lifecore.fate.proofs.growth import Growth
from lifecore.fate.proofs.parts import Parts
from lifecore.fate.proofs.recurrence import Recurrence
from lifecore.fate.search.constellations import constellation
from lifecore.fate.search.fitting import guess
from lifecore.fate.search.hunches import Hunch
from lifecore.fate.search.separation import separation
from lifecore.kernels.geometry import FOR_EVER
from lifecore.objects.clusters import NEAR

Ending = Parts | Recurrence | Growth

_MULTIPLES = (1, 2, 4, 8, 12, 20, 28)  # of the population's period, that the cells' may be
_WARM_UP = 6  # periods; with fewer, streams are too short to tell from chance alignments
_FREE_CELL_GENERATIONS = 400_000  # that a survey may cover however little has been spent
_OVERHEAD_CELLS = 20  # what a generation costs a survey when it is empty
_FURTHEST_JUMP = 8  # times the generation reached, towards a proof that is too large to check


@dataclass(frozen=True)
class NotYet:
    """The pattern looks regular, but parts of it may meet. Nothing happens before `generation`."""

    generation: int


def witnesses(history: History, hunch: Hunch) -> Iterator[Ending | NotYet]:
    """The likeliest first. The next is asked for only if the last has failed its check."""
    if hunch.is_twin:
        yield from _recurrence(history, hunch)
    elif hunch.degree == 0:
        if history.population(hunch.generation) <= history.most_cells:
            yield from _parts(history, hunch)
        if hunch.period:
            yield from _recurrence(history, hunch)
    elif hunch.period:
        yield from _growth(history, hunch)


def _recurrence(history: History, hunch: Hunch) -> Iterator[Recurrence]:
    """Neither populations nor fingerprints show a half turn, so the period may be twice theirs."""
    earlier = hunch.generation - hunch.period
    for period in (hunch.period, 2 * hunch.period):
        ends = earlier, earlier + period
        if len({history.at(end).fingerprint() for end in ends}) == 1:
            (left, top, _, _), (x, y, _, _) = (history.pattern(end).bounds for end in ends)
            yield Recurrence(earlier, period, x - left, y - top)


def _parts(history: History, hunch: Hunch) -> Iterator[Parts | NotYet]:
    """Survey for a short span first, then for longer ones while that costs only a share."""
    population = history.population(hunch.generation)
    affordable = max(history.meter.spent, _FREE_CELL_GENERATIONS) // (population + _OVERHEAD_CELLS)
    if hunch.period:
        odd_part = hunch.period // (hunch.period & -hunch.period)
        spans = [4 * odd_part, 16 * odd_part, 4 * hunch.period]
        spans = [span for span in spans if span <= max(4 * affordable, PASS)]
    else:
        spans = [min(hunch.generation // 2, 2 * affordable)]
    longest = 0
    for span in spans:
        if span > longest and (
            whole := constellation(history, history.cells(hunch.generation), longest := span)
        ):
            meetings = whole.meetings(NEAR, history.meter)
            if ahead := [max(first, 0) for first, last, _, _ in meetings if 0 <= last < FOR_EVER]:
                yield NotYet(hunch.generation + min(ahead))
            yield Parts(whole, hunch.generation)


def _growth(history: History, hunch: Hunch) -> Iterator[Growth | NotYet]:
    """Try the periods that the hunch allows, shortest first, then multiples that it could hide."""
    twos = hunch.period & -hunch.period
    allowed = (hunch.period // twos << doublings for doublings in range(2, twos.bit_length() + 2))
    least = next((period for period in allowed if _keeps_to(history, hunch, period)), 0)
    for multiple in _MULTIPLES if least else ():
        period = least * multiple
        if multiple > 4 and hunch.generation - hunch.lapse < _WARM_UP * period:
            break  # a long shot is not worth running on for
        start = _first_look(hunch, period)
        snapshots = [to_keys(history.cells(start + k * period)) for k in range(3)]
        families = guess(snapshots, period, hunch.degree, history.meter)
        if not (families and (apart := separation(families, start, period, history.meter))):
            continue
        last = apart.wait + 4 * apart.witness.cycle // period
        too_many = sum(family.population(last) for family in families) > history.most_cells
        if too_many or last * period > REACH:
            yield NotYet(min(start + last * period, _FURTHEST_JUMP * start))
        start += apart.wait * period
        families = [family.after(apart.wait) for family in apart.witness.families]
        yield replace(apart.witness, families=families, generation=start)
        yield NotYet(start)  # something happened on the way


def _first_look(hunch: Hunch, period: int) -> int:
    """A multiple of the period, late enough for every stream to be a few units long."""
    return -(-max(hunch.generation, hunch.lapse + _WARM_UP * period) // period) * period


def _keeps_to(history: History, hunch: Hunch, period: int) -> bool:
    """Whether the population has a law of that period up to the first look."""
    last, order = _first_look(hunch, period), hunch.degree + 1
    first = last - period * min((last - hunch.lapse - 1) // period, _WARM_UP)
    known = [history.population(first + k * period) for k in range(order)]
    later = range(first + order * period, last + order * period + 1, period)
    return all(history.population(t) == extrapolate(known, k) for k, t in enumerate(later, order))
