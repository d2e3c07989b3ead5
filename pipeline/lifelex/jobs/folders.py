"""Which folder a run's tables go to, and whether they may take the place of what is there.

There is one rule. A run replaces only tables that it covers, or tables in a folder that the user
named and that neither `refresh` nor a long search keeps. `coverage` says what a run covers.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from hashlib import sha256
from itertools import chain
from pathlib import Path

from lifelex.errors import LifelexError
from lifelex.jobs.coverage import Job, loss, settings_of, would_lose_descriptions
from lifelex.jobs.places import locations
from lifelex.system.atomic import locked, numbered
from lifelex.system.cache_folder import cache_files
from lifelex.system.console import notice
from lifelex.tables import parquet
from lifelex.tables.schemas import SCHEMAS
from lifelex.tables.stamp import is_lexicon, long_search_of


@contextmanager
def reserved(folder: Path, job: Job) -> Iterator[Path]:
    """Locks a folder that may take a job's tables, or says why it may not."""
    with locked(folder, "*.parquet"):
        lost = _check(folder, job)
        yield folder
        if lost:
            notice(f"Replaced other results in {folder}: they {lost}")


@contextmanager
def reserved_within(parent: Path, job: Job) -> Iterator[Path]:
    """Locks the subfolder whose tables a job covers, or else a new one."""
    while True:
        folder = _subfolder(parent, job)
        with locked(folder, "*.parquet"):
            if folder == _subfolder(parent, job):  # or another run took it meanwhile
                _check(folder, job)
                yield folder
                return


def keeps_history(folder: Path) -> bool:
    """Whether `refresh` keeps this folder. An unreadable log may be anyone's file."""
    log = parquet.standing("changes", folder)
    return log == "ours" or (
        log == "damaged"
        and any(is_lexicon(stamp["sources"]) for stamp in parquet.stamps(folder).values())
    )


def own_files(folder: Path) -> set[Path]:
    """What lifelex has written in a folder, which is no input."""
    from lifelex.report import record

    ours = (table for table in SCHEMAS if parquet.standing(table, folder) == "ours")
    return {
        *(parquet.path_of(table, folder) for table in ours),
        *(folder / name for name in record.unchanged_files(folder)),
        *(folder / file.name for file in cache_files() if file.parent == folder.resolve()),
    }


def _check(folder: Path, job: Job) -> str | None:
    """Applies the rule. Returns what the folder's tables have that the job's will not."""
    parquet.check_replaceable((*parquet.TABLES, *job.sources[0].more_tables), folder)
    lost = loss(job, folder)
    if not lost:
        return None
    if keeper := _keeper(folder):
        raise LifelexError(
            f"{keeper} keeps the tables in {folder}, and they {lost}; choose another folder with -o"
        )
    # Whoever names a folder for the Lexicon has not chosen the snapshot that stands in for it.
    if not job.is_named or would_lose_descriptions(job, folder):
        raise LifelexError(
            f"the tables in {folder} {lost}, so this run will not replace them; move them away, or"
            " choose another folder with -o"
        )
    return lost


def _keeper(folder: Path) -> str | None:
    """Names what keeps a folder's tables, if they hold something that cannot soon be made again."""
    if keeps_history(folder):
        return "`lifelex refresh`"
    searches = filter(None, map(long_search_of, parquet.stamps(folder).values()))
    soups = max((search["soups"] for search in searches), default=0)
    return f"a search of {soups:,} soups" if soups else None


def _subfolder(parent: Path, job: Job) -> Path:
    """Chooses one that is named after the first source, with a hash if the name is taken."""
    provenance = [source.provenance() for source in job.sources]
    facts = [*sorted(locations(provenance, parent)), *settings_of(provenance)]
    if not job.is_refresh:
        facts += filter(None, (source.passing_content() for source in job.sources))
    mark = sha256(ascii(facts).encode()).hexdigest()[:6]
    names = job.sources[0].names
    for name in names:
        for folder in (parent / name, *sorted(parent.glob(f"{escape(name)}-{mark}*"))):
            if parquet.stamps(folder) and not loss(job, folder):
                return folder
    return next(
        filter(_is_free, chain([parent / names[0]], numbered(parent / f"{names[0]}-{mark}")))
    )


def _is_free(folder: Path) -> bool:
    """Whether it holds no table, and is not where the Lexicon's tables or report belong."""
    from lifelex.report.record import SITE

    table_names = [parquet.path_of(table, folder).name for table in SCHEMAS]
    return (
        folder.name.casefold() not in (SITE, *table_names)
        and (folder.is_dir() or not os.path.lexists(folder))
        and not any(os.path.lexists(folder / name) for name in table_names)
    )
