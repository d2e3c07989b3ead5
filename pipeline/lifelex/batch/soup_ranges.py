"""Searching ranges of soups on many workers, which make the soups and send back only totals."""

from collections import deque
from collections.abc import Generator
from threading import Event
from time import perf_counter
from typing import NamedTuple

from lifecore import Hints
from lifecore.building.soups import soup
from lifelex.batch.task import PATIENCE, Request, Result, check_version, next_result
from lifelex.batch.workers import Task, Workers
from lifelex.errors import LifelexError
from lifelex.sources.soups import Soups
from lifelex.tables.totals import Totals

_LONGER = 10  # times as long as a task of patterns, since a range costs more to take in
_FEWEST, _TOGETHER = 16, 256  # soups in a range, and in one call of the engine
_RUNNING, _WAITING = 2, 64  # ranges for each worker; those that wait do so for an earlier one
_DEATHS = 3  # of workers that had one range, before it is given up


class Searched(NamedTuple):
    totals: Totals
    results: dict[int, Result]  # by number, of those that took a full analysis
    seconds: float


def search_range(
    soups: Soups,
    numbers: range,
    effort: float,
    version: str,
    seconds: float,
    stop: Event | None = None,
) -> Searched:
    """One task. If it takes far longer than was meant, it leaves the later soups."""
    from lifecore.fate.decide import search_for
    from lifecore.fate.outlines import Outlines, outlines

    check_version(version)
    start, totals, results, rule = perf_counter(), Totals(numbers.start), {}, soups.own_rule
    for first in numbers[::_TOGETHER]:
        some = range(first, min(first + _TOGETHER, numbers.stop))
        cells = (soup(f"{soups.seed}{number}", soups.symmetry, rule) for number in some)
        found = Outlines([None] * len(some), [], {})
        if not rule.grid:
            found = outlines(list(cells), rule, effort, stop)
        hard = [number for number, fate in zip(some, found.fates, strict=True) if not fate]
        for number in hard:
            totals.add_outlines(found.of(slice(totals.end - first, number - first)))
            analyses = (search_for(soups.soup(n), effort, stop) for n in [number])
            result = next_result(analyses, Hints(), Request(effort), stop)
            totals.add_row(result.row, result.census)
            results[number] = result
            if perf_counter() - start > PATIENCE * _LONGER * seconds:
                return Searched(totals, results, perf_counter() - start)
        totals.add_outlines(found.of(slice(totals.end - first, None)))
    return Searched(totals, results, perf_counter() - start)


def searched(
    soups: Soups, start: int, workers: Workers, effort: float
) -> Generator[Searched, None, None]:
    """Range after range, from that number on."""
    pending: deque[tuple[range, Task]] = deque()
    length, deaths = _FEWEST, 0

    def begun(numbers: range) -> tuple[range, Task]:
        return numbers, workers.submit(search_range, soups, numbers, effort)

    try:
        while pending or start < soups.count:
            running = [task for _, task in pending if not task.done()]
            has_room = len(pending) < _WAITING * workers.count
            if start < soups.count and has_room and len(running) < _RUNNING * workers.count:
                share = max((soups.count - start) // (_RUNNING * workers.count), _FEWEST)
                pending.append(begun(range(start, min(start + min(length, share), soups.count))))
                start = pending[-1][0].stop
            elif pending[0][1] in running:
                workers.wait_for_any(running)
            elif found := workers.outcome(pending[0][1]):
                numbers, deaths = pending.popleft()[0], 0
                if rest := range(found.totals.end, numbers.stop):
                    pending.appendleft(begun(rest))
                pace = (len(numbers) - len(rest)) / (found.seconds + 1e-9)
                length = max(_FEWEST, min(int(pace * _LONGER * workers.task_seconds), 2 * length))
                yield found
            elif (deaths := deaths + 1) < _DEATHS:
                workers.recover([task for _, task in pending])
                pending = deque(begun(numbers) for numbers, _ in pending)
            else:
                raise LifelexError(
                    f"workers keep dying among the soups from {soups.seed}{pending[0][0].start} on,"
                    " perhaps for lack of memory; repeat the command with fewer --jobs"
                )
    finally:
        for _, task in pending:
            task.cancel()
