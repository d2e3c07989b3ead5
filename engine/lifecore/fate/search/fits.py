"""Witnesses of growth, from a law of the population."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from lifecore.fate.history import History
from lifecore.fate.search.fitting import guess
from lifecore.fate.search.hunches import Hunch, NotYet
from lifecore.fate.search.separation import separation
from lifecore.fate.verify.families import REACH, to_keys, vector
from lifecore.fate.verify.growth import Growth
from lifecore.fate.verify.polynomials import extrapolate
from lifecore.fate.verify.unions import remnant_size
from lifecore.kernels.tiles import PASS

_FURTHEST_JUMP = 8  # times the generation reached, towards a proof that is too large to check
_MULTIPLES = (1, 2, 4, 8, 12, 20, 28)  # of the population's period, that the cells' may be
_WARM_UP = 6  # periods; with fewer, streams are too short to tell from chance alignments
_SNAPSHOT_SHARE = 8  # of the cells that can be listed; a fit goes through them many times
_USUAL_WAIT = 64  # periods, or twice that for areas; in a longer one something is on its way
_FITTING_PER_CELL = 8  # work
_WORK_PER_CELL = 2  # to run to the generations that a proof compares, and compare them
_MOST_LISTS = 16  # times the cells that can be listed at once, in a generation that is compared


class Fits:
    """`allow` raises the budget, so that about that much more work may be done."""

    def __init__(self, history: History, allow: Callable[[float], None]) -> None:
        self._history, self._allow = history, allow
        self._disturbed = 0  # a generation by which a law was broken
        self._unkept: set[tuple[int, int, int]] = set()  # laws, as degree, period and lapse
        self._populations: dict[int, int] = {}

    def witnesses(self, hunch: Hunch) -> Iterator[Growth | NotYet]:
        """Try the shortest period that the hunch allows, then multiples that it could hide."""
        if hunch.generation < self._disturbed:  # the same fit again would fail again
            hunch = replace(hunch, generation=self._disturbed, lapse=self._disturbed)
        history, spent = self._history, self._history.meter.spent
        if (law := (hunch.degree, hunch.period, hunch.lapse)) in self._unkept:
            return
        if not (least := self._least_period(hunch)):
            self._unkept.add(law)
            return
        self._allow(2 * (history.meter.spent - spent))  # it has now held for several periods
        hunch = self._backdated(hunch, least)
        history.outlook = _USUAL_WAIT * least
        for multiple in _MULTIPLES:
            period = least * multiple
            if multiple > 4 and hunch.generation - hunch.lapse < _WARM_UP * period:
                break  # a long shot is not worth running on for
            start = self._first_look(hunch, period)
            if multiple == 1:
                self._allow(_FITTING_PER_CELL * min(history.population(start), history.most_cells))
            snapshots = [to_keys(history.cells(start + k * period)) for k in range(3)]
            families = guess(snapshots, period, hunch.degree, history.meter)
            if not (families and (apart := separation(families, start, period, history.meter))):
                continue
            last = apart.wait + 2 * apart.witness.cycle // period
            cells = sum(family.population(last) for family in families)
            cells = min(cells, remnant_size([family.after(last) for family in families]))
            is_usual = apart.wait <= _USUAL_WAIT * hunch.degree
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
            self._disturbed = start  # something happened on the way
            yield NotYet(start)

    def _least_period(self, hunch: Hunch) -> int:
        """The hunch's, over or times a power of two, if the population keeps to it; or else 0."""
        periods = [hunch.period]
        while periods[0] % (2 * PASS) == 0 and self._begins_to(hunch, periods[0] // 2):
            periods.insert(0, periods[0] // 2)
        periods += [2 * hunch.period, 4 * hunch.period]
        return next((one for one in periods if self._keeps_to(hunch, one)), 0)

    def _backdated(self, hunch: Hunch, period: int) -> Hunch:
        """A law that was first seen when there were too many cells may have begun long before."""
        history, first = self._history, hunch.lapse + hunch.stride
        while first > period and _SNAPSHOT_SHARE * history.population(first) > history.most_cells:
            first //= 2
            if not self._begins_to(
                earlier := replace(hunch, lapse=first - PASS, stride=PASS), period
            ):
                break
            hunch = earlier
        return hunch

    def _first_look(self, hunch: Hunch, period: int) -> int:
        """A multiple of the period: late enough for every stream to be a few units long, and as
        late as the hunch unless that has a great many cells."""
        history, first = self._history, hunch.lapse + hunch.stride
        crowding = _SNAPSHOT_SHARE * history.population(hunch.generation) / history.most_cells
        wait = int((hunch.generation - first) / max(crowding, 1) ** (1 / hunch.degree))
        wait = min(wait, REACH // _SNAPSHOT_SHARE)
        return -(-(first + max(wait, _WARM_UP * period)) // period) * period

    def _begins_to(self, hunch: Hunch, period: int) -> bool:
        """Whether the population's first few values after the lapse have a law of that period."""
        return all(self._foretells(hunch, period, hunch.degree + k) for k in (1, 2))

    def _keeps_to(self, hunch: Hunch, period: int) -> bool:
        """Whether it has that law from the lapse to the first look."""
        last = (self._first_look(hunch, period) - hunch.lapse - hunch.stride) // period
        return self._begins_to(hunch, period) and all(
            self._foretells(hunch, period, last + k) for k in (0, 1)
        )

    def _foretells(self, hunch: Hunch, period: int, periods: int) -> bool:
        def after(periods: int) -> int:
            generation = hunch.lapse + hunch.stride + periods * period
            if generation not in self._populations:
                self._populations[generation] = self._history.population(generation)
                self._history.save()
            return self._populations[generation]

        return extrapolate([*map(after, range(hunch.degree + 1))], periods) == after(periods)
