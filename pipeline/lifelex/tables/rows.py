"""Turning results into the rows of the patterns, census, claims and entries tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from lifecore import LIFE
from lifelex.batch.schedule import Done
from lifelex.lexicon import claims
from lifelex.lexicon.entries import Entry, linked
from lifelex.lexicon.snapshot import name_objects, object_name
from lifelex.sources.collections import Source
from lifelex.tables.parquet import Row
from lifelex.tables.schemas import KEY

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
    remaining = iter(diagrams)
    firsts: dict[str, Row] = {}
    namesakes: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for (source, _), entry in zip(entries, resolved, strict=True):
        namesakes[source, entry.name].append(entry)
        drawn = [next(remaining) for _ in entry.diagrams]
        key, row = (
            (drawn[0].key, drawn[0].result.row) if drawn else ((source, entry.name, None), {})
        )
        firsts.setdefault(entry.name, row)
        yield "claims", [_key(*key) | claim for claim in claims.check(entry.declared, row)]
    names = name_objects(resolved, firsts)
    for done in diagrams:
        yield "census", _census(done, names)
    yield "entries", [_entry_row(*key, alike) for key, alike in namesakes.items()]


def _entry_row(source: str, name: str, alike: list[Entry]) -> Row:
    """Entries that share a source and a name are one, as their diagrams are counted together."""
    texts = dict.fromkeys(one.description for one in alike if one.description is not None)
    return {
        "source": source,
        "name": name,
        "description": "\n\n".join(texts) if texts else None,
        "diagrams": sum(len(one.diagrams) for one in alike),
        "links": list(dict.fromkeys(link for one in alike for link in one.links)),
    }


def _census(done: Done, newer_names: Mapping[str, str]) -> Iterator[Row]:
    key, is_life = _key(*done.key), done.result.row.get("rule") == _LIFE
    for kind in done.result.census:
        name = object_name(kind["apgcode"]) or newer_names.get(kind["apgcode"])
        yield {**key, **kind, "object": name if is_life else None}


def _key(*values: object) -> Row:
    return dict(zip(KEY, values, strict=True))
