"""Watching the population for signs that a proof is worth trying."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifecore.engines.tiles import PASS
from lifecore.fate.history import History
from lifecore.kernels import population_law

_CLOSE_SAMPLES, _CLOSE_WORK = 8192, 120_000
_FEWEST_SAMPLES, _MOST_SAMPLES = 128, 8192  # while the time since the start doubles
_LOOKS = 4  # for a law, in that time


@dataclass(frozen=True)
class Hunch:
    """After `lapse` and up to `generation`, the population kept to a polynomial for each residue.

    The true period may be `period` over a power of two, or a multiple that population hides.
    A period of 0 says only that the population has stayed much the same.
    """

    generation: int
    degree: int
    period: int
    lapse: int
    stride: int  # generations between samples


class Watch:
    """Runs a pattern on. Each hunch that comes to nothing makes it ask for more evidence."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._law = np.zeros(3, np.int64)
        self._failures = self._reached = 0
        self.obstacle = ""  # the last limit that kept a hunch from being followed
        self.populations: list[tuple[int, int]] = []  # (generation, population), now and then

    def hunches(self, start: int) -> Iterator[Hunch]:
        """Hunches from generation `start` on, without end."""
        self._failures = 0
        yield from self._closely(start)
        yield from self._from_afar(start)

    def _evidence(self, count: int) -> int:
        return max(8, min(8 << self._failures, count // 4))

    def _hunch(self, first: int, stride: int, count: int) -> Hunch:
        degree, period, since = self._law.tolist()
        self._failures += 1
        self._history.save()
        return Hunch(
            first + stride * (count - 1),
            degree,
            stride * period,
            first + stride * (since - 1),
            stride,
        )

    def _note(self) -> None:
        self.populations.append((self._reached, self._history.population(self._reached)))
        self._history.save()

    def _closely(self, start: int) -> Iterator[Hunch]:
        """On tiles and all in a kernel, which is where most patterns end."""
        history, series, count, work = (
            self._history,
            np.empty(_CLOSE_SAMPLES, np.int64),
            1,
            _CLOSE_WORK,
        )
        series[0] = history.population(start)
        self._reached, quiet_until = start, 0
        while count < _CLOSE_SAMPLES and work > series[0]:
            some, evidence = series[: max(256, 2 * count)], self._evidence(count)
            if count < quiet_until:  # the same hunch again would fail again
                some, evidence = series[:quiet_until], _CLOSE_SAMPLES
            universe, spent = history.at(self._reached), history.meter.spent
            count = universe.probe(population_law.watch, some, count, evidence, work, self._law)
            work -= history.meter.spent - spent
            self._reached = start + PASS * (count - 1)
            if self._law[1]:
                yield self._hunch(start, PASS, count)
                quiet_until = count + count * min(self._failures - 1, 4) // 8
            else:
                self._note()

    def _from_afar(self, start: int) -> Iterator[Hunch]:
        """In stretches that double the time, with as many samples as cost little."""
        history, samples = self._history, 2 * _FEWEST_SAMPLES
        stretch = max(PASS * _FEWEST_SAMPLES, 1 << (self._reached - start).bit_length() >> 1)
        while True:
            first = self._reached
            samples = min(samples, stretch // PASS)
            stride, own_work = stretch // samples, 0
            series = np.empty(samples + 1, np.int64)
            series[0] = history.population(first)
            for done in range(1, samples + 1, samples // _LOOKS):
                spent, count = history.meter.spent, done + samples // _LOOKS
                series[done:count] = history.at(self._reached).advance(
                    stretch // _LOOKS, stretch, stride
                )
                self._reached = first + stride * (count - 1)
                own_work += history.meter.spent - spent
                self._note()
                if population_law.find_law(series, count, self._evidence(count), self._law):
                    yield self._hunch(first, stride, count)
            if series[samples // 2 :].min() <= np.median(series[: samples // 2]):
                yield Hunch(self._reached, 0, 0, first, stride)
            if 4 * own_work < max(history.meter.spent, 1_000_000):
                samples = min(2 * samples, _MOST_SAMPLES)
            elif 2 * own_work > history.meter.spent:
                samples = max(samples // 2, _FEWEST_SAMPLES)
            stretch *= 2
