"""Turning results into the rows of the patterns, census, claims and entries tables."""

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
from lifelex.tables.row_types import CensusRow, CertificateRow, ClaimRow, EntryRow, PatternRow


class Done(NamedTuple):
    """A pattern's row, and its census rows, which still lack their key and the objects' names."""

    row: PatternRow
    census: list[CensusRow]
    certificate: str | None
    is_diagram: bool
    was_stored: bool


class Tables:
    """One run's tables in the making, which last as long as `stack`.

    Only a Lexicon's results are held in memory until the end.
    """

    def __init__(self, folder: Path, stack: ExitStack, from_files: bool) -> None:
        self.patterns, self._claims, self._entries, self._certificates = (
            stack.enter_context(closing(Draft(table, folder)))
            for table in ("patterns", "claims", "entries", "certificates")
        )
        self._census = Census(folder, stack, from_files)
        self._diagrams: list[PatternRow] = []

    def add(self, done: Done) -> None:
        self.patterns.append(done.row)
        self._census.add(done.row, done.census)
        if done.certificate:
            key = done.row.source, done.row.name, done.row.diagram
            self._certificates.append(CertificateRow(*key, done.certificate))
        if done.is_diagram:
            self._diagrams.append(done.row)
        else:
            self._census.learn_from_file(done.row)

    def finish(self, entries: Sequence[tuple[str, Entry]]) -> None:
        """Add the entries, each with its source, whose diagrams came among the results."""
        resolved = linked(entry for _, entry in entries)
        remaining = iter(self._diagrams)
        in_life: dict[str, dict[str, Any]] = {}
        namesakes: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        for (source, _), entry in zip(entries, resolved, strict=True):
            namesakes[source, entry.name].append(entry)
            drawn = [next(remaining) for _ in entry.diagrams]
            first = drawn[0]._asdict() if drawn else {}
            if first.get("rule") == str(LIFE):
                in_life.setdefault(entry.name, first)
            for claim in claims.check(entry.declared, first):
                self._claims.append(ClaimRow(source, entry.name, first.get("diagram"), *claim))
        self._census.learn_from_lexicon(name_objects(resolved, in_life))
        self._entries.extend(_entry_row(*key, alike) for key, alike in namesakes.items())
        for table in (self.patterns, self._census, self._claims, self._entries, self._certificates):
            table.finish()

    def batches(self) -> dict[str, Iterable[pa.RecordBatch]]:
        return {
            "patterns": self.patterns.batches(),
            "census": self._census.batches(),
            "claims": self._claims.batches(),
            "entries": self._entries.batches(),
            "certificates": self._certificates.batches(),
        }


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
