"""The nightly job: see whether the sources changed, analyse what is new, and record it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from lifelex.errors import LifelexError
from lifelex.jobs.analyze import Options, Summary, drafted, history_of, publish, recipe
from lifelex.jobs.coverage import settings_of
from lifelex.jobs.tally import Tally
from lifelex.sources.collections import Source
from lifelex.tables import parquet
from lifelex.tables.rows import Tables
from lifelex.tables.stamp import Stamp, is_lexicon


def refresh(
    sources: Sequence[Source], destination: AbstractContextManager[Path], options: Options
) -> Summary | Path:
    """Bring a folder of tables up to date, all or none. If it already is, gives just the folder."""
    with destination as folder:
        history, tally = history_of(folder, sources), Tally()
        stamp = _stamp_of_like_run(folder, sources, options.effort)
        if not (stamp and _are_unchanged(sources, stamp)):
            with drafted(sources, folder, options, tally) as tables:
                if not (stamp and _differ_in_no_row(tables, stamp, folder)):
                    changes = publish(tables, sources, folder, options, history)
                    return Summary(folder, tally, changes)
        if parquet.standing("changes", folder) == "missing":  # it marks the folder as kept
            parquet.publish({"changes": []}, folder, stamp)
        parquet.keep_spare(folder)
        return folder


def _stamp_of_like_run(folder: Path, sources: Sequence[Source], effort: float) -> Stamp | None:
    """The tables' stamp, if they are whole and one run made them from these sources as we would."""
    try:
        for table in parquet.TABLES:
            parquet.check_whole(table, folder)
    except LifelexError:
        return None
    stamp, *others = parquet.stamps(folder).values()
    earlier = stamp["sources"]
    is_alike = (
        all(other == stamp for other in others)
        and recipe(effort).items() <= stamp.items()
        and [one["source"] for one in earlier] == [source.label for source in sources]
        and settings_of(earlier) == settings_of([source.provenance() for source in sources])
        and not any(one["origin"] == "bundled" for one in earlier)
    )
    return stamp if is_alike else None


def _differ_in_no_row(tables: Tables, stamp: Stamp, folder: Path) -> bool:
    """A zip that is packed anew, or an edit to a README, is no news. A Lexicon's new text is."""
    return not is_lexicon(stamp["sources"]) and all(
        parquet.holds(table, folder, new) for table, new in tables.batches().items()
    )


def _are_unchanged(sources: Sequence[Source], stamp: Stamp) -> bool:
    etags = stamp.get("etags", {})
    return all(
        source.is_unchanged(one["sha256"], etags.get(source.label))
        for source, one in zip(sources, stamp["sources"], strict=True)
    )
