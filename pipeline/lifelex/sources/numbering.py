"""Making keys unique: patterns that share a source and a name are its diagrams 1, 2 and so on."""

import sqlite3
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace

from lifelex.errors import LifelexError
from lifelex.sources.collections import Item

_SET_UP = "CREATE TABLE seen (source, name, count, PRIMARY KEY (source, name)) WITHOUT ROWID"
_COUNT = """
    INSERT INTO seen VALUES (?, ?, 1) ON CONFLICT (source, name) DO UPDATE SET count = count + 1
"""
_FIND = "SELECT count FROM seen WHERE source = ? AND name = ?"


def with_unique_keys(items: Iterable[Item]) -> Generator[Item, None, None]:
    # A database without a name is a temporary file, of which SQLite holds 2 MB in memory.
    with closing(sqlite3.connect("")) as seen:
        seen.execute(_SET_UP)
        for item in items:
            # As the tables will hold them, where a lone surrogate is an escape.
            key = [text.encode(errors="backslashreplace") for text in (item.source, item.name)]
            try:
                seen.execute(_COUNT, key)
                (diagram,) = seen.execute(_FIND, key).fetchone()
            except sqlite3.Error as error:
                raise LifelexError(f"cannot write to the temporary folder: {error}") from error
            yield item if diagram == item.diagram else replace(item, diagram=diagram)
