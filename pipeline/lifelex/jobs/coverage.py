"""Whether a run covers some tables: whether it gives again all that they hold, brought up to date.

A table's stamp records what it covers: its sources and how those were read, the hash of any input
that came only once, and for soups how many were counted, which of them have rows, and with what
effort.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lifelex.jobs.places import are_same, successors
from lifelex.sources.collections import Source
from lifelex.sources.soups import Soups
from lifelex.system.addresses import without_secrets
from lifelex.tables import parquet
from lifelex.tables.stamp import Provenance, Stamp, is_lexicon, long_search_of


@dataclass(frozen=True)
class Job:
    """What a run is going to write."""

    sources: Sequence[Source]
    effort: float = 1.0
    is_named: bool = False  # whether the user chose its folder
    is_refresh: bool = False  # if so, its history will record whatever its sources have lost


def loss(job: Job, folder: Path) -> str | None:
    """Says what a folder's tables have that a job's would not, or returns None if it covers them.

    The words go on from "they", as in "they have rows for 3,000 soups".
    """
    if would_lose_descriptions(job, folder):
        return "have text from a download, which the bundled snapshot lacks"
    for table, stamp in parquet.stamps(folder).items():
        if not _has_the_sources(job, stamp, folder):
            return f"come from {_whose(stamp['sources'])}"
        if not job.is_refresh and not _has_the_input(job, stamp):
            return "come from other input, which cannot be read again"
        if isinstance(job.sources[0], Soups):
            rows = parquet.row_count(table, folder) if table == "patterns" else 0
            if lost := _loss_of_soups(job.sources[0], job.effort, stamp, rows):
                return lost
    return None


def would_lose_descriptions(job: Job, folder: Path) -> bool:
    """Tells whether the job has only the snapshot, where the tables are of a downloaded Lexicon."""
    earlier = (stamp["sources"] for stamp in parquet.stamps(folder).values())
    return job.sources[0].origin == "bundled" and any(
        is_lexicon(sources) and sources[0]["origin"] != "bundled" for sources in earlier
    )


def settings_of(sources: Iterable[Provenance]) -> list[str]:
    """Returns how the sources were read: any rule that overrode theirs, and how they were split."""
    rules = {one["rule"] for one in sources if "rule" in one}
    return sorted(rules | {f"split {one['split']}" for one in sources if "split" in one})


def _has_the_sources(job: Job, stamp: Stamp, folder: Path) -> bool:
    """In a folder that is named, `refresh` may add and drop sources, so long as one remains."""
    sources = [source.provenance() for source in job.sources]
    if settings_of(sources) != settings_of(stamp["sources"]):
        return False
    if job.is_refresh and job.is_named:
        return bool(successors(stamp, sources, folder))
    return are_same(stamp, sources, folder)


def _has_the_input(job: Job, stamp: Stamp) -> bool:
    """Tells whether all that comes through a pipe is what came before."""
    hashes = {source.passing_content() for source in job.sources} - {None}
    return hashes <= {one["sha256"] for one in stamp["sources"]}


def _loss_of_soups(soups: Soups, effort: float, stamp: Stamp, rows: int) -> str | None:
    if search := long_search_of(stamp):
        if soups.is_long and soups.count >= search["soups"] and effort == stamp["effort"]:
            return None
        return (
            f"go on only with a COUNT of at least {search['soups']}, --keep notable and"
            f" --effort {stamp['effort']:g}"
        )
    counted = stamp.get("search")  # which the earliest tables of soups lack
    count = counted["soups"] if counted else rows
    return f"have rows for {count:,} soups" if soups.is_long or soups.count < count else None


def _whose(sources: list[Provenance]) -> str:
    name = "the Lexicon" if is_lexicon(sources) else without_secrets(sources[0]["source"])
    name += f" in {sources[0]['rule']}" if "rule" in sources[0] else ""
    return f"{name}, split with the gap {sources[0]['split']}" if "split" in sources[0] else name
