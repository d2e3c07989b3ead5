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
from lifelex.jobs.analyze import Options, Summary, drafted, publish, recipe
from lifelex.jobs.tally import SoupTally, Tally
from lifelex.sources.soups import Soups
from lifelex.system.console import notice, progress_bar
from lifelex.tables import parquet
from lifelex.tables.columns import record_batch
from lifelex.tables.rows import Done, Tables
from lifelex.tables.stamp import CountedBy, Recipe, SearchRecord, Stamp, long_search_of
from lifelex.tables.totals import Totals

_SAVE_EVERY = 5  # seconds, at the least
_SEARCH_PER_SAVE = 50  # times as long as the last save took


def search(
    soups: Soups, destination: AbstractContextManager[Path], options: Options
) -> tuple[Summary, Totals]:
    with destination as folder, ExitStack() as stack:
        if not soups.is_long:
            tables = stack.enter_context(drafted([soups], folder, options, counted := SoupTally()))
            _publish(tables, counted.totals, [], soups, folder, options)
            return Summary(folder, counted, None), counted.totals
        totals, counted_by = _so_far(soups, folder, options)
        start, pool = totals.end, stack.enter_context(workers(options.jobs, options.executor))
        stored = stack.enter_context(closing(StoredResults(reuse=options.cache == "reuse")))
        saver = _Saver(totals, counted_by, soups, folder, options, pool, stored)
        advance = stack.enter_context(progress_bar("Searching", soups.count - start, " soups"))
        for found in stack.enter_context(closing(searched(soups, start, pool, options.effort))):
            advance(found.totals.end - totals.end)
            saver.take_in(found)
        tally = saver.save()
        tally.reused = start
        return Summary(folder, tally, None), totals


def _so_far(soups: Soups, folder: Path, options: Options) -> tuple[Totals, list[CountedBy]]:
    """Returns the totals that a long search goes on from, and the versions that counted them.

    totals.parquet alone says how far a search has got, so a kill can leave no doubt of that.
    """
    stamps = parquet.stamps(folder)
    stamp = stamps.get("totals")
    if any(map(long_search_of, stamps.values())):
        if not (stamp and long_search_of(stamp)):
            raise LifelexError(
                f"{parquet.path_of('totals', folder)} is missing or damaged, so the search there"
                " cannot go on; restore it from a copy, or start again in another folder with -o"
            )
        if options.cache != "reuse":
            raise LifelexError(
                f"--no-cache would throw away the search in {folder}; leave it out to go on, or"
                " start again in another folder with -o"
            )
    elif not (stamp and _is_a_beginning(stamp, soups, options)):
        return Totals(), []
    earlier = stamp["search"]
    assert earlier
    only = _counter(0, earlier["soups"], stamp)
    counted_by = earlier.get("counted_by", [only])
    if counted_by[-1]["analysis_version"] != RESULTS_VERSION:
        notice(f"Another version of lifelex counted the first {earlier['soups']:,} soups")
    return Totals.read(parquet.read("totals", folder).to_pylist(), earlier, soups.seed), counted_by


def _is_a_beginning(stamp: Stamp, soups: Soups, options: Options) -> bool:
    """Tells whether a short search has counted the first of these soups just as we would."""
    earlier = stamp.get("search")
    return (
        options.cache == "reuse"
        and [one["source"] for one in stamp["sources"]] == [soups.label]
        and (stamp["effort"], stamp["analysis_version"]) == (options.effort, RESULTS_VERSION)
        and earlier is not None
        and earlier["soups"] <= soups.count
    )


def _counter(start: int, stop: int, made: Recipe) -> CountedBy:
    return CountedBy(
        start=start,
        stop=stop,
        lifelex_version=made["lifelex_version"],
        analysis_version=made["analysis_version"],
    )


def _publish(
    tables: Tables,
    totals: Totals,
    earlier: list[CountedBy],
    soups: Soups,
    folder: Path,
    options: Options,
) -> None:
    """Writes the tables. This version counted all the soups that the `earlier` ones did not."""
    counted_by = list(earlier)
    if counted_by and counted_by[-1]["analysis_version"] == RESULTS_VERSION:
        counted_by.pop()
    start = counted_by[-1]["stop"] if counted_by else 0
    if start < totals.end:
        counted_by.append(_counter(start, totals.end, recipe(options.effort)))
    search = SearchRecord(
        soups=totals.end,
        is_long=soups.is_long,
        longest=totals.longest_lived(),
        counted_by=counted_by,
    )
    rows = record_batch("totals", list(totals.rows(soups.seed, soups.own_rule)))
    publish(tables, [soups], folder, options, None, (rows, search))


class _Saver:
    """Holds the rows of the soups that stand out, and writes the tables now and then."""

    def __init__(
        self,
        totals: Totals,
        counted_by: list[CountedBy],
        soups: Soups,
        folder: Path,
        options: Options,
        pool: Workers,
        stored: StoredResults,
    ) -> None:
        self._totals, self._soups, self._folder, self._options = totals, soups, folder, options
        self._pool, self._stored, self._request = pool, stored, Request(options.effort)
        self._counted_by = counted_by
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
                self._stored.put(
                    {key_of(self._soups.soup(number), item.hints, self._request): result}
                )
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
            _publish(
                tables, self._totals, self._counted_by, self._soups, self._folder, self._options
            )
        self._due = monotonic() + max(_SAVE_EVERY, _SEARCH_PER_SAVE * (monotonic() - start))
        tally.fates.clear()
        for ending, total in self._totals.endings.items():
            tally.fates[ending.fate] += total.soups
        return tally
