"""Guessing a pattern's families, once its population grows by a law.

The law gives a period. `fitting` finds the families in three generations that are so far apart, and
`separation` finds how long they take to part, and a plan for their proof.
"""

from collections.abc import Sequence
from dataclasses import replace

from lifecore.fate.checking.polynomials import extrapolate
from lifecore.fate.endings.growth.check import fastest_speed
from lifecore.fate.endings.growth.check.families import Family
from lifecore.fate.endings.growth.check.unions import boundary_size
from lifecore.fate.endings.growth.search.fitting import guess
from lifecore.fate.endings.growth.search.separation import Separation, separation
from lifecore.fate.searching.candidates import Candidate, NotYet
from lifecore.fate.searching.deciders import Decider, Guesses
from lifecore.kernels.grids.tiles import PASS
from lifecore.objects.cell_sets import REACH, to_keys

_MULTIPLES = 1, 2, 4, 8, 12, 20, 28  # of the population's period, which the cells' may be
_LIKELY_MULTIPLE = 4  # a greater one is not worth running on for
_WARM_UP = 6  # periods; with fewer, streams are too short to tell from chance alignments
_SNAPSHOT_SHARE = 8  # of the cells that can be listed; a fit goes through them many times
_USUAL_WAIT = 64  # periods, or twice that for areas; in a longer one something is on its way
_MOST_LISTS = 16  # times the cells that can be listed at once, in a generation that is compared
_FURTHEST_JUMP = 8  # times the generation reached, towards a proof that is too large to check


class GrowthDecider(Decider):
    suits_a_member = True

    def is_worth_trying(self, candidate: Candidate) -> bool:
        return candidate.is_a_law_of_growth

    def guesses(self, candidate: Candidate) -> Guesses:
        """Tries the shortest period that the candidate allows, then multiples that it may hide."""
        history = self.history
        least = self._least_period(candidate)
        if least is None:
            return
        history.lookahead = _USUAL_WAIT * least
        for multiple in _MULTIPLES:
            period = least * multiple
            has_warmed_up = candidate.generation - candidate.mismatch >= _WARM_UP * period
            if multiple > _LIKELY_MULTIPLE and not has_warmed_up:
                return
            start = self._first_look(candidate, period)
            snapshots = [to_keys(history.cells(start + k * period)) for k in range(3)]
            families = guess(snapshots, period, candidate.degree, history.meter)
            apart = separation(families, start, period, history.meter) if families else None
            if families and apart:
                yield from self._once_parted(families, apart)
                return

    def _once_parted(self, families: Sequence[Family], apart: Separation) -> Guesses:
        """Yields the witness for the time when its families have parted, if that can be checked."""
        witness = apart.witness
        start, period = witness.generation, witness.period
        last = apart.wait + 2 * witness.cycle // period  # in periods; the check goes no further
        cells = sum(family.population(last) for family in families)
        cells = min(cells, boundary_size([family.after(last) for family in families]))
        most_cells = self.history.most_cells
        if apart.wait <= _USUAL_WAIT * witness.degree:
            most_cells *= _MOST_LISTS
        if cells > most_cells or last * fastest_speed(families) > REACH:
            yield NotYet(min(start + last * period, _FURTHEST_JUMP * start))
            return
        parted = start + apart.wait * period
        later = [family.after(apart.wait) for family in witness.families]
        witness = replace(witness, families=later, generation=parted)
        shift = witness.lap_shift(
            start, round(sum(one.population(0) for one in later)), self.history
        )
        if shift:
            self.history.run_laps(start, witness.cycle, shift, (parted - start) // witness.cycle)
        yield witness
        yield NotYet(parted)  # it has failed, so something happened on the way

    def _least_period(self, candidate: Candidate) -> int | None:
        """Returns the least period, among the candidate's times a power of two, that holds up."""
        periods = [candidate.period]
        while periods[0] % (2 * PASS) == 0 and self._begins_with_law(candidate, periods[0] // 2):
            periods.insert(0, periods[0] // 2)
        for period in [*periods, 2 * candidate.period, 4 * candidate.period]:
            if self._keeps_to_law(candidate, period):
                return period
        return None

    def _first_look(self, candidate: Candidate, period: int) -> int:
        """Returns the generation at which to fit families, which is a multiple of the period.

        It is late enough for every stream to be a few units long. It is as late as the candidate,
        unless that has a great many cells.
        """
        history = self.history
        first = candidate.mismatch + candidate.stride
        crowding = _SNAPSHOT_SHARE * history.population(candidate.generation) / history.most_cells
        wait = int((candidate.generation - first) / max(crowding, 1) ** (1 / candidate.degree))
        wait = max(min(wait, REACH // _SNAPSHOT_SHARE), _WARM_UP * period)
        return -(-(first + wait) // period) * period

    def _begins_with_law(self, candidate: Candidate, period: int) -> bool:
        """Tells whether the first few populations after the mismatch have a law of that period."""
        return all(self._foretells(candidate, period, candidate.degree + k) for k in (1, 2))

    def _keeps_to_law(self, candidate: Candidate, period: int) -> bool:
        """Tells whether a law of that period holds both after the mismatch and at the first
        look."""
        first = candidate.mismatch + candidate.stride
        last = (self._first_look(candidate, period) - first) // period
        if not self._begins_with_law(candidate, period):
            return False
        return all(self._foretells(candidate, period, last + k) for k in (0, 1))

    def _foretells(self, candidate: Candidate, period: int, periods: int) -> bool:
        """Tells whether the first populations after the mismatch give that of so many periods
        on."""
        first = candidate.mismatch + candidate.stride
        known = [self.history.sample(first + n * period) for n in range(candidate.degree + 1)]
        return extrapolate(known, periods) == self.history.sample(first + periods * period)


DECIDER = GrowthDecider
