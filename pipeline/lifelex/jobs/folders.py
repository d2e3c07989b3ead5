"""Which folder a run's tables go to, and whether they may take the place of what is there."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Literal

from lifelex.errors import LifelexError
from lifelex.jobs.places import are_same, locations, successors
from lifelex.sources.collections import Source
from lifelex.system.addresses import without_secrets
from lifelex.system.atomic import locked, numbered
from lifelex.system.cache_folder import cache_files
from lifelex.system.console import notice
from lifelex.tables import parquet
from lifelex.tables.schemas import SCHEMAS
from lifelex.tables.stamp import Provenance, is_lexicon

# How freely a run may replace the tables of other sources. `refresh` needs one source in common.
Claim = Literal["default", "named", "refresh"]


@contextmanager
def reserved(folder: Path, sources: Sequence[Source], claim: Claim) -> Iterator[Path]:
    """Lock a folder that can take the tables of these sources, or say why it cannot."""
    with locked(folder, "*.parquet"):
        _check(folder, sources, claim)
        stamps = list(parquet.stamps(folder).values())
        displaces = stamps and not keeps_history(folder) and not _holds(folder, sources, claim)
        yield folder
        if displaces and claim == "named":
            notice(f"Replaced other results in {folder}: those of {_whose(stamps[0]['sources'])}")


@contextmanager
def reserved_within(parent: Path, sources: Sequence[Source], claim: Claim) -> Iterator[Path]:
    """Lock the subfolder in which these sources have their tables, or else a new one."""
    while True:
        folder = _subfolder(parent, sources, claim)
        with locked(folder, "*.parquet"):
            if folder == _subfolder(parent, sources, claim):  # or another run took it meanwhile
                _check(folder, sources, claim)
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


def _check(folder: Path, given: Sequence[Source], claim: Claim) -> None:
    parquet.check_replaceable((*parquet.TABLES, *given[0].more_tables), folder)
    is_kept, advice = keeps_history(folder), "choose another folder with -o"
    sources, stamps = [source.provenance() for source in given], parquet.stamps(folder)
    for stamp in stamps.values():
        earlier = stamp["sources"]
        is_same = are_same(stamp, sources, folder)
        may_follow = _rules(earlier) == _rules(sources) and (
            is_same or (claim == "refresh" and successors(stamp, sources, folder))
        )
        if is_kept and not may_follow:
            raise LifelexError(
                f"`lifelex refresh` keeps the tables of {_whose(earlier)} and their history in"
                f" {folder}, so the tables of other sources or rules need another folder"
            )
        if (
            (search := stamp.get("search"))
            and search["is_long"]
            and not _holds(folder, given, claim)
        ):
            raise LifelexError(
                f"the tables in {folder} are those of a search of {search['soups']:,} soups, which"
                f" this run would lose; move them away, or {advice}"
            )
        if not may_follow and claim != "named":
            raise LifelexError(
                f"the tables in {folder} come from {_whose(earlier)}, so those of {_whose(sources)}"
                f" will not replace them; move them away, or {advice}"
            )
        if _origins(sources) == {"bundled"} and _origins(earlier) & {"download", "cache"}:
            raise LifelexError(
                f"the tables in {folder} come from a download, so the bundled snapshot will not"
                f" replace them; run `lifelex refresh`, or {advice}"
            )


def _whose(sources: list[Provenance]) -> str:
    name = "the Lexicon" if is_lexicon(sources) else without_secrets(sources[0]["source"])
    return f"{name} in {sources[0]['rule']}" if "rule" in sources[0] else name


def _origins(sources: list[Provenance]) -> set[str]:
    return {one["origin"] for one in sources}


def _rules(sources: list[Provenance]) -> set[str]:
    return {one["rule"] for one in sources if "rule" in one}


def _subfolder(parent: Path, sources: Sequence[Source], claim: Claim) -> Path:
    """One that is named after the first source, with a hash of them all if the name is taken."""
    provenance = [source.provenance() for source in sources]
    facts = [*sorted(locations(provenance, parent)), *_rules(provenance)]
    if claim != "refresh":
        facts += filter(None, (source.passing_content() for source in sources))
    mark = sha256(ascii(facts).encode()).hexdigest()[:6]
    named = [parent / f"{name}{end}" for name in sources[0].names for end in ("", f"-{mark}")]
    for folder in named:
        if _holds(folder, sources, claim):
            return folder
    new = chain(named[:1], numbered(named[1]))
    return next(folder for folder in new if _is_free(folder) or _holds(folder, sources, claim))


def _holds(folder: Path, sources: Sequence[Source], claim: Claim) -> bool:
    """Whether it has tables, and a run of these sources would only bring them up to date."""
    provenance, stamps = [source.provenance() for source in sources], parquet.stamps(folder)
    rows = parquet.row_count("patterns", folder) if "patterns" in stamps else 0
    searches = (one.get("search") for one in stamps.values())
    rows = max([rows, *(search["soups"] for search in searches if search)])
    return bool(stamps) and all(
        are_same(stamp, provenance, folder)
        and _rules(stamp["sources"]) == _rules(provenance)
        and (claim == "refresh" or all(one.covers(stamp["sources"], rows) for one in sources))
        for stamp in stamps.values()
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
