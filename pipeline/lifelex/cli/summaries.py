"""What `analyze` and `refresh` say when they are done."""

from collections.abc import Iterator, Sequence
from typing import get_args

from lifecore.analysis import Fate
from lifecore.display.words import counted
from lifelex.jobs.analyze import Summary, Tally
from lifelex.sources.collections import Source
from lifelex.tables.schemas import ChangeRow

_ORIGINS = {
    "download": "downloaded",
    "cache": "from the cache",
    "bundled": "from the bundled snapshot, which has no descriptions",
}
_SOURCES_LISTED = 5


def of_sources(sources: Sequence[Source]) -> Iterator[str]:
    for source in sources[:_SOURCES_LISTED]:
        facts = "; ".join(filter(None, (source.release, _ORIGINS.get(source.origin))))
        yield f"Source: {source.label}" + (f" ({facts})" if facts else "")
    if others := len(sources[_SOURCES_LISTED:]):
        yield f"and {counted(others, 'other source')}"
    if skipped := sum(source.skipped for source in sources):
        yield f"Skipped {counted(skipped, 'file')} with no pattern"


def of_job(summary: Summary, seconds: float) -> Iterator[str]:
    tally = summary.tally
    total = tally.fates.total()
    work = f"{total - tally.reused:,} analysed, {tally.reused:,} from stored results"
    yield f"{counted(total, 'pattern')} in {seconds:.1f} s ({work})"
    for fate in (*get_args(Fate), "error"):
        if tally.fates[fate]:
            yield f"  {fate:<17}{tally.fates[fate]:>9,}"
    patterns = summary.folder / "patterns.parquet"
    yield f"Tables: {patterns}, with census, claims and entries beside it"


def of_errors(tally: Tally) -> Iterator[str]:
    yield from tally.errors
    if more := tally.fates["error"] - len(tally.errors):
        yield f"and {counted(more, 'more error')}; the `detail` column has each cause"


def of_changes(changes: Sequence[ChangeRow], patterns: int) -> Iterator[str]:
    groups = {
        kind: [row for row in changes if row.change == kind]
        for kind in ("added", "removed", "changed")
    }
    yield ", ".join(f"{len(rows):,} {kind}" for kind, rows in groups.items())
    if len(changes) == len(groups["added"]) == patterns:
        return  # a first run, which would list the whole Lexicon
    for kind, rows in groups.items():
        for row in rows:
            diagram = f" (diagram {row.diagram})" if row.diagram > 1 else ""
            columns = f": {', '.join(row.columns)}" if row.columns else ""
            yield f"  {kind} {row.name}{diagram}{columns}"
