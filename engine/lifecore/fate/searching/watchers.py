"""Watching a pattern for signs that a proof is worth trying.

Most patterns end while they are first watched, which is done closely, in one kernel. For the rest,
five watchers take turns, since no one way of looking suits every ending:

    watcher       looks                          finds
    steadily      at every fourth generation     long periods of machines that run from the start
    from afar     less often as time goes on     late endings, and periods with many factors of 2
    in leaps      a few times in each doubling   a large pattern whose period is mostly a power of 2
    for a repeat  in baby steps and giant steps  any period P of the whole, in 2 sqrt(P) looks
    by replay     at episodes seen before        the period of a counter, in a small box

The first two look for a law in the population, and the others for cells that come back. Each is a
generator that yields at the end of every turn. `turns` says whose turn it is.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.replay import STEP
from lifecore.errors import TooLargeError
from lifecore.fate.checking.run import LAST_GENERATION
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.fate.searching.trends import Trend
from lifecore.kernels.grids import population_law
from lifecore.kernels.grids.population_law import LEAST_EVIDENCE
from lifecore.kernels.grids.tiles import PASS

_CLOSE_SAMPLES = 8192  # populations, in the first watch
_CLOSE_WORK = 120_000  # for the first watch; after that, HashLife may well be the better engine
_FIRST_SAMPLES = 256
_EVIDENCE_SHARE = 4  # a law may have to foretell one in so many of all the samples
# Samples while the time doubles. More find longer periods, and keep HashLife's steps short.
_FEWEST_SAMPLES = 128
_MOST_SAMPLES = 8192
_LOOKS = 4  # for a law, while the time doubles
_CHEAP = 1_000_000  # work that is not worth saving
_SERIES_SHARE = 8  # the populations may take one part in so many of the memory
_FIT_GROWTH = 2  # by which the population rises, at the least, between a candidate and its fit
_LARGE = 30_000  # cells
_LEAPS_IF_LARGE = 16  # while the time doubles; they find a period whose odd part is up to about 100
_SHORTEST_LEAP = 512  # generations
_LEARNT = 8  # times what the last doubling cost, that all the leaps have, once they are cheap
_FAR_AHEAD = 16  # times the generation that the other watchers have reached
_REPLAY_LEVELS = 14  # doublings of the time, after which a replay starts afresh
_LAST = LAST_GENERATION >> 2  # which leaves a proof room to go on
_UNSAVED = np.empty((0, 3), np.int64), np.empty(0, np.int64)  # the history has its own checkpoints

Series = NDArray[np.int64]  # populations at equal intervals
Watcher = Iterator[Candidate | None]  # None ends a turn that has shown nothing


class Watch:
    """The watchers of one pattern, and what they have seen between them."""

    def __init__(self, history: History, trend: Trend) -> None:
        self.history = history
        self.trend = trend
        self.start = 0  # the generation from which it is being watched
        self.watched = 0  # how far every fourth generation has been seen
        self.furthest = 0  # how far a law has been looked for
        self.learnt = 0  # the generation from which leaps have cost little, once there is one
        self._leaps = _LEAPS_IF_LARGE if history.population(0) > _LARGE else _LOOKS
        self.is_level = False  # whether the population there was not rising
        self._law = np.zeros(3, np.int64)  # where kernels put a degree, a period and a first sample
        self._laws_found = 0  # since `start`
        self._seen: dict[int, int] = {}  # the first generation that had each fingerprint

    def begin(self, start: int) -> Generator[Candidate, None, Series]:
        """Watches closely from a generation. Returns the population of every fourth one."""
        self.start = self.watched = self.furthest = start
        self.learnt = self._laws_found = 0
        # A later start is just before a meeting, and the same meeting may have been seen before.
        repeat = self._look_for_a_repeat(start) if start else None
        if repeat:
            yield repeat
        return (yield from self._closely(start))

    def _closely(self, start: int) -> Generator[Candidate, None, Series]:
        history = self.history
        series = np.empty(_CLOSE_SAMPLES, np.int64)
        series[0] = history.population(start)
        samples = 1
        quiet_until = 0  # samples; before that, the same law would be found and would fail again
        work_left = _CLOSE_WORK
        while samples < _CLOSE_SAMPLES and work_left > series[0]:
            if samples < quiet_until:
                room, evidence = series[:quiet_until], _CLOSE_SAMPLES
            else:
                room, evidence = series[: max(_FIRST_SAMPLES, 2 * samples)], self._evidence(samples)
            universe = history.at(self.watched)
            before = history.meter.spent
            samples = universe.probe(
                population_law.watch, room, samples, evidence, work_left, self._law, *_UNSAVED
            )
            work_left -= history.meter.spent - before
            self.watched = start + PASS * (samples - 1)
            if self._law[1]:
                yield self._candidate(start, PASS, samples)
                quiet_until = samples + samples * min(self._laws_found - 1, 4) // 8
            else:
                self.trend.note(self.watched)
        return series[:samples]

    def steadily(self, start: int, series: Series) -> Watcher:
        """Goes on from the first watch, for as long as a law that showed could still be fitted."""
        history = self.history
        most_cells = max(history.most_cells // _FIT_GROWTH, 2 * series[0])
        while series[-1] < most_cells and series.nbytes < history.meter.memory // _SERIES_SHARE:
            if not start:
                self.trend.look_for_a_replicator(series)
            more = PASS * max(len(series) // (2 * _LOOKS), _FEWEST_SAMPLES)
            lookahead = max(more, PASS * (2 * _FEWEST_SAMPLES - len(series)))
            series = np.append(series, history.at(self.watched).advance(more, lookahead, PASS))
            self.watched += more
            candidate = self._look_for_a_law(start, PASS, series)
            if candidate or len(series) > _FEWEST_SAMPLES:
                yield candidate

    def from_afar(self, reached: int, stride: int) -> Watcher:
        """Samples each doubling of the time at equal strides, as many times as costs little.

        It starts from generation `reached`, and takes no step shorter than `stride`.
        """
        history = self.history
        series = np.empty(0, np.int64)
        samples = 2 * _FEWEST_SAMPLES  # in a span
        span = stride * _FEWEST_SAMPLES
        all_work = 0
        while reached < _LAST:
            if not len(series) or self.watched > reached:  # the steady watcher has got further
                reached = max(reached, self.watched)
                series = np.array([history.population(reached)])
            span = max(_power_of_two_in(reached - self.start), span)
            samples = min(samples, span // stride)
            thinning = span // samples // stride
            stride = span // samples
            series = series[::-thinning][::-1] if thinning else series[-1:]
            work = 0
            for _ in range(_LOOKS):
                before = history.meter.spent
                universe = history.at(reached)
                series = np.append(series, universe.advance(span // _LOOKS, span, stride))
                reached += span // _LOOKS
                work += history.meter.spent - before
                candidate = None
                if self.is_level and not universe.is_on_tiles:
                    candidate = self._look_for_a_repeat(reached)
                first = reached - stride * (len(series) - 1)
                yield candidate or self._look_for_a_law(first, stride, series)
                if self.watched > reached:
                    break
            else:
                span *= 2
            all_work += work
            if 4 * work < max(all_work, _CHEAP):
                samples = min(2 * samples, _MOST_SAMPLES)
            elif 2 * work > all_work:
                samples = max(samples // 2, _FEWEST_SAMPLES)

    def in_leaps(self) -> Watcher:
        """Looks a few times while the time doubles, each time after one step of HashLife."""
        meter = self.history.meter
        now = self.start
        costs = []
        while now < _LAST:
            before = meter.spent
            repeat = self._look_for_a_repeat(now)
            self.trend.note(now)
            costs.append(meter.spent - before)
            last_doubling = sum(costs[-self._leaps :])
            has_become_cheap = sum(costs) > max(_LEARNT * last_doubling, _CHEAP)
            if has_become_cheap and now > _FAR_AHEAD * self.furthest and not self.learnt:
                self.learnt = now
            yield repeat
            now += self._leap_from(now)

    def once_learnt(self, watcher: Callable[[int, int], Watcher]) -> Watcher:
        """Starts a watcher afresh from where leaps have become cheap, in steps as long as theirs.

        By then HashLife has learnt a large pattern's long steps, while its short ones stay dear.
        """
        yield from watcher(self.learnt, self._leap_from(self.learnt))

    def _leap_from(self, generation: int) -> int:
        return max(_power_of_two_in(generation - self.start) // self._leaps, _SHORTEST_LEAP)

    def for_a_repeat(self, now: int, baby_step: int) -> Watcher:
        """Takes n baby steps and then n giant steps, each n times as long, for ever greater n.

        If the period is at most n squared, some giant step lands a period after some baby step.
        """
        for log2 in range(4, (_LAST // baby_step).bit_length() // 2):
            steps = 1 << log2
            for stride in (baby_step, baby_step * steps):
                for step in range(1, steps + 1):
                    now += stride
                    repeat = self._look_for_a_repeat(now)
                    if repeat or step % (steps // _LOOKS) == 0:
                        self.history.save()
                        yield repeat

    def by_replay(self) -> Watcher:
        """Runs the replay engine, which notices when the cells come back, while that can cope."""
        now = self.furthest
        with suppress(TooLargeError):
            while now < _LAST:
                level = min(now.bit_length() + _REPLAY_LEVELS, (_LAST // STEP).bit_length() - 1)
                for times in self.history.replay(now).look_for_a_return(level):
                    yield _repeat_between(now + times[0], now + times[1]) if times else None
                now += STEP << level

    def _look_for_a_law(self, first: int, stride: int, series: Series) -> Candidate | None:
        """Looks at the populations of generation `first`, and of every `stride` after it."""
        last = first + stride * (len(series) - 1)
        self.trend.note(last)
        if last > self.furthest:
            self.furthest = last
            quarter = max(len(series) // 4, 1)
            usual_before = np.median(series[-2 * quarter : -quarter])
            self.is_level = bool(series[-quarter:].min() <= usual_before)
        if not population_law.find_long_law(series, self._evidence(len(series)), self._law):
            return None
        return self._candidate(first, stride, len(series))

    def _evidence(self, samples: int) -> int:
        """Returns how many samples a law must foretell, which doubles with each that has failed."""
        most = samples // _EVIDENCE_SHARE
        return max(LEAST_EVIDENCE, min(LEAST_EVIDENCE << self._laws_found, most))

    def _candidate(self, first: int, stride: int, samples: int) -> Candidate:
        """Returns the law that a kernel has just found in so many samples, as a candidate."""
        degree, period, since = self._law.tolist()
        self._laws_found += 1
        self.history.save()
        last = first + stride * (samples - 1)
        mismatch = first + stride * (since - 1)
        return Candidate(last, degree, stride * period, mismatch, stride)

    def _look_for_a_repeat(self, generation: int) -> Candidate | None:
        """Returns a candidate if another generation had the same fingerprint as this one."""
        fingerprint = self.history.at(generation, keep=False).fingerprint()
        other = self._seen.setdefault(fingerprint, generation)
        if other == generation:
            return None
        return _repeat_between(min(other, generation), max(other, generation))


def _repeat_between(first: int, last: int) -> Candidate:
    return Candidate(last, 0, last - first, mismatch=first - 1, stride=1, is_repeat=True)


def _power_of_two_in(number: int) -> int:
    """Returns the greatest power of two that is at most a number, or 0 for 0."""
    return 1 << number.bit_length() >> 1
