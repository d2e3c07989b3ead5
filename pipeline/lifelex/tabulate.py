"""Turning results into the rows of the patterns, census, claims and entries tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from lifecore import LIFE
from lifelex.batch import Done
from lifelex.lexicon import claims
from lifelex.lexicon.entries import Entry, linked
from lifelex.lexicon.snapshot import name_objects, object_name
from lifelex.schemas import KEY
from lifelex.sources import Source
from lifelex.tables import Row

TABLES = ("patterns", "census", "claims", "entries")

_Rows = Iterator[tuple[str, Iterable[Row]]]
_LIFE = str(LIFE)


def tabulate(results: Iterable[Done], sources: Sequence[Source]) -> _Rows:
    """Rows, with the name of their table. Only a Lexicon's results are held until the end."""
    diagrams = []
    for done in results:
        row = _key(*done.key) | {"description": done.description} | done.result.row
        yield "patterns", [row]
        if done.is_diagram:
            diagrams.append(done)
        else:
            yield "census", _census(done, {})
    entries = [pair for source in sources for pair in source.entries]
    yield from _lexicon_rows(entries, diagrams)


def _lexicon_rows(entries: list[tuple[str, Entry]], diagrams: list[Done]) -> _Rows:
    resolved = linked(entry for _, entry in entries)
    rows = {done.key: done.result.row for done in diagrams}
    names = name_objects(resolved, {name: row for (_, name, n), row in rows.items() if n == 1})
    for done in diagrams:
        yield "census", _census(done, names)
    for (source, _), entry in zip(entries, resolved, strict=True):
        key = _key(source, entry.name, 1 if entry.diagrams else None)
        checked = claims.check(entry.declared, rows.get((source, entry.name, 1), {}))
        yield "claims", [key | claim for claim in checked]
        columns = {"description": entry.description, "diagrams": len(entry.diagrams)}
        yield "entries", [{"source": source, "name": entry.name, **columns, "links": entry.links}]


def _census(done: Done, newer_names: Mapping[str, str]) -> Iterator[Row]:
    key, is_life = _key(*done.key), done.result.row.get("rule") == _LIFE
    for kind in done.result.census:
        name = object_name(kind["apgcode"]) or newer_names.get(kind["apgcode"])
        yield {**key, **kind, "object": name if is_life else None}


def _key(*values: object) -> Row:
    return dict(zip(KEY, values, strict=True))
