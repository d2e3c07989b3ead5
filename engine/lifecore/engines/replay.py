"""Replay runs a machine that stays in a box by repeating episodes from its past.

HashLife remembers whole squares, so it learns nothing from a small counter, whose square is never
the same twice. Replay remembers an *episode*, a span of time, by the cells that took part in it.

Let an episode change only the cells C. It runs in the same way from any other start that has the
same cells within 2 of C, and the same cells about to change. For the cells within 1 of C then see
the same neighbours throughout, and all others are at rest and see no change.

A set of cells is an integer, with a bit for each cell of the box in reading order.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifecore.engines.work import ROUND_TRIP, Meter
from lifecore.errors import TooLargeError
from lifecore.shapes.cells import Cells, bounds

STEP = 64  # generations in the shortest episode; one of level n has 2**n times as many
_MARGIN = 32  # cells of room around the pattern
_LARGEST_AREA = 1 << 20
_MOST_RUNS_PER_REPLAY = 1024  # episodes that are stepped, for each that is replayed
_BITS_PER_UNIT = 4096  # of work, in one operation on sets

# A function that returns so many generations of some cells in one array, and where each starts.
Phases = Callable[[Cells, int], tuple[Cells, NDArray[np.int64]]]


class _State(NamedTuple):
    alive: int
    changing: int  # the cells that will differ in the next generation


class _Episode(NamedTuple):
    seen: int  # the cells within 2 of any that changes
    alive: int  # those of them that are alive at the start
    flipped: int
    changing: int  # at the end

    def after(self, state: _State) -> _State:
        return _State(state.alive ^ self.flipped, self.changing)


class Replay:
    """A replay runs a pattern from `cells`, which are its time 0.

    Its methods raise TooLargeError if the pattern leaves its box or needs too much memory.
    """

    def __init__(self, cells: Cells, phases: Phases, memory: int, meter: Meter) -> None:
        self._phases = phases
        self._meter = meter
        left, top, width, height = bounds(cells)
        self._corner = np.array([left, top]) - _MARGIN
        self._width, self._height = width + 2 * _MARGIN, height + 2 * _MARGIN
        self._area = self._width * self._height
        if self._area > _LARGEST_AREA:
            raise TooLargeError("its box is too large to replay")
        self._episodes_left = memory // (self._area // 2)  # each holds four sets
        self._episodes: defaultdict[tuple[int, int], list[_Episode]] = defaultdict(list)
        self._runs = self._replays = 0  # of episodes
        firsts = [self._set_of(bits) for bits in self._run(cells)]
        self._first_times = {alive: time for time, alive in enumerate(firsts[:STEP])}
        self._start = _State(firsts[0], firsts[0] ^ firsts[1])
        self._seen_at_first = self._episode(self._start, 0).seen

    @property
    def is_in_vain(self) -> bool:
        """Tells whether replays have been too rare to be worth it, as in a chaotic pattern."""
        return self._runs > _MOST_RUNS_PER_REPLAY * (1 + self._replays)

    def cells_after(self, steps: int) -> Cells:
        """Returns the cells after `steps` times STEP generations."""
        state = self._start
        for level in reversed(range(steps.bit_length())):
            if steps >> level & 1:
                state = self._episode(state, level).after(state)
        return self._cells_of(state.alive)

    def look_for_a_return(self, level: int) -> Iterator[tuple[int, int] | None]:
        """Yields two times with the same cells, if the start recurs in an episode of that level.

        It also yields None now and then, so that the caller can stop it.
        """
        yield from self._returns(self._start, level, 0)

    def _returns(
        self, state: _State, level: int, time: int
    ) -> Generator[tuple[int, int] | None, None, _State]:
        """Yields the returns to the start in one episode, and returns the state at its end."""
        known = self._known(state, level)
        if known and (state.alive ^ self._start.alive) & ~(known.seen | self._seen_at_first):
            self._replays += 1
            return known.after(state)  # some cell is wrong all through
        if level:
            middle = yield from self._returns(state, level - 1, time)
            yield from self._returns(middle, level - 1, time + (STEP << level - 1))
        end = self._episode(state, level).after(state)
        if not level:
            if end.alive in self._first_times:
                yield self._first_times[end.alive], time + STEP
            else:
                yield None
        return end

    def _known(self, state: _State, level: int) -> _Episode | None:
        """Returns a remembered episode of that level that applies to a state, or None."""
        alike = self._episodes.get((level, state.changing), ())
        self._meter.charge((4 + len(alike)) * (1 + self._area // _BITS_PER_UNIT))
        return next((one for one in alike if state.alive & one.seen == one.alive), None)

    def _episode(self, state: _State, level: int) -> _Episode:
        """Returns the episode of that level that starts from a state, working it out if new."""
        known = self._known(state, level)
        if known:
            return known
        if level:
            first = self._episode(state, level - 1)
            second = self._episode(first.after(state), level - 1)
            seen = first.seen | second.seen
            flipped = first.flipped ^ second.flipped
            changing = second.changing
        else:
            self._runs += 1
            *phases, beyond = self._run(self._cells_of(state.alive))
            lives = np.bincount(np.concatenate(phases), minlength=self._area)
            seen = self._set_of(np.flatnonzero((lives > 0) & (lives < len(phases))))
            for shift in (1, 1, self._width, self._width):
                seen |= seen << shift | seen >> shift
            last = self._set_of(phases[-1])
            flipped = state.alive ^ last
            changing = last ^ self._set_of(beyond)
        if self._episodes_left <= 0:
            raise TooLargeError("it has too many different episodes to replay")
        self._episodes_left -= 1
        episode = _Episode(seen, state.alive & seen, flipped, changing)
        self._episodes[level, state.changing].append(episode)
        return episode

    def _run(self, cells: Cells) -> list[NDArray[np.int64]]:
        """Returns the bit positions of the live cells in each generation from 0 to STEP + 1."""
        phases, starts = self._phases(cells, STEP + 2)
        self._meter.charge(ROUND_TRIP)
        x, y = phases[:, 0] - self._corner[0], phases[:, 1] - self._corner[1]
        if ((x < 2) | (x >= self._width - 2) | (y < 2) | (y >= self._height - 2)).any():
            raise TooLargeError("it leaves its box")
        return np.split(y * self._width + x, starts[1:-1])

    def _set_of(self, bits: NDArray[np.int64]) -> int:
        flags = np.zeros(self._area, np.bool_)
        flags[bits] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def _cells_of(self, alive: int) -> Cells:
        packed = np.frombuffer(alive.to_bytes(self._area // 8 + 1, "little"), np.uint8)
        y, x = np.divmod(np.flatnonzero(np.unpackbits(packed, bitorder="little")), self._width)
        return np.asarray(np.stack([x, y], axis=1) + self._corner)
