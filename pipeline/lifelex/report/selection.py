"""Which patterns get pages, when there are too many for all to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lifelex.report.census import Total
from lifelex.report.tables import Tables

_MOST_FILES, _MOST_SOUPS = 10_000, 500
_RARE = 20  # patterns that have an object
_MOST_OF_A_KIND = 20
_LONGEST_LIVED_SHARE = 50  # of the room, which the front page lists


def chosen(tables: Tables, objects: dict[str, Total]) -> list[int]:
    """Numbers of rows, in order. What is rare comes before what is merely long-lived or large."""
    room = _MOST_SOUPS if tables.are_soups else _MOST_FILES
    if len(tables.patterns) <= room:
        return list(range(len(tables.patterns)))
    longest, kinds = _greatest(tables, "stabilizes_at"), _by_kind(tables)
    others = _in_turn(kinds, _MOST_OF_A_KIND), longest, _greatest(tables, "final_population")
    by_merit = chain(
        longest[: max(room // _LONGEST_LIVED_SHARE, 1)],
        _in_turn([(total.first for total in reversed(objects.values())), _in_turn(kinds, 1)], room),
        _with_rare_objects(tables, objects),
        _in_turn(others, room),
    )
    return sorted(islice(dict.fromkeys(by_merit), room))


def _with_rare_objects(tables: Tables, objects: dict[str, Total]) -> list[int]:
    """Those of the rarest first."""
    rare = [code for code in reversed(objects) if objects[code].left_by <= _RARE]
    rare.sort(key=lambda code: objects[code].left_by)
    places = pc.index_in(tables.census["apgcode"], pa.array(rare, pa.string()))
    order = pc.sort_indices(places)[: len(places) - places.null_count]
    numbers: list[int] = tables.census["pattern"].take(order).to_pylist()
    return numbers


def _in_turn(rankings: Iterable[Iterable[int]], turns: int) -> Iterator[int]:
    taken = islice(zip_longest(*rankings), turns)
    return (number for turn in taken for number in turn if number is not None)


def _greatest(tables: Tables, column: str) -> list[int]:
    values = tables.patterns[column].fill_null(-1).to_numpy()
    numbers: list[int] = np.argsort(-values, kind="stable").tolist()
    return numbers


def _by_kind(tables: Tables) -> list[list[int]]:
    """Those with each kind of ending, the rarest first."""
    kinds = defaultdict(list)
    columns = map(tables.column, ("fate", "growth_kind", "period", "speed"))
    for number, kind in enumerate(zip(*columns, strict=True)):
        kinds[kind].append(number)
    return sorted(kinds.values(), key=len)
