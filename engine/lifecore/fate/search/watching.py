"""Watching a pattern for signs that a proof is worth trying.

Most patterns end while they are watched closely. For the rest, five watchers take turns, since no
one pace suits every ending:

    steadily     every fourth generation        long periods of machines that run from the start
    from afar    in stretches that double       late endings, and periods with many factors of 2
    in leaps     a few looks in a doubling      a large pattern whose period is mostly a power of 2
    for a repeat   in baby steps and giant steps  any period P of the whole, in 2 sqrt(P) looks
    by replay    in stretches seen before       the period of a counter, in a small box

Once leaps have become cheap, HashLife has learnt the pattern. It is then watched from afar and for
a repeat again, from where they have got to, and in steps as long as theirs.

While a replay meets nothing that it knows, its share of the work goes to the hunt for a repeat.

Parts with unrelated periods show no law at all, so now and then there is a candidate without one.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.replay import STEP
from lifecore.errors import TooLargeError
from lifecore.fate.history import History
from lifecore.fate.search.trends import Trend
from lifecore.fate.verify.run import LAST_GENERATION
from lifecore.kernels.grids import population_law
from lifecore.kernels.grids.population_law import LEAST_EVIDENCE
from lifecore.kernels.grids.tiles import PASS

_CLOSE_SAMPLES, _CLOSE_WORK = 8192, 120_000  # after which HashLife may well be the better engine
_EVIDENCE_SHARE = 4  # the part of all the samples that a law may have to foretell
# While the time doubles. More samples find longer periods, and keep HashLife's steps short.
_FEWEST_SAMPLES, _MOST_SAMPLES = 128, 8192
_LARGE = 30_000  # cells
_SERIES_SHARE = 8  # of the memory
_FIT_GROWTH = 2  # by which the population rises, at the least, between a candidate and its fit
_LEARNT, _AHEAD = 8, 16  # times a doubling's work in all the leaps, and the others' generation
_CHEAP = 1_000_000  # work that is not worth saving
_LOOKS = 4  # for a law, while the time doubles
_LEAPS_IF_LARGE = 16  # in place of those; they find a period whose odd part is up to 100 or so
_STEADY_PER_CELL = 8000  # work for each cell of the pattern; a long period takes a large machine
_STEADY_IF_LEVEL = 3_000_000  # more work, for a pattern that is not growing
_FAR_SHARE, _REPEAT_SHARE = 1 / 2, 1 / 6  # of the work that the steady watcher gets
_REPLAY_FROM, _REPLAY_SHARE = 1 << 18, 4  # what has kept to a small box so long surely oscillates
_REPLAY_LEVELS = 14  # doublings of the time before the start is taken afresh
# Every look at a large pattern is dear, so for those the leaps get most of the work.
_CELLS_PER_LEAP_SHARE, _MOST_LEAP_SHARE = 20_000, 6
_SLOW, _SHORT_PERIODS = 5000, 512  # work a generation at which only such periods can be stepped to
_SLOW_SURVEYS = 16  # times as seldom, for a pattern that is as slow as that
_LONG_FLIGHT, _MOST_FLIGHTS = 1 << 17, 24  # generations between meetings, and jumps over them
_LAST = LAST_GENERATION >> 2  # which leaves a proof room to go on
_FIRST_SURVEY = 400_000  # work, by which most patterns with one period have shown it
_SHORTEST_JUMP = 1024  # generations
_STEADY_JUMP = 16  # times the generation reached, while a long period is being looked for
_UNSAVED = np.empty((0, 3), np.int64), np.empty(0, np.int64)  # the history has its own checkpoints


@dataclass(frozen=True)
class Candidate:
    """After `mismatch`, up to `generation`, the population kept to a polynomial in each phase.

    The true period may be `period` over a power of two, or a multiple that population hides.
    A period of 0 says only that there is no law yet, and a degree of 0 then that it is not growing.
    With `is_repeat` it says more: the cells at `generation` look like those `period` earlier.
    """

    generation: int
    degree: int
    period: int
    mismatch: int
    stride: int  # generations between samples
    is_repeat: bool = False


@dataclass(frozen=True)
class NotYet:
    """The pattern looks regular, but parts of it may meet. Nothing happens before `generation`."""

    generation: int


Watcher = Iterator[Candidate | None]  # None ends a turn that has shown nothing


class Watch:
    def __init__(self, history: History, effort: float) -> None:
        self._history, self._effort, self.trend = history, effort, Trend(history, effort > 1)
        self._law = np.zeros(3, np.int64)
        self._failures = self._watched = 0  # how far every fourth generation has been seen
        self.is_level = self._is_steady = self._is_replay_in_vain = False
        self._start = self._furthest = self._flights = 0
        self.survey_rest = 0.0  # times what a survey cost, to watch before the next
        self._seen: dict[int, int] = {}  # the generation of each fingerprint
        self._leaps = _LEAPS_IF_LARGE if history.population(0) > _LARGE else _LOOKS
        self._learnt = 0  # the generation from which leaps have cost little

    def candidates(self, start: int) -> Watcher:
        """Candidates from generation `start` on, without end."""
        meter, self._failures, size = self._history.meter, 0, self._history.population(start)
        self._is_steady, self._furthest, self._start, self._learnt = False, start, start, 0
        if start and (repeat := self._repeat(start)):  # a jump lands just before something happens
            yield repeat
        series = yield from self._closely(start)
        steady, leaps = self._steadily(start, series), self._in_leaps()
        repeats = [self._for_a_repeat(self._watched, self._history.rule.beat)]
        shares = {steady: 1, self._from_afar(start, PASS): _FAR_SHARE, repeats[0]: _REPEAT_SHARE}
        shares[leaps] = min(size / _CELLS_PER_LEAP_SHARE, _MOST_LEAP_SHARE) + _REPEAT_SHARE / 2
        shares[replays := self._by_replay()] = _REPLAY_SHARE
        spent, survey_at = dict.fromkeys(shares, 0), float(_FIRST_SURVEY)
        while True:
            allowance = _STEADY_PER_CELL * size + (_STEADY_IF_LEVEL if self.is_level else 0)
            is_slow = spent[steady] > _SLOW * (self._watched - start) > _SLOW * _SHORT_PERIODS
            has_work = spent[steady] < self._effort * allowance
            self._is_steady = steady in shares and has_work and not is_slow
            if self._learnt and len(repeats) == 1:
                onwards = self._learnt, self._leap(self._learnt - start)
                repeats.append(self._for_a_repeat(*onwards))
                for later in (repeats[1], self._from_afar(*onwards)):
                    shares[later], spent[later] = shares[leaps], spent[leaps]
            if {replays, repeats[0]} <= shares.keys():
                pair = sorted((_REPLAY_SHARE, _REPEAT_SHARE), reverse=self._is_replay_in_vain)
                shares[repeats[0]], shares[replays] = pair
            resting = [] if self.is_level else [*repeats, leaps, replays]
            if not self._is_steady:
                resting.append(steady)
            if self._furthest < _REPLAY_FROM:
                resting.append(replays)
            if not (ready := [watcher for watcher in shares if watcher not in resting]):
                raise TooLargeError("it had not settled by generation 2^50")
            watcher, before = min(ready, key=lambda one: spent[one] / shares[one]), meter.spent
            try:
                yield next(watcher)
            except StopIteration:
                del shares[watcher]
            spent[watcher] += meter.spent - before
            if (watching := sum(spent.values())) > survey_at * (_SLOW_SURVEYS if is_slow else 1):
                before = meter.spent
                yield Candidate(self._furthest, 0 if self.is_level else 1, 0, -1, PASS)
                survey_at = watching + self.survey_rest * max(meter.spent - before, watching / 4)

    def looks_like_a_machine(self, budget: float) -> bool:
        """A puffer of long period is level for as far as it can be watched steadily."""
        ends = LAST_GENERATION, self._watched, self._learnt
        return any(self.trend.is_a_machine_until(end, budget) for end in ends)

    def is_worth_a_jump(self, candidate: Candidate, generation: int) -> bool:
        """A jump forgets what has been seen, which hides a period that spans many meetings."""
        factor = _STEADY_JUMP if self._is_steady and not candidate.degree else 2
        if generation > factor * candidate.generation + _SHORTEST_JUMP:
            return True
        # Unless it is too long to watch: then the meetings themselves may show the period.
        flight, so_far = generation - candidate.generation, candidate.generation - self._start
        if candidate.degree or flight <= max(_LONG_FLIGHT, so_far):
            return False
        self._flights += 1
        return self._flights <= _MOST_FLIGHTS

    def _evidence(self, samples: int) -> int:
        most = samples // _EVIDENCE_SHARE
        return max(LEAST_EVIDENCE, min(LEAST_EVIDENCE << self._failures, most))

    def _candidate(self, first: int, stride: int, samples: int) -> Candidate:
        degree, period, since = self._law.tolist()
        self._failures += 1
        self._history.save()
        last, mismatch = (first + stride * (place - 1) for place in (samples, since))
        return Candidate(last, degree, stride * period, mismatch, stride)

    def _look(self, first: int, stride: int, series: NDArray[np.int64]) -> Candidate | None:
        self.trend.note(last := first + stride * (len(series) - 1))
        if last > self._furthest:
            quarter = max(len(series) // 4, 1)
            self.is_level = bool(
                series[-quarter:].min() <= np.median(series[-2 * quarter : -quarter])
            )
            self._furthest = last
        evidence = self._evidence(len(series))
        found = population_law.find_long_law(series, evidence, self._law)
        return self._candidate(first, stride, len(series)) if found else None

    def _repeat(self, generation: int) -> Candidate | None:
        fingerprint = self._history.at(generation, keep=False).fingerprint()
        other = self._seen.setdefault(fingerprint, generation)
        first, last = sorted((other, generation))
        return _repeats(first, last) if first < last else None

    def _closely(self, start: int) -> Generator[Candidate, None, NDArray[np.int64]]:
        """On tiles and all in a kernel. Returns the populations."""
        history, series, samples = self._history, np.empty(_CLOSE_SAMPLES, np.int64), 1
        series[0] = history.population(start)
        self._watched, quiet_until, work = start, 0, _CLOSE_WORK
        while samples < _CLOSE_SAMPLES and work > series[0]:
            some, evidence = series[: max(256, 2 * samples)], self._evidence(samples)
            if samples < quiet_until:  # the same candidate again would fail again
                some, evidence = series[:quiet_until], _CLOSE_SAMPLES
            universe, spent = history.at(self._watched), history.meter.spent
            samples = universe.probe(
                population_law.watch, some, samples, evidence, work, self._law, *_UNSAVED
            )
            work -= history.meter.spent - spent
            self._watched = start + PASS * (samples - 1)
            if self._law[1]:
                yield self._candidate(start, PASS, samples)
                quiet_until = samples + samples * min(self._failures - 1, 4) // 8
            else:
                self.trend.note(self._watched)
        return series[:samples]

    def _steadily(self, start: int, series: NDArray[np.int64]) -> Watcher:
        """For as long as a law that showed could still be fitted."""
        most_cells = max(self._history.most_cells // _FIT_GROWTH, 2 * series[0])
        while series[-1] < most_cells and series.nbytes < self._history.memory // _SERIES_SHARE:
            if not start:
                self.trend.look_for_a_replicator(series)
            more = PASS * max(len(series) // (2 * _LOOKS), _FEWEST_SAMPLES)
            lookahead = max(more, PASS * (2 * _FEWEST_SAMPLES - len(series)))
            series = np.append(
                series, self._history.at(self._watched).advance(more, lookahead, PASS)
            )
            self._watched += more
            if (candidate := self._look(start, PASS, series)) or len(series) > _FEWEST_SAMPLES:
                yield candidate

    def _from_afar(self, reached: int, stride: int) -> Watcher:
        """From that generation, with as many samples as cost little, and `stride` at the least."""
        history, samples, start = self._history, 2 * _FEWEST_SAMPLES, self._start
        series, stretch, in_all = np.empty(0, np.int64), stride * _FEWEST_SAMPLES, 0
        while reached < _LAST:
            if not len(series) or self._watched > reached:
                reached = max(reached, self._watched)
                series = np.array([history.population(reached)])
            stretch = max(1 << (reached - start).bit_length() >> 1, stretch)
            samples = min(samples, stretch // stride)
            thinning, stride = stretch // samples // stride, stretch // samples
            series, own_work = series[::-thinning][::-1] if thinning else series[-1:], 0
            for _ in range(_LOOKS):
                spent, universe = history.meter.spent, history.at(reached)
                series = np.append(series, universe.advance(stretch // _LOOKS, stretch, stride))
                reached += stretch // _LOOKS
                own_work += history.meter.spent - spent
                repeat = self.is_level and not universe.is_on_tiles and self._repeat(reached)
                yield repeat or self._look(reached - stride * (len(series) - 1), stride, series)
                if self._watched > reached:
                    break
            else:
                stretch *= 2
            in_all += own_work
            if 4 * own_work < max(in_all, _CHEAP):
                samples = min(2 * samples, _MOST_SAMPLES)
            elif 2 * own_work > in_all:
                samples = max(samples // 2, _FEWEST_SAMPLES)

    def _in_leaps(self) -> Watcher:
        """A few looks while the time doubles, each one step of HashLife."""
        now, meter, works = self._start, self._history.meter, []
        while now < _LAST:
            spent, repeat = meter.spent, self._repeat(now)
            self.trend.note(now)
            works.append(meter.spent - spent)
            is_cheap = sum(works) > max(_LEARNT * sum(works[-self._leaps :]), _CHEAP)
            if is_cheap and not self._learnt and now > _AHEAD * self._furthest:
                self._learnt = now
            yield repeat
            now += self._leap(now - self._start)

    def _leap(self, time: int) -> int:
        return max(1 << time.bit_length() >> self._leaps.bit_length(), _SHORT_PERIODS)

    def _for_a_repeat(self, now: int, baby_step: int) -> Watcher:
        """Some giant step lands, a period on, on one of the baby steps before it."""
        for log2 in range(4, (_LAST // baby_step).bit_length() // 2):
            turn = 1 << log2 >> 2
            for stride in (baby_step, baby_step << log2):
                for look in range(1, 1 + (1 << log2)):
                    now += stride
                    if (repeat := self._repeat(now)) or look % turn == 0:
                        self._history.save()
                        yield repeat

    def _by_replay(self) -> Watcher:
        now = self._furthest
        with suppress(TooLargeError):
            while now < _LAST:
                level = min(now.bit_length() + _REPLAY_LEVELS, (_LAST // STEP).bit_length() - 1)
                for times in (replay := self._history.replay(now)).look_for_a_return(level):
                    self._is_replay_in_vain = replay.is_in_vain
                    yield times and _repeats(now + times[0], now + times[1])
                now += STEP << level


def _repeats(first: int, last: int) -> Candidate:
    return Candidate(last, 0, last - first, first - 1, 1, is_repeat=True)
