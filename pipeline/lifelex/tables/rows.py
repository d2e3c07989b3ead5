"""Turning results into the rows of the tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from lifecore import LIFE
from lifelex.lexicon import claims
from lifelex.lexicon.entries import Entry, linked
from lifelex.lexicon.objects import name_objects
from lifelex.tables.census import Census
from lifelex.tables.drafts import Draft
from lifelex.tables.row_types import (
    CensusRow,
    CertificateRow,
    ClaimRow,
    EntryRow,
    MechanismRow,
    PatternRow,
)


class Done(NamedTuple):
    """A pattern's row, and its census rows, which still lack their key and the objects' names."""

    row: PatternRow
    census: list[CensusRow]
    certificate: str | None
    mechanism: MechanismRow | None
    is_diagram: bool
    was_stored: bool


class Tables:
    """One run's tables in the making, which last as long as `stack`.

    Only a Lexicon's results are held in memory until the end.
    """

    def __init__(self, folder: Path, stack: ExitStack, from_files: bool) -> None:
        self.patterns, self._claims, self._entries, self._certificates, self._mechanisms = (
            stack.enter_context(closing(Draft(table, folder)))
            for table in ("patterns", "claims", "entries", "certificates", "mechanisms")
        )
        self._census = Census(folder, stack, from_files)
        self._diagrams: list[tuple[PatternRow, MechanismRow | None]] = []

    def add(self, done: Done) -> None:
        self.patterns.append(done.row)
        self._census.add(done.row, done.census)
        key = done.row.source, done.row.name, done.row.diagram
        if done.certificate:
            self._certificates.append(CertificateRow(*key, done.certificate))
        if done.mechanism:
            self._mechanisms.append(MechanismRow._make((*key, *done.mechanism[len(key) :])))
        if done.is_diagram:
            self._diagrams.append((done.row, done.mechanism))
        else:
            self._census.learn_from_file(done.row)

    def finish(self, entries: Sequence[tuple[str, Entry]]) -> None:
        """Add the entries, each with its source, whose diagrams came among the results."""
        resolved = linked(entry for _, entry in entries)
        figures = claims.figures_by_name(resolved)
        remaining = iter(self._diagrams)
        in_life: dict[tuple[str, int], dict[str, Any]] = {}
        namesakes: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        for (source, _), entry in zip(entries, resolved, strict=True):
            namesakes[source, entry.name].append(entry)
            drawn = [next(remaining) for _ in entry.diagrams]
            first, mechanism = (
                one._asdict() if one else {} for one in next(iter(drawn), (None, None))
            )
            for number, (row, _) in enumerate(drawn, 1):
                if row.rule == str(LIFE):
                    in_life.setdefault((entry.name, number), row._asdict())
            for claim in claims.check(entry.declared, figures[entry.name], first, mechanism):
                self._claims.append(ClaimRow(source, entry.name, first.get("diagram"), *claim))
        self._census.learn_from_lexicon(name_objects(resolved, in_life))
        self._entries.extend(_entry_row(*key, alike) for key, alike in namesakes.items())
        for table in self._by_name().values():
            table.finish()

    def batches(self) -> dict[str, Iterable[pa.RecordBatch]]:
        return {name: table.batches() for name, table in self._by_name().items()}

    def _by_name(self) -> dict[str, Draft | Census]:
        return {
            "patterns": self.patterns,
            "census": self._census,
            "claims": self._claims,
            "entries": self._entries,
            "certificates": self._certificates,
            "mechanisms": self._mechanisms,
        }


def _entry_row(source: str, name: str, alike: list[Entry]) -> EntryRow:
    """Entries that share a source and a name are one, as their diagrams are counted together."""
    texts = dict.fromkeys(one.description for one in alike if one.description is not None)
    finders = {one.finder for one in alike if one.finder}
    found_by, found_in = finders.pop() if len(finders) == 1 else (None, None)
    return EntryRow(
        source,
        name,
        description="\n\n".join(texts) if texts else None,
        diagrams=sum(len(one.diagrams) for one in alike),
        links=list(dict.fromkeys(link for one in alike for link in one.links)),
        found_by=found_by,
        found_in=found_in,
    )
