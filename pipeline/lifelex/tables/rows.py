"""Turning results into the rows of the patterns, census, claims and entries tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lifecore import LIFE
from lifelex.lexicon import claims
from lifelex.lexicon.entries import Entry, linked
from lifelex.lexicon.snapshot import name_objects, object_name
from lifelex.tables.schemas import CensusRow, ClaimRow, EntryRow, PatternRow, TableRow

_Rows = Iterator[tuple[str, Iterable[TableRow]]]
_LIFE = str(LIFE)


class Done(NamedTuple):
    """A pattern's row, and its census rows, which still lack their key and the objects' names."""

    row: PatternRow
    census: list[CensusRow]
    is_diagram: bool
    was_stored: bool


def tabulate(results: Iterable[Done], entries: Iterable[tuple[str, Entry]]) -> _Rows:
    """Rows, with the name of their table. Only a Lexicon's results are held until the end.

    `entries`, each with its source, are read after the last result.
    """
    diagrams = []
    for done in results:
        yield "patterns", [done.row]
        if done.is_diagram:
            diagrams.append(done)
        else:
            yield "census", _census(done, {})
    yield from _lexicon_rows(list(entries), diagrams)


def _lexicon_rows(entries: list[tuple[str, Entry]], diagrams: list[Done]) -> _Rows:
    resolved = linked(entry for _, entry in entries)
    remaining = iter(diagrams)
    firsts: dict[str, dict[str, Any]] = {}
    namesakes: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for (source, _), entry in zip(entries, resolved, strict=True):
        namesakes[source, entry.name].append(entry)
        drawn = [next(remaining).row for _ in entry.diagrams]
        first = drawn[0]._asdict() if drawn else {}
        firsts.setdefault(entry.name, first)
        checked = claims.check(entry.declared, first)
        yield (
            "claims",
            [ClaimRow(source, entry.name, first.get("diagram"), *one) for one in checked],
        )
    names = name_objects(resolved, firsts)
    for done in diagrams:
        yield "census", _census(done, names)
    yield "entries", [_entry_row(*key, alike) for key, alike in namesakes.items()]


def _entry_row(source: str, name: str, alike: list[Entry]) -> EntryRow:
    """Entries that share a source and a name are one, as their diagrams are counted together."""
    texts = dict.fromkeys(one.description for one in alike if one.description is not None)
    return EntryRow(
        source,
        name,
        description="\n\n".join(texts) if texts else None,
        diagrams=sum(len(one.diagrams) for one in alike),
        links=list(dict.fromkeys(link for one in alike for link in one.links)),
    )


def _census(done: Done, newer_names: Mapping[str, str]) -> Iterator[CensusRow]:
    row = done.row
    is_life = (row.rule or "").partition(":")[0] == _LIFE  # on any grid
    for kind in done.census:
        name = object_name(kind.apgcode) or newer_names.get(kind.apgcode)
        yield kind._replace(
            source=row.source,
            name=row.name,
            diagram=row.diagram,
            object=name if is_life else None,
        )
