"""Whose turn it is: the watcher that has had the least work for its share, or else a survey.

Once leaps have become cheap, HashLife has learnt the pattern. It is then watched from afar and for
a repeat again, from where they have got to, and in steps as long as theirs.

Parts with unrelated periods show no law at all. So now and then there is a candidate without one,
which asks for a survey.
"""

from lifecore.errors import TooLargeError
from lifecore.fate.searching.candidates import Candidate
from lifecore.fate.searching.history import History
from lifecore.fate.searching.schedule import Schedule
from lifecore.fate.watching.watchers import SHORT_PERIODS, Watch, Watcher
from lifecore.kernels.grids.tiles import PASS

_STEADY_PER_CELL = 8000  # work for each cell of the pattern; a long period takes a large machine
_STEADY_IF_LEVEL = 3_000_000  # more work, for a pattern that is not growing
_FAR_SHARE, _REPEAT_SHARE = 1 / 2, 1 / 6  # of the work that the steady watcher gets
_REPLAY_FROM, _REPLAY_SHARE = 1 << 18, 4  # what has kept to a small box so long surely oscillates
# Every look at a large pattern is dear, so for those the leaps get most of the work.
_CELLS_PER_LEAP_SHARE, _MOST_LEAP_SHARE = 20_000, 6
_SLOW = 5000  # work a generation at which only short periods can be stepped to
_FIRST_SURVEY = 400_000  # work, by which most patterns with one period have shown it
_SLOW_SURVEYS = 16  # times as seldom, for a pattern that is slow
_LONG_FLIGHT, _MOST_FLIGHTS = 1 << 17, 24  # generations between meetings, and jumps over them
_SHORTEST_JUMP = 1024  # generations
_STEADY_JUMP = 16  # times the generation reached, while a long period is being looked for


class Turns:
    def __init__(self, history: History, watch: Watch, schedule: Schedule) -> None:
        self._history, self._watch, self._schedule = history, watch, schedule
        self._is_steady = False  # whether the steady watcher still gets turns
        self._flights = 0  # that have been jumped over

    def candidates(self, start: int) -> Watcher:
        """Candidates from generation `start` on, without end."""
        watch, schedule, size = self._watch, self._schedule, self._history.population(start)
        self._is_steady = False
        steady = watch.steadily(start, (yield from watch.begin(start)))
        leaps, replays = watch.in_leaps(), watch.by_replay()
        repeats = [watch.for_a_repeat(watch.watched, self._history.rule.background_period)]
        shares = {
            steady: 1,
            watch.from_afar(start, PASS): _FAR_SHARE,
            repeats[0]: _REPEAT_SHARE,
            leaps: min(size / _CELLS_PER_LEAP_SHARE, _MOST_LEAP_SHARE) + _REPEAT_SHARE / 2,
            replays: _REPLAY_SHARE,
        }
        spent, survey_at = dict.fromkeys(shares, 0), float(_FIRST_SURVEY)
        while True:
            is_slow = spent[steady] > _SLOW * (watch.watched - start) > _SLOW * SHORT_PERIODS
            has_work = spent[steady] < self._steady_allowance(size)
            self._is_steady = steady in shares and has_work and not is_slow
            if watch.learnt and len(repeats) == 1:
                onwards = watch.learnt, watch.leap(watch.learnt - start)
                repeats.append(watch.for_a_repeat(*onwards))
                for later in (repeats[1], watch.from_afar(*onwards)):
                    shares[later], spent[later] = shares[leaps], spent[leaps]
            if {replays, repeats[0]} <= shares.keys():  # a replay that recalls nothing gives way
                pair = sorted((_REPLAY_SHARE, _REPEAT_SHARE), reverse=watch.is_replay_in_vain)
                shares[repeats[0]], shares[replays] = pair
            may_go = dict.fromkeys([*repeats, leaps], watch.is_level) | {
                steady: self._is_steady,
                replays: watch.is_level and watch.furthest >= _REPLAY_FROM,
            }
            if not (ready := [watcher for watcher in shares if may_go.get(watcher, True)]):
                raise TooLargeError("it had not settled by generation 2^50")
            watcher, before = min(ready, key=lambda one: spent[one] / shares[one]), schedule.spent
            try:
                yield next(watcher)
            except StopIteration:
                del shares[watcher]
            spent[watcher] += schedule.spent - before
            if (watching := sum(spent.values())) > survey_at * (_SLOW_SURVEYS if is_slow else 1):
                before = schedule.spent
                yield Candidate(watch.furthest, 0 if watch.is_level else 1, 0, -1, PASS)
                survey_at = watching + schedule.rest * max(schedule.spent - before, watching / 4)

    def _steady_allowance(self, size: int) -> float:
        more = _STEADY_IF_LEVEL if self._watch.is_level else 0
        return self._schedule.budgets.effort * (_STEADY_PER_CELL * size + more)

    def is_worth_a_jump(self, candidate: Candidate, generation: int) -> bool:
        """A jump forgets what has been seen, which hides a period that spans many meetings."""
        factor = _STEADY_JUMP if self._is_steady and not candidate.degree else 2
        if generation > factor * candidate.generation + _SHORTEST_JUMP:
            return True
        # Unless it is too long to watch: then the meetings themselves may show the period.
        flight, so_far = generation - candidate.generation, candidate.generation - self._watch.start
        if candidate.degree or flight <= max(_LONG_FLIGHT, so_far):
            return False
        self._flights += 1
        return self._flights <= _MOST_FLIGHTS
