"""The nightly job: ask the server, analyse what changed, and record it."""

from dataclasses import dataclass
from pathlib import Path

from lifelex.errors import LifelexError
from lifelex.jobs.analyze import Options, Summary, recipe, write_tables
from lifelex.jobs.folders import reserved
from lifelex.sources import fetch
from lifelex.sources.collections import LexiconSource, Source
from lifelex.tables import parquet
from lifelex.tables.history import History
from lifelex.tables.stamp import Stamp


@dataclass(frozen=True)
class Refreshed:
    source: Source
    summary: Summary | None  # None if the tables were up to date


def refresh(folder: Path, url: str | None, options: Options) -> Refreshed:
    """Bring a folder of tables up to date with the server's Lexicon, or leave it as it was."""
    with fetch.latest(url) as lexicon:
        source = LexiconSource(lexicon)
        with reserved(folder, [source], by_name=False):
            history = History(folder)
            if not (stamp := _current_stamp(folder, lexicon.sha256, options.effort)):
                return Refreshed(source, write_tables([source], folder, options, history))
            if parquet.standing("changes", folder) == "missing":  # it marks the folder as kept
                parquet.publish({"changes": []}, folder, stamp)
            return Refreshed(source, None)


def _current_stamp(folder: Path, sha256: str, effort: float) -> Stamp | None:
    """The tables' stamp, if they are whole and one run made them from this text as we would."""
    try:
        for table in parquet.TABLES:
            parquet.read(table, folder)
    except LifelexError:
        return None
    stamp, *others = parquet.stamps(folder).values()
    (source,) = stamp["sources"]
    is_current = (
        all(other == stamp for other in others)
        and recipe(effort).items() <= stamp.items()
        and (source["sha256"], source["origin"] == "bundled") == (sha256, False)
        and "rule" not in source
    )
    return stamp if is_current else None
