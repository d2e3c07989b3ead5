"""Sharing out the work of watching: a round robin.

The watcher that has spent least for its share goes next. Parts with unrelated periods show no law
at all, so whenever the work has doubled there is also a candidate that asks for a survey.
"""

from collections.abc import Callable
from dataclasses import dataclass

from lifecore.errors import TooLargeError
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.watchers import Series, Watch, Watcher
from lifecore.kernels.grids.tiles import PASS

_FIRST_SURVEY = 400_000  # work, by which most patterns with one period have shown it
_STEADY_PER_CELL = 8000  # work; growth with a long period takes a large machine
_SLOW = 5000  # work for a generation, at which no long period can be stepped to
_FIRST_GENERATIONS = 512  # which are stepped to, however slowly
_CELLS_PER_SHARE = 20_000
_MOST_SHARES_FOR_CELLS = 6
_REPLAY_FROM = 1 << 18  # generations; what has stayed level for so long may well be a counter
_LONG_WATCH = 1 << 22  # generations that were stepped through, with no law found


@dataclass
class _Turn:
    watcher: Watcher
    share: float
    is_worth_trying: Callable[[int], bool]  # given what the watcher has spent
    spent: int = 0


def take_turns(watch: Watch, start: int) -> Watcher:
    """Watches from generation `start` on, and yields each turn's candidate, or None, without
    end."""
    meter = watch.history.meter
    next_survey = max(2 * meter.spent, _FIRST_SURVEY)
    populations = yield from watch.begin(start)
    turns = _turns_of(watch, populations)
    while True:
        ready = [turn for turn in turns if turn.is_worth_trying(turn.spent)]
        if not ready:
            raise TooLargeError("it had not settled by generation 2^50")
        turn = min(ready, key=lambda turn: turn.spent / turn.share)
        before = meter.spent
        try:
            candidate = next(turn.watcher)
        except StopIteration:
            turns.remove(turn)
            continue
        yield candidate
        turn.spent += meter.spent - before  # with what it took to follow its candidate
        if meter.spent > next_survey:
            yield Candidate(watch.furthest, degree=0 if watch.is_level else 1)
            next_survey = 2 * meter.spent


def _turns_of(watch: Watch, populations: Series) -> list[_Turn]:
    """Returns each watcher with its share, and the test of whether it is worth trying."""

    def may_step_to_a_period(spent: int) -> bool:
        if spent > _SLOW * max(watch.watched - watch.start, _FIRST_GENERATIONS):
            return False
        return watch.is_level or spent < _STEADY_PER_CELL * int(populations[0])

    def may_repeat(spent: int) -> bool:
        return watch.is_level

    def may_be_a_counter(spent: int) -> bool:
        return watch.is_level and watch.furthest >= _REPLAY_FROM

    def has_a_very_long_period(spent: int) -> bool:
        return watch.is_level and watch.watched - watch.start > _LONG_WATCH

    def has_learnt(spent: int) -> bool:
        return watch.learnt > 0

    # Every look at a large pattern is dear, and leaps need the fewest.
    leaps_share = 1 / 4 + min(int(populations[0]) // _CELLS_PER_SHARE, _MOST_SHARES_FOR_CELLS)
    for_a_repeat = watch.for_a_repeat(watch.watched, watch.history.rule.background_period)
    return [
        _Turn(watch.steadily(watch.start, populations), 1, may_step_to_a_period),
        _Turn(watch.from_afar(watch.start, PASS), 1, lambda spent: True),
        _Turn(for_a_repeat, 1 / 4, may_repeat),
        _Turn(for_a_repeat, 4, has_a_very_long_period),  # only this needs just one period
        _Turn(watch.by_replay(), 1, may_be_a_counter),
        _Turn(watch.in_leaps(), leaps_share, may_repeat),
        _Turn(watch.once_learnt(watch.from_afar), leaps_share, has_learnt),
        _Turn(watch.once_learnt(watch.for_a_repeat), leaps_share, has_learnt),
    ]
