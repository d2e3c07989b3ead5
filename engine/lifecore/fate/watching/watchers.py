"""Watching a pattern for signs that a proof is worth trying.

Most patterns end while they are watched closely. For the rest, five watchers take turns, since no
one pace suits every ending:

    steadily     every fourth generation        long periods of machines that run from the start
    from afar    in stretches that double       late endings, and periods with many factors of 2
    in leaps     a few looks in a doubling      a large pattern whose period is mostly a power of 2
    for a repeat   in baby steps and giant steps  any period P of the whole, in 2 sqrt(P) looks
    by replay    in stretches seen before       the period of a counter, in a small box

They hold no budget: `turns` says whose turn it is.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.replay import STEP
from lifecore.errors import TooLargeError
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.fate.watching.trends import Trend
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
_REPLAY_LEVELS = 14  # doublings of the time before the start is taken afresh
SHORT_PERIODS = 512  # generations; the shortest leap
_LAST = LAST_GENERATION >> 2  # which leaves a proof room to go on
_UNSAVED = np.empty((0, 3), np.int64), np.empty(0, np.int64)  # the history has its own checkpoints


Watcher = Iterator[Candidate | None]  # None ends a turn that has shown nothing


class Watch:
    def __init__(self, history: History, is_patient: bool = False) -> None:
        self._history, self.trend = history, Trend(history, is_patient)
        self._law, self._failures = np.zeros(3, np.int64), 0
        self.start = self.furthest = 0  # generations
        self.watched = 0  # how far every fourth generation has been seen
        self.learnt = 0  # the generation from which leaps have cost little
        self.is_level = self.is_replay_in_vain = False
        self._seen: dict[int, int] = {}  # the generation of each fingerprint
        self._leaps = _LEAPS_IF_LARGE if history.population(0) > _LARGE else _LOOKS

    def begin(self, start: int) -> Generator[Candidate, None, NDArray[np.int64]]:
        """Watch closely from that generation. Returns the populations."""
        self.start, self.furthest, self.learnt, self._failures = start, start, 0, 0
        if start and (repeat := self._repeat(start)):  # a jump lands just before something happens
            yield repeat
        return (yield from self._closely(start))

    def looks_like_a_machine(self, budget: float) -> bool:
        """A puffer of long period is level for as far as it can be watched steadily."""
        ends = LAST_GENERATION, self.watched, self.learnt
        return any(self.trend.is_a_machine_until(end, budget) for end in ends)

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
        if last > self.furthest:
            quarter = max(len(series) // 4, 1)
            self.is_level = bool(
                series[-quarter:].min() <= np.median(series[-2 * quarter : -quarter])
            )
            self.furthest = last
        evidence = self._evidence(len(series))
        found = population_law.find_long_law(series, evidence, self._law)
        return self._candidate(first, stride, len(series)) if found else None

    def _repeat(self, generation: int) -> Candidate | None:
        fingerprint = self._history.at(generation, keep=False).fingerprint()
        other = self._seen.setdefault(fingerprint, generation)
        first, last = sorted((other, generation))
        return _repeats(first, last) if first < last else None

    def _closely(self, start: int) -> Generator[Candidate, None, NDArray[np.int64]]:
        """On tiles and all in a kernel."""
        history, series, samples = self._history, np.empty(_CLOSE_SAMPLES, np.int64), 1
        series[0] = history.population(start)
        self.watched, quiet_until, work = start, 0, _CLOSE_WORK
        while samples < _CLOSE_SAMPLES and work > series[0]:
            some, evidence = series[: max(256, 2 * samples)], self._evidence(samples)
            if samples < quiet_until:  # the same candidate again would fail again
                some, evidence = series[:quiet_until], _CLOSE_SAMPLES
            universe, spent = history.at(self.watched), history.meter.spent
            samples = universe.probe(
                population_law.watch, some, samples, evidence, work, self._law, *_UNSAVED
            )
            work -= history.meter.spent - spent
            self.watched = start + PASS * (samples - 1)
            if self._law[1]:
                yield self._candidate(start, PASS, samples)
                quiet_until = samples + samples * min(self._failures - 1, 4) // 8
            else:
                self.trend.note(self.watched)
        return series[:samples]

    def steadily(self, start: int, series: NDArray[np.int64]) -> Watcher:
        """For as long as a law that showed could still be fitted."""
        most_cells = max(self._history.most_cells // _FIT_GROWTH, 2 * series[0])
        while (
            series[-1] < most_cells and series.nbytes < self._history.meter.memory // _SERIES_SHARE
        ):
            if not start:
                self.trend.look_for_a_replicator(series)
            more = PASS * max(len(series) // (2 * _LOOKS), _FEWEST_SAMPLES)
            lookahead = max(more, PASS * (2 * _FEWEST_SAMPLES - len(series)))
            series = np.append(
                series, self._history.at(self.watched).advance(more, lookahead, PASS)
            )
            self.watched += more
            if (candidate := self._look(start, PASS, series)) or len(series) > _FEWEST_SAMPLES:
                yield candidate

    def from_afar(self, reached: int, stride: int) -> Watcher:
        """From that generation, with as many samples as cost little, and `stride` at the least."""
        history, samples, start = self._history, 2 * _FEWEST_SAMPLES, self.start
        series, stretch, in_all = np.empty(0, np.int64), stride * _FEWEST_SAMPLES, 0
        while reached < _LAST:
            if not len(series) or self.watched > reached:
                reached = max(reached, self.watched)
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
                if self.watched > reached:
                    break
            else:
                stretch *= 2
            in_all += own_work
            if 4 * own_work < max(in_all, _CHEAP):
                samples = min(2 * samples, _MOST_SAMPLES)
            elif 2 * own_work > in_all:
                samples = max(samples // 2, _FEWEST_SAMPLES)

    def in_leaps(self) -> Watcher:
        """A few looks while the time doubles, each one step of HashLife."""
        now, meter, works = self.start, self._history.meter, []
        while now < _LAST:
            spent, repeat = meter.spent, self._repeat(now)
            self.trend.note(now)
            works.append(meter.spent - spent)
            is_cheap = sum(works) > max(_LEARNT * sum(works[-self._leaps :]), _CHEAP)
            if is_cheap and not self.learnt and now > _AHEAD * self.furthest:
                self.learnt = now
            yield repeat
            now += self.leap(now - self.start)

    def leap(self, time: int) -> int:
        return max(1 << time.bit_length() >> self._leaps.bit_length(), SHORT_PERIODS)

    def for_a_repeat(self, now: int, baby_step: int) -> Watcher:
        """Some giant step lands, a period on, on one of the baby steps before it."""
        for log2 in range(4, (_LAST // baby_step).bit_length() // 2):
            turn = 1 << log2 >> 2
            for stride in (baby_step, baby_step << log2):
                for look in range(1, 1 + (1 << log2)):
                    now += stride
                    if (repeat := self._repeat(now)) or look % turn == 0:
                        self._history.save()
                        yield repeat

    def by_replay(self) -> Watcher:
        now = self.furthest
        with suppress(TooLargeError):
            while now < _LAST:
                level = min(now.bit_length() + _REPLAY_LEVELS, (_LAST // STEP).bit_length() - 1)
                for times in (replay := self._history.replay(now)).look_for_a_return(level):
                    self.is_replay_in_vain = replay.is_in_vain
                    yield times and _repeats(now + times[0], now + times[1])
                now += STEP << level


def _repeats(first: int, last: int) -> Candidate:
    return Candidate(last, 0, last - first, first - 1, 1, is_repeat=True)
