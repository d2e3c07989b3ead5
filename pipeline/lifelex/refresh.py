"""The nightly job: ask the server, analyse what changed, and record it."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pyarrow as pa

from lifelex import tables
from lifelex.errors import LifelexError
from lifelex.job import Options, Summary, recipe, write_tables
from lifelex.lexicon import fetch
from lifelex.schemas import KEY
from lifelex.sources import LexiconSource, Source
from lifelex.tables import Draft, Row
from lifelex.tabulate import TABLES


@dataclass(frozen=True)
class Refreshed:
    source: Source
    summary: Summary | None  # None if the tables were up to date
    changes: list[Row]


def refresh(folder: Path, url: str | None, options: Options) -> Refreshed:
    """Bring a folder of tables up to date with the server's Lexicon, or leave it as it was."""
    changes: list[Row] = []

    def history(patterns: Draft, time: datetime) -> dict[str, Iterable[pa.Table]]:
        after = [row for piece in patterns.pieces() for row in piece.to_pylist()]
        changes.extend(differences(_patterns(folder), after))
        kept = tables.path_of("changes", folder).exists()
        earlier = [tables.read("changes", folder)] if kept else []
        with closing(Draft("changes", folder)) as draft:
            draft.extend({"time": int(time.timestamp() * 1000), **change} for change in changes)
            return {"changes": [*earlier, *draft.pieces()]}

    with fetch.latest(url) as lexicon:
        source = LexiconSource(lexicon)
        current = _is_current(folder, lexicon.sha256, options.effort)
        summary = None if current else write_tables([source], folder, options, history)
    return Refreshed(source, summary, changes)


def differences(before: list[Row], after: list[Row]) -> list[Row]:
    """The rows of the changes table, less the time."""
    old, new = ({tuple(row[name] for name in KEY): row for row in rows} for rows in (before, after))
    changes = []
    for key, row in (new | old | new).items():
        if key in old and key in new:
            columns = [name for name in row if row[name] != old[key].get(name)]
            change = "changed" if columns else None
        else:
            columns, change = [], "added" if key in new else "removed"
        if change:
            changes.append(
                {name: row[name] for name in KEY} | {"change": change, "columns": columns}
            )
    return changes


def _patterns(folder: Path) -> list[Row]:
    try:
        return list(tables.read("patterns", folder).to_pylist())
    except LifelexError:
        return []


def _is_current(folder: Path, sha256: str, effort: float) -> bool:
    """Whether one finished run made every table from this text, as we would make them now."""
    try:
        stamp, *others = (tables.metadata(table, folder) for table in TABLES)
    except LifelexError:
        return False
    sources = [
        (one["source"], one["sha256"], one["origin"] == "bundled") for one in stamp["sources"]
    ]
    return (
        all(other == stamp for other in others)
        and recipe(effort).items() <= stamp.items()
        and sources == [("lexicon", sha256, False)]
    )
