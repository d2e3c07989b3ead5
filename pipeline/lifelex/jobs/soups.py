"""A search of soups. A long one keeps exact totals, and rows only for the soups that stand out."""

from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from time import monotonic

from lifelex.batch.cache import StoredResults, key_of
from lifelex.batch.schedule import finished, row_of
from lifelex.batch.soup_ranges import Searched, searched
from lifelex.batch.task import Request
from lifelex.batch.version import RESULTS_VERSION
from lifelex.batch.workers import Workers, workers
from lifelex.errors import LifelexError
from lifelex.jobs.analyze import Options, Summary, drafted, publish
from lifelex.jobs.tally import SoupTally, Tally
from lifelex.sources.soups import Soups
from lifelex.system.console import notice, progress_bar
from lifelex.tables import parquet
from lifelex.tables.columns import record_batch
from lifelex.tables.rows import Done, Tables
from lifelex.tables.stamp import Search
from lifelex.tables.totals import Totals

_SAVE_EVERY = 5  # seconds, at the least
_SEARCH_PER_SAVE = 50  # times as long as the last save took


def search(
    soups: Soups, destination: AbstractContextManager[Path], options: Options, is_long: bool
) -> tuple[Summary, Totals]:
    with destination as folder, ExitStack() as stack:
        if not is_long:
            tables = stack.enter_context(drafted([soups], folder, options, counted := SoupTally()))
            _publish(tables, counted.totals, soups, folder, options, is_long)
            return Summary(folder, counted, None), counted.totals
        totals = _so_far(soups, folder, options.effort)
        start, pool = totals.end, stack.enter_context(workers(options.jobs, options.executor))
        stored = stack.enter_context(closing(StoredResults(reuse=options.cache == "reuse")))
        saver = _Saver(totals, soups, folder, options, pool, stored)
        advance = stack.enter_context(progress_bar("Searching", soups.count - start, " soups"))
        for found in stack.enter_context(closing(searched(soups, start, pool, options.effort))):
            advance(found.totals.end - totals.end)
            saver.take_in(found)
        tally = saver.save()
        tally.reused = start
        return Summary(folder, tally, None), totals


def _so_far(soups: Soups, folder: Path, effort: float) -> Totals:
    """totals.parquet alone says how far a search has got, so a kill can leave no doubt of that."""
    stamp = parquet.stamps(folder).get("totals")
    if not stamp or [one["source"] for one in stamp["sources"]] != [soups.label]:
        return Totals()
    earlier = stamp["search"]
    assert earlier
    if earlier["is_long"] and stamp["effort"] != effort:
        raise LifelexError(
            f"the search in {folder} has --effort {stamp['effort']:g}; give that to go on with it,"
            " or choose another folder with -o"
        )
    is_alike = (stamp["effort"], stamp["analysis_version"]) == (effort, RESULTS_VERSION)
    if earlier["soups"] > soups.count or not (is_alike or earlier["is_long"]):
        return Totals()
    if not is_alike:
        notice(f"Another version of lifelex counted the first {earlier['soups']:,} soups")
    return Totals.read(parquet.read("totals", folder).to_pylist(), earlier, soups.seed)


def _publish(
    tables: Tables, totals: Totals, soups: Soups, folder: Path, options: Options, is_long: bool
) -> None:
    rows = record_batch("totals", list(totals.rows(soups.seed, soups.own_rule)))
    search = Search(soups=totals.end, is_long=is_long, longest=totals.longest_lived())
    publish(tables, [soups], folder, options, None, (rows, search))


class _Saver:
    """Holds the rows of the soups that stand out, and writes the tables now and then."""

    def __init__(
        self,
        totals: Totals,
        soups: Soups,
        folder: Path,
        options: Options,
        pool: Workers,
        stored: StoredResults,
    ) -> None:
        self._totals, self._soups, self._folder, self._options = totals, soups, folder, options
        self._pool, self._stored, self._request = pool, stored, Request(options.effort)
        self._rows: dict[int, Done] = {}
        self._due = monotonic() + _SAVE_EVERY

    def take_in(self, found: Searched) -> None:
        self._totals.take_in(found.totals)
        firsts = (self._totals.endings[one].first for one in found.totals.endings)
        recent = {number for first in firsts for number in first[-len(found.results) - 1 :]}
        kept = [number for number in found.results if number in recent]
        for number, item in zip(kept, self._soups.items(kept), strict=True):
            result = found.results[number]
            self._rows[number] = Done(row_of(item, result), result.census, None, None, False, False)
            if result.row.fate != "error":  # so that a resumed search need not analyse it again
                self._stored.put({key_of(self._soups.soup(number), self._request): result})
        if monotonic() > self._due and self._totals.end < self._soups.count:
            self.save()

    def save(self) -> Tally:
        numbers, tally = self._totals.outstanding(), Tally()
        missing = [number for number in numbers if number not in self._rows]
        made = finished(self._soups.items(missing), self._pool, self._request, self._stored)
        rows, start = self._rows | dict(zip(missing, made, strict=True)), monotonic()
        self._rows = {number: rows[number] for number in numbers}
        with ExitStack() as stack:
            tables = Tables(self._folder, stack, from_files=False)
            for done in self._rows.values():
                tables.add(done)
                tally.count(done)
            tables.finish([])
            _publish(tables, self._totals, self._soups, self._folder, self._options, is_long=True)
        self._due = monotonic() + max(_SAVE_EVERY, _SEARCH_PER_SAVE * (monotonic() - start))
        tally.fates.clear()
        for ending, total in self._totals.endings.items():
            tally.fates[ending.fate] += total.soups
        return tally
