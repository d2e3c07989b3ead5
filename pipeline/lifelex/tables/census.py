"""The census table. It has some ten rows for each pattern, so it is made by columns."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import pyarrow as pa

from lifecore import LIFE
from lifecore.formats import without_suffix
from lifelex.lexicon.objects import object_name, whole_object
from lifelex.system.scratch import scratch_database
from lifelex.tables.columns import batch_of_columns, column
from lifelex.tables.drafts import BATCH_BYTES, Draft
from lifelex.tables.row_types import KEY, CensusRow, PatternRow

_ROW_BYTES = 100  # less the source and the name
_OBJECT = CensusRow._fields.index("object")
_SET_UP = """
    CREATE TABLE unnamed (place INTEGER PRIMARY KEY, rule, apgcode);
    CREATE TABLE names (rule, apgcode, name, PRIMARY KEY (rule, apgcode)) WITHOUT ROWID;
"""
_NAMED_LATE = "SELECT place, name FROM unnamed CROSS JOIN names USING (rule, apgcode) ORDER BY 1"


class Census:
    """An object's name may come with the last pattern, so rows that lack one are noted on disk."""

    def __init__(self, folder: Path, stack: ExitStack, from_files: bool) -> None:
        """Patterns give objects their names only if they come `from_files`."""
        self._draft = stack.enter_context(closing(Draft("census", folder)))
        self._late = stack.enter_context(scratch_database(_SET_UP))
        self._from_files = from_files
        self._patterns: list[tuple[str, str, int, str | None]] = []
        self._kinds: list[list[CensusRow]] = []
        self._bytes = self._written = 0
        self._perhaps_alone: PatternRow | None = None

    def add(self, row: PatternRow, kinds: list[CensusRow]) -> None:
        if kinds:
            self._patterns.append((row.source, row.name, row.diagram, row.rule))
            self._kinds.append(kinds)
            self._bytes += len(kinds) * (_ROW_BYTES + len(row.source) + len(row.name))
            if self._bytes >= BATCH_BYTES:
                self._flush()

    def learn_from_file(self, row: PatternRow) -> None:
        """Name the object that this is, if it is its file's only pattern or has its own title."""
        if not self._from_files:
            return
        if self._perhaps_alone and row.diagram == 1:
            self._name_after(self._perhaps_alone)
        self._perhaps_alone = None
        if row.stabilizes_at == 0 and whole_object(row._asdict()):
            if row.title != row.name and row.exhibit_x is None:  # an exhibit has its sheet's
                self._name_after(row)
            elif row.diagram == 1:
                self._perhaps_alone = row

    def learn_from_lexicon(self, names: Mapping[str, str]) -> None:
        """These names of objects in Life come before those of files."""
        rows = ((str(LIFE), apgcode, name) for apgcode, name in names.items())
        self._late.executemany("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", rows)

    def finish(self) -> None:
        if self._perhaps_alone:
            self._name_after(self._perhaps_alone)
        self._flush()
        self._draft.finish()

    def batches(self) -> Iterator[pa.RecordBatch]:
        late, start = self._late.execute(_NAMED_LATE), 0
        found = next(late, None)
        for batch in self._draft.batches():
            end = start + len(batch)
            if found and found[0] < end:
                columns, names = batch.columns, batch[_OBJECT].to_pylist()
                while found and found[0] < end:
                    names[found[0] - start], found = found[1], next(late, None)
                columns[_OBJECT] = column(names, pa.string())
                batch = pa.RecordBatch.from_arrays(columns, schema=batch.schema)
            yield batch
            start = end

    def _name_after(self, row: PatternRow) -> None:
        name = without_suffix(row.title or row.name)  # many a title is a file's name
        if name != row.apgcode:
            values = row.rule, row.apgcode, name
            self._late.execute("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", values)

    def _flush(self) -> None:
        if not self._kinds:
            return
        counts = list(map(len, self._kinds))
        *keys, rules = (_repeated(values, counts) for values in zip(*self._patterns, strict=True))
        columns: dict[str, Any] = dict(
            zip(CensusRow._fields, zip(*chain(*self._kinds), strict=True), strict=True)
        )
        codes = columns["apgcode"]
        names = list(map(object_name, codes, rules))
        columns |= dict(zip(KEY, keys, strict=True), object=names)
        self._draft.write(batch_of_columns("census", columns.values()))
        if self._from_files:
            unnamed = [  # on any grid, an object is that of the plane
                (self._written + at, rules[at].partition(":")[0], codes[at])
                for at, name in enumerate(names)
                if not name
            ]
            self._late.executemany("INSERT INTO unnamed VALUES (?, ?, ?)", unnamed)
        self._written += len(names)
        self._patterns, self._kinds, self._bytes = [], [], 0


def _repeated(values: Iterable[Any], counts: list[int]) -> list[Any]:
    return list(chain.from_iterable(map(repeat, values, counts)))
