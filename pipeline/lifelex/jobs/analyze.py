"""The main job: sources in, a folder of tables out."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pyarrow as pa

from lifelex.batch.cache import StoredResults
from lifelex.batch.schedule import finished
from lifelex.batch.task import Request
from lifelex.batch.version import RESULTS_VERSION
from lifelex.batch.workers import workers
from lifelex.errors import LifelexError
from lifelex.jobs.coverage import Job
from lifelex.jobs.folders import keeps_history, reserved
from lifelex.jobs.places import locations, respelling, successors
from lifelex.jobs.tally import Changes, Tally
from lifelex.sources.collections import Item, Source
from lifelex.sources.numbering import with_unique_keys
from lifelex.system.console import notice, progress_bar
from lifelex.system.release import VERSION
from lifelex.tables import parquet
from lifelex.tables.drafts import Draft
from lifelex.tables.history import ChangeLog
from lifelex.tables.rows import Done, Tables
from lifelex.tables.stamp import FORMAT_VERSION, Recipe, SearchRecord, Stamp

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Options:
    effort: float = 1.0
    jobs: int | None = None
    executor: "Executor | Client | str | None" = None
    cache: Literal["reuse", "overwrite", "none"] = "reuse"


@dataclass(frozen=True)
class Summary:
    folder: Path
    tally: Tally
    changes: Changes | None  # None if the folder has no history


def recipe(effort: float) -> Recipe:
    return Recipe(lifelex_version=VERSION, analysis_version=RESULTS_VERSION, effort=effort)


def update(
    sources: Sequence[Source],
    destination: AbstractContextManager[Path],
    options: Options,
    tally: Tally,
) -> Summary:
    """Reserve a folder and replace its tables, all or none, keeping any history of theirs true."""
    with destination as folder:
        history = history_of(folder, sources) if keeps_history(folder) else None
        with drafted(sources, folder, options, tally) as tables:
            return Summary(folder, tally, publish(tables, sources, folder, options, history))


def patterns_table(source: Source, folder: Path | None, options: Options) -> pa.Table:
    """Analyse a program's patterns. With a folder, write all the tables as well."""
    if folder:
        with (
            reserved(folder, Job([source], options.effort, is_named=True)),
            drafted([source], folder, options, Tally()) as tables,
        ):
            table = tables.patterns.whole()
            if not len(table) and parquet.stamps(folder):
                raise LifelexError(f"there are no patterns, so the tables in {folder} stay")
            publish(tables, [source], folder, options, None)
            return table
    with ExitStack() as stack, closing(Draft("patterns", None)) as draft:
        draft.extend(done.row for done in _analysed([source], options, stack, False))
        draft.finish()
        return draft.whole()


def history_of(folder: Path, sources: Sequence[Source]) -> ChangeLog:
    found: dict[str, str] = {}
    for stamp in parquet.stamps(folder).values():
        found |= successors(stamp, [source.provenance() for source in sources], folder)
    return ChangeLog(folder, respelling(found))


@contextmanager
def drafted(
    sources: Sequence[Source], folder: Path, options: Options, tally: Tally
) -> Iterator[Tables]:
    """The finished rows of every table, in a folder that is reserved."""
    with ExitStack() as stack:
        from_files = any(source.origin != "memory" for source in sources)
        tables = Tables(folder, stack, from_files)
        for done in _analysed(sources, options, stack, sources[0].in_full):
            tally.count(done)
            tables.add(done)
        tables.finish([pair for source in sources for pair in source.entries])
        yield tables


def _analysed(
    sources: Sequence[Source], options: Options, stack: ExitStack, wants_certificates: bool
) -> Iterator[Done]:
    stored, request = None, Request(options.effort, sources[0].in_full, wants_certificates)
    if options.cache != "none":
        stored = stack.enter_context(closing(StoredResults(reuse=options.cache == "reuse")))
    pool = stack.enter_context(workers(options.jobs, options.executor))
    sizes = [source.size or 0 for source in sources]
    advance = stack.enter_context(
        progress_bar("Analysing", sum(sizes) if all(sizes) else None, " patterns")
    )
    items: Iterator[Item] = chain(*sources)
    if sources[1:] or not sources[0].has_unique_keys:
        items = stack.enter_context(closing(with_unique_keys(items)))
    for done in stack.enter_context(closing(finished(items, pool, request, stored))):
        advance(1)
        yield done


def publish(
    tables: Tables,
    sources: Sequence[Source],
    folder: Path,
    options: Options,
    history: ChangeLog | None,
    totals: tuple[pa.RecordBatch, SearchRecord] | None = None,
) -> Changes | None:
    time, provenance = datetime.now(UTC), [source.provenance() for source in sources]
    most = max((one["effort"] for one in parquet.stamps(folder).values()), default=0)
    if most > options.effort:
        notice(f"Replacing tables of effort {most:g} in {folder} with those of {options.effort:g}")
    stamp: Stamp = {
        "format_version": FORMAT_VERSION,
        **recipe(options.effort),
        "time": time.isoformat(),
        "sources": provenance,
        "locations": locations(provenance, folder),
        "etags": {source.label: source.etag for source in sources if source.etag},
        "search": totals and totals[1],
    }
    if not history:
        # The totals take their place first, since a search can rebuild the other tables from them.
        last = {"totals": [totals[0]]} if totals else {}
        parquet.publish({**tables.batches(), **last}, folder, stamp)
        return None
    changes = Changes()
    with closing(Draft("changes", folder)) as draft:
        for row in history.changes(tables.patterns.batches(), time):
            changes.count(row)
            draft.append(row)
        draft.finish()
        log = chain(history.log(), draft.batches())
        parquet.publish(tables.batches() | {"changes": log}, folder, stamp)
    return changes
