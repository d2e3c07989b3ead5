"""Which folder a run's tables go to, and whether they may take the place of what is there."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from itertools import chain
from pathlib import Path

from lifelex.errors import LifelexError
from lifelex.report import record
from lifelex.sources.collections import Collection, Source
from lifelex.system.atomic import locked, numbered
from lifelex.system.cache_folder import cache_files
from lifelex.tables import parquet
from lifelex.tables.schemas import SCHEMAS
from lifelex.tables.stamp import Provenance


@contextmanager
def reserved(folder: Path, sources: Sequence[Source], *, by_name: bool) -> Iterator[Path]:
    """Lock a folder that can take the tables of these sources, or say why it cannot.

    Tables of other sources give way only in a folder that was asked for `by_name`.
    """
    with locked(folder, "*.parquet"):
        _check(folder, [source.provenance() for source in sources], by_name)
        yield folder


@contextmanager
def reserved_within(parent: Path, sources: Sequence[Collection]) -> Iterator[Path]:
    """Lock the subfolder in which these sources have their tables, or else a new one."""
    while True:
        folder = _subfolder(parent, sources)
        with locked(folder, "*.parquet"):
            if folder == _subfolder(parent, sources):  # or else another run took it while we waited
                _check(folder, [source.provenance() for source in sources], by_name=True)
                yield folder
                return


def keeps_history(folder: Path) -> bool:
    """Whether `refresh` keeps this folder."""
    return parquet.standing("changes", folder) in ("ours", "damaged") and any(
        _is_lexicon(stamp["sources"]) for stamp in parquet.stamps(folder).values()
    )


def locations(sources: Iterable[Provenance], folder: Path) -> list[str]:
    """Where sources are, as seen from their tables, however their paths were typed."""
    here = folder.resolve().as_posix()
    return sorted(
        {
            posixpath.relpath(Path(one["source"]).resolve().as_posix(), here)
            if one["origin"] == "file"
            else one["source"]
            for one in sources
        }
    )


def own_files(folder: Path) -> set[Path]:
    """What lifelex has written in a folder, which is no input."""
    ours = (table for table in SCHEMAS if parquet.standing(table, folder) == "ours")
    return {
        *(parquet.path_of(table, folder) for table in ours),
        *(folder / name for name in record.unchanged_files(folder)),
        *(folder / file.name for file in cache_files() if file.parent == folder.resolve()),
    }


def _check(folder: Path, sources: list[Provenance], by_name: bool) -> None:
    parquet.check_replaceable(parquet.TABLES, folder)
    is_kept, advice = keeps_history(folder), "choose another folder with -o"
    if is_kept and not (_is_lexicon(sources) and "rule" not in sources[0]):
        raise LifelexError(
            f"`lifelex refresh` keeps the Lexicon's tables and their history in {folder},"
            " so the tables of other sources or rules need another folder"
        )
    for stamp in parquet.stamps(folder).values():
        earlier = stamp["sources"]
        if not _is_lexicon(earlier) and (is_kept or not by_name):
            raise LifelexError(
                f"the tables in {folder} come from {earlier[0]['source']}, so the Lexicon's will"
                f" not replace them; move them away, or {advice}"
            )
        if _origins(sources) == {"bundled"} and _origins(earlier) & {"download", "cache"}:
            raise LifelexError(
                f"the tables in {folder} come from a download, so the bundled snapshot will not"
                f" replace them; run `lifelex refresh`, or {advice}"
            )


def _origins(sources: list[Provenance]) -> set[str]:
    return {one["origin"] for one in sources}


def _is_lexicon(sources: list[Provenance]) -> bool:
    return [one["source"] for one in sources] == ["lexicon"] and _origins(sources) != {"file"}


def _subfolder(parent: Path, sources: Sequence[Collection]) -> Path:
    """One that is named after the first source, with a hash of them all if the name is taken."""
    provenance = [source.provenance() for source in sources]
    mark = sha256(ascii(locations(provenance, parent)).encode()).hexdigest()[:6]
    named = [parent / f"{name}{end}" for name in sources[0].names for end in ("", f"-{mark}")]
    for folder in named:
        if _holds(folder, provenance):
            return folder
    new = chain(named[:1], numbered(named[1]))
    return next(folder for folder in new if _is_free(folder) or _holds(folder, provenance))


def _holds(folder: Path, sources: list[Provenance]) -> bool:
    # Release 0.1.0 kept only the paths as typed, in the folder that holds `output`.
    earlier = [
        stamp.get("locations") or locations(stamp["sources"], folder)
        for stamp in parquet.stamps(folder).values()
    ]
    return bool(earlier) and all(one == locations(sources, folder) for one in earlier)


def _is_free(folder: Path) -> bool:
    """Whether it holds no table, and is not where the Lexicon's tables or report belong."""
    table_names = [parquet.path_of(table, folder).name for table in SCHEMAS]
    return (
        folder.name.casefold() not in (record.SITE, *table_names)
        and (folder.is_dir() or not os.path.lexists(folder))
        and not any(os.path.lexists(folder / name) for name in table_names)
    )
