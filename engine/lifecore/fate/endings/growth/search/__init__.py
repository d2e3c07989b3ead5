"""The decider for growth, which starts from a law of the population."""

from collections.abc import Iterator
from dataclasses import replace

from lifecore.fate.checking.polynomials import extrapolate
from lifecore.fate.endings.growth.check import Growth
from lifecore.fate.endings.growth.check.unions import boundary_size
from lifecore.fate.endings.growth.search.fitting import guess
from lifecore.fate.endings.growth.search.separation import separation
from lifecore.fate.searching.candidates import Candidate, NotYet
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.kernels.grids.tiles import PASS
from lifecore.objects.cell_sets import REACH, to_keys, vector

_FURTHEST_JUMP = 8  # times the generation reached, towards a proof that is too large to check
_MULTIPLES = 1, 2, 4, 8, 12, 20, 28  # of the population's period, that the cells' may be
_WARM_UP = 6  # periods; with fewer, streams are too short to tell from chance alignments
_SNAPSHOT_SHARE = 8  # of the cells that can be listed; a fit goes through them many times
_USUAL_WAIT = 64  # periods, or twice that for areas; in a longer one something is on its way
_FITTING_PER_CELL = 8  # work
_WORK_PER_CELL = 2  # to run to the generations that a proof compares, and compare them
_MOST_LISTS = 16  # times the cells that can be listed at once, in a generation that is compared


class Fits:
    def __init__(self, history: History, schedule: Schedule) -> None:
        self._history, self._allow = history, schedule.allow

    def witnesses(self, candidate: Candidate) -> Iterator[Growth | NotYet]:
        """Try the shortest period that the candidate allows, then multiples that it could hide."""
        if not (candidate.degree and candidate.period):
            return
        history, spent = self._history, self._history.meter.spent
        if not (least := self._least_period(candidate)):
            return
        self._allow(2 * (history.meter.spent - spent))  # it has now held for several periods
        history.lookahead = _USUAL_WAIT * least
        for multiple in _MULTIPLES:
            period = least * multiple
            if multiple > 4 and candidate.generation - candidate.mismatch < _WARM_UP * period:
                break  # a long shot is not worth running on for
            start = self._first_look(candidate, period)
            if multiple == 1:
                self._allow(_FITTING_PER_CELL * min(history.population(start), history.most_cells))
            snapshots = [to_keys(history.cells(start + k * period)) for k in range(3)]
            families = guess(snapshots, period, candidate.degree, history.meter)
            if not (families and (apart := separation(families, start, period, history.meter))):
                continue
            last = apart.wait + 2 * apart.witness.cycle // period
            cells = sum(family.population(last) for family in families)
            cells = min(cells, boundary_size([family.after(last) for family in families]))
            is_usual = apart.wait <= _USUAL_WAIT * candidate.degree
            fastest = max(abs(n) for one in families for v in one.velocities for n in vector(v))
            if (
                cells > history.most_cells * (_MOST_LISTS if is_usual else 1)
                or last * fastest > REACH
            ):
                yield NotYet(min(start + last * period, _FURTHEST_JUMP * start))
            if is_usual:
                self._allow(history.meter.spent * last * period / start + _WORK_PER_CELL * cells)
            start += apart.wait * period
            families = [family.after(apart.wait) for family in apart.witness.families]
            yield replace(apart.witness, families=families, generation=start)
            yield NotYet(start)  # something happened on the way

    def _least_period(self, candidate: Candidate) -> int:
        """The candidate's, times a power of two, if the population keeps to it; or else 0."""
        periods = [candidate.period]
        while periods[0] % (2 * PASS) == 0 and self._begins_to(candidate, periods[0] // 2):
            periods.insert(0, periods[0] // 2)
        periods += [2 * candidate.period, 4 * candidate.period]
        return next((one for one in periods if self._keeps_to(candidate, one)), 0)

    def _first_look(self, candidate: Candidate, period: int) -> int:
        """A multiple of the period: late enough for every stream to be a few units long, and as
        late as the candidate unless that has a great many cells."""
        history, first = self._history, candidate.mismatch + candidate.stride
        crowding = _SNAPSHOT_SHARE * history.population(candidate.generation) / history.most_cells
        wait = int((candidate.generation - first) / max(crowding, 1) ** (1 / candidate.degree))
        wait = min(wait, REACH // _SNAPSHOT_SHARE)
        return -(-(first + max(wait, _WARM_UP * period)) // period) * period

    def _begins_to(self, candidate: Candidate, period: int) -> bool:
        """Whether the first few populations after the mismatch have a law of that period."""
        return all(self._foretells(candidate, period, candidate.degree + k) for k in (1, 2))

    def _keeps_to(self, candidate: Candidate, period: int) -> bool:
        """Whether it has that law from the mismatch to the first look."""
        last = (
            self._first_look(candidate, period) - candidate.mismatch - candidate.stride
        ) // period
        return self._begins_to(candidate, period) and all(
            self._foretells(candidate, period, last + k) for k in (0, 1)
        )

    def _foretells(self, candidate: Candidate, period: int, periods: int) -> bool:
        first = candidate.mismatch + candidate.stride
        *known, later = (
            self._history.sample(first + n * period)
            for n in (*range(candidate.degree + 1), periods)
        )
        return extrapolate(known, periods) == later
