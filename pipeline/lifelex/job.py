"""The main job: sources in, a folder of tables out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lifecore import ANALYSIS_VERSION
from lifelex import tables
from lifelex.batch import Done, finished
from lifelex.errors import LifelexError
from lifelex.files import locked
from lifelex.progress import progress_bar
from lifelex.sources import Source
from lifelex.stored import StoredResults
from lifelex.tables import Draft, Row
from lifelex.tabulate import TABLES, tabulate
from lifelex.workers import workers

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
    fates: Counter[str] = field(default_factory=Counter)
    reused: int = 0
    errors: list[str] = field(default_factory=list)  # the first few

    def count(self, done: Done) -> None:
        row = done.result.row
        self.fates[row["fate"]] += 1
        self.reused += done.was_stored
        if row["fate"] == "error" and len(self.errors) < _ERRORS_KEPT:
            source, name, diagram = done.key
            where = f"{source}, {name}, diagram {diagram}" if done.is_diagram else source
            self.errors.append(f"{where}: {row['detail']}")


def recipe(effort: float) -> Row:
    """What the tables depend on, apart from their sources."""
    return {
        "lifelex_version": version("lifelex"),
        "analysis_version": ANALYSIS_VERSION,
        "effort": effort,
    }


def write_tables(
    sources: Sequence[Source],
    folder: Path,
    options: Options,
    derive: Callable[[Draft, datetime], dict[str, Iterable[object]]] | None = None,
) -> Summary:
    """Analyse the sources and replace the folder's tables, all or none.

    `derive` makes more tables from the new patterns and the time, while the old are in place.
    """
    with locked(folder, "*.parquet"), ExitStack() as stack:
        if any(source.origin == "bundled" for source in sources):
            _protect_download(folder)
        drafts = {table: stack.enter_context(closing(Draft(table, folder))) for table in TABLES}
        summary = Summary()
        results = _analysed(sources, options, summary, stack)
        for table, rows in tabulate(results, sources):
            drafts[table].extend(rows)
        time = datetime.now(UTC)
        provenance = [
            {
                "source": one.label,
                "origin": one.origin,
                "release": one.release,
                "sha256": one.sha256,
            }
            for one in sources
        ]
        pieces = {table: draft.pieces() for table, draft in drafts.items()}
        more = derive(drafts["patterns"], time) if derive else {}
        stamp = recipe(options.effort) | {"time": time.isoformat(), "sources": provenance}
        tables.publish({**pieces, **more}, folder, stamp)
    return summary


def _protect_download(folder: Path) -> None:
    try:
        origins = {source["origin"] for source in tables.metadata("patterns", folder)["sources"]}
    except LifelexError:
        return
    if origins & {"download", "cache"}:
        raise LifelexError(
            f"the tables in {folder} come from a download, so the bundled snapshot will not replace"
            " them; run `lifelex refresh`, or choose another folder with -o"
        )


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
    results = finished(chain(*sources), pool, options.effort, stored)
    for done in stack.enter_context(closing(results)):
        summary.count(done)
        advance(1)
        yield done
