"""Sharing out the work of watching: a round robin.

The watcher that has spent least for its share goes next. Parts with unrelated periods show no law
at all, so whenever the work has doubled there is also a candidate that asks for a survey.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lifecore.errors import TooLargeError
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.watchers import Watch, Watcher

_FIRST_SURVEY = 400_000  # work, by which most patterns with one period have shown it
_REPLAY_FROM = 1 << 18  # generations; what has stayed level for so long may well be a counter


@dataclass
class _Turn:
    watcher: Watcher
    share: float
    is_worth_trying: Callable[[], bool]
    spent: int = 0


def take_turns(watch: Watch, start: int) -> Iterator[Candidate]:
    """Yields the candidates that the watchers find from generation `start` on, without end."""
    populations = yield from watch.begin(start)
    turns = [
        _Turn(watch.steadily(start, populations), 1, lambda: True),
        _Turn(watch.from_afar(start), 1, lambda: True),
        _Turn(watch.for_a_repeat(watch.watched), 1 / 4, lambda: watch.is_level),
        _Turn(watch.in_leaps(), 1 / 4, lambda: watch.is_level),
        _Turn(watch.by_replay(), 1, lambda: watch.is_level and watch.furthest >= _REPLAY_FROM),
    ]
    meter = watch.history.meter
    watching = 0
    next_survey = _FIRST_SURVEY
    while True:
        ready = [turn for turn in turns if turn.is_worth_trying()]
        if not ready:
            raise TooLargeError("it had not settled by generation 2^50")
        turn = min(ready, key=lambda turn: turn.spent / turn.share)
        before = meter.spent
        try:
            candidate = next(turn.watcher)
        except StopIteration:
            turns.remove(turn)
            continue
        if candidate:
            yield candidate  # the watcher also pays for following it
        turn.spent += meter.spent - before
        watching += meter.spent - before
        if watching > next_survey:
            yield Candidate(watch.furthest, degree=0 if watch.is_level else 1)
            next_survey = 2 * watching
