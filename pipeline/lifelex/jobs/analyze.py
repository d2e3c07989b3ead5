"""The main job: sources in, a folder of tables out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lifecore import ANALYSIS_VERSION
from lifelex.batch.cache import StoredResults
from lifelex.batch.schedule import Done, finished
from lifelex.batch.workers import workers
from lifelex.jobs.folders import keeps_history, locations
from lifelex.sources.collections import Source
from lifelex.sources.numbering import with_unique_keys
from lifelex.system.console import progress_bar
from lifelex.tables import parquet
from lifelex.tables.history import History
from lifelex.tables.parquet import Draft, Row
from lifelex.tables.rows import tabulate
from lifelex.tables.schemas import FORMAT_VERSION, Recipe, Stamp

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
class Summary:
    folder: Path
    fates: Counter[str] = field(default_factory=Counter)
    reused: int = 0
    errors: list[str] = field(default_factory=list)  # the first few
    changes: list[Row] | None = None  # if the folder has a history

    def count(self, done: Done) -> None:
        row = done.result.row
        self.fates[row["fate"]] += 1
        self.reused += done.was_stored
        if row["fate"] == "error" and len(self.errors) < _ERRORS_KEPT:
            source, name, diagram = done.key
            where = f"{source}, {name}, diagram {diagram}" if done.is_diagram else source
            self.errors.append(f"{where}: {row['detail']}")


def recipe(effort: float) -> Recipe:
    return Recipe(
        lifelex_version=version("lifelex"), analysis_version=ANALYSIS_VERSION, effort=effort
    )


def analyze(
    sources: Sequence[Source], destination: AbstractContextManager[Path], options: Options
) -> Summary:
    """Write the tables to a reserved folder, and keep its history true if it has one."""
    with destination as folder:
        history = History(folder) if keeps_history(folder) else None
        return write_tables(sources, folder, options, history)


def write_tables(
    sources: Sequence[Source], folder: Path, options: Options, history: History | None
) -> Summary:
    """Analyse the sources and replace the tables, all or none, in a folder that is reserved."""
    with ExitStack() as stack:
        drafts = {
            table: stack.enter_context(closing(Draft(table, folder))) for table in parquet.TABLES
        }
        summary = Summary(folder)
        for table, rows in tabulate(_analysed(sources, options, summary, stack), sources):
            drafts[table].extend(rows)
        time = datetime.now(UTC)
        pieces: dict[str, Iterable[object]] = {
            table: draft.pieces() for table, draft in drafts.items()
        }
        if history:
            summary.changes = history.changes(
                drafts["patterns"].pieces(), int(time.timestamp() * 1000)
            )
            pieces["changes"] = history.extended(summary.changes)
        provenance = [source.provenance() for source in sources]
        stamp: Stamp = {
            "format_version": FORMAT_VERSION,
            **recipe(options.effort),
            "time": time.isoformat(),
            "sources": provenance,
            "locations": locations(provenance, folder),
        }
        parquet.publish(pieces, folder, stamp)
    return summary


def _analysed(
    sources: Sequence[Source], options: Options, summary: Summary, stack: ExitStack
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
    results = finished(items, pool, options.effort, stored)
    for done in stack.enter_context(closing(results)):
        summary.count(done)
        advance(1)
        yield done
