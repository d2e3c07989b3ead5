"""The main job: sources in, a folder of tables out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pyarrow as pa

from lifelex.batch.cache import StoredResults
from lifelex.batch.schedule import finished
from lifelex.batch.version import RESULTS_VERSION
from lifelex.batch.workers import workers
from lifelex.jobs.folders import keeps_history, locations, reserved
from lifelex.sources.collections import Source
from lifelex.sources.numbering import with_unique_keys
from lifelex.system.console import progress_bar
from lifelex.tables import parquet
from lifelex.tables.drafts import Draft
from lifelex.tables.history import History
from lifelex.tables.rows import Done, tabulate
from lifelex.tables.schemas import ChangeRow
from lifelex.tables.stamp import FORMAT_VERSION, Recipe, Stamp

if TYPE_CHECKING:
    from distributed import Client

_ERRORS_KEPT = 10


@dataclass(frozen=True)
class Options:
    effort: float = 1.0
    jobs: int | None = None
    executor: "Executor | Client | str | None" = None
    cache: Literal["reuse", "overwrite", "none"] = "reuse"


@dataclass
class Tally:
    fates: Counter[str] = field(default_factory=Counter)
    reused: int = 0
    errors: list[str] = field(default_factory=list)  # the first few

    def count(self, done: Done) -> None:
        row = done.row
        self.fates[row.fate] += 1
        self.reused += done.was_stored
        if row.fate == "error" and len(self.errors) < _ERRORS_KEPT:
            is_one_of_many = done.is_diagram or row.diagram > 1
            within = f", {row.name}, diagram {row.diagram}" if is_one_of_many else ""
            self.errors.append(f"{row.source}{within}: {row.detail}")


@dataclass(frozen=True)
class Summary:
    folder: Path
    tally: Tally
    changes: list[ChangeRow] | None  # None if the folder has no history


def recipe(effort: float) -> Recipe:
    return Recipe(
        lifelex_version=version("lifelex"), analysis_version=RESULTS_VERSION, effort=effort
    )


def update(
    sources: Sequence[Source], destination: AbstractContextManager[Path], options: Options
) -> Summary:
    """Reserve a folder and write the tables, keeping its history true if it has one."""
    with destination as folder:
        history = History(folder) if keeps_history(folder) else None
        return write_tables(sources, folder, options, history)


def write_tables(
    sources: Sequence[Source], folder: Path, options: Options, history: History | None
) -> Summary:
    """Analyse the sources and replace the tables, all or none, in a folder that is reserved."""
    with _drafted(sources, folder, options) as (drafts, tally):
        return Summary(folder, tally, _publish(drafts, sources, folder, options, history))


def patterns_table(source: Source, folder: Path | None, options: Options) -> pa.Table:
    """Analyse a program's patterns. With a folder, write all the tables as well."""
    with (
        reserved(folder, [source], by_name=True) if folder else nullcontext(),
        _drafted([source], folder, options) as (drafts, _),
    ):
        if folder:
            _publish(drafts, [source], folder, options, None)
        return drafts["patterns"].whole()


@contextmanager
def _drafted(
    sources: Sequence[Source], folder: Path | None, options: Options
) -> Iterator[tuple[dict[str, Draft], Tally]]:
    """The finished rows of every table, or with no folder, only those of the patterns."""
    with ExitStack() as stack:
        tables = parquet.TABLES if folder else ("patterns",)
        drafts = {table: stack.enter_context(closing(Draft(table, folder))) for table in tables}
        tally = Tally()
        entries = (pair for source in sources for pair in source.entries)
        for table, rows in tabulate(_analysed(sources, options, tally, stack), entries):
            if table in drafts:
                drafts[table].extend(rows)
        for draft in drafts.values():
            draft.finish()
        yield drafts, tally


def _analysed(
    sources: Sequence[Source], options: Options, tally: Tally, stack: ExitStack
) -> Iterator[Done]:
    stored = None
    if options.cache != "none":
        stored = stack.enter_context(closing(StoredResults(reuse=options.cache == "reuse")))
    pool = stack.enter_context(workers(options.jobs, options.executor))
    sizes = [source.size or 0 for source in sources]
    advance = stack.enter_context(
        progress_bar("Analysing", sum(sizes) if all(sizes) else None, " patterns")
    )
    items = stack.enter_context(closing(with_unique_keys(chain(*sources))))
    for done in stack.enter_context(closing(finished(items, pool, options.effort, stored))):
        tally.count(done)
        advance(1)
        yield done


def _publish(
    drafts: dict[str, Draft],
    sources: Sequence[Source],
    folder: Path,
    options: Options,
    history: History | None,
) -> list[ChangeRow] | None:
    time, changes = datetime.now(UTC), None
    batches: dict[str, Iterable[pa.RecordBatch]] = {
        table: draft.batches() for table, draft in drafts.items()
    }
    if history:
        changes = history.changes(drafts["patterns"].whole(), time)
        batches["changes"] = history.extended(changes)
    provenance = [source.provenance() for source in sources]
    stamp: Stamp = {
        "format_version": FORMAT_VERSION,
        **recipe(options.effort),
        "time": time.isoformat(),
        "sources": provenance,
        "locations": locations(provenance, folder),
    }
    parquet.publish(batches, folder, stamp)
    return changes
