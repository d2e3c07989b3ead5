"""Finding the one pattern that a person means: a file, a Lexicon name, or pattern text."""

import os
import random
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lifecore import LIFE, Pattern, PatternError, Rule, formats
from lifecore.display.words import counted
from lifelex.errors import LifelexError
from lifelex.lexicon.entries import Entry, lookup_key
from lifelex.sources import fetch
from lifelex.sources.collections import Collection, Item, items_in

_PATTERN_TEXT = re.compile(r"\n|!$|^[.*O]*[.*][.*O]*$")
_NAMES_LISTED = 20


class Found(NamedTuple):
    name: str
    file: formats.PatternFile

    @property
    def description(self) -> str | None:
        return self.file.comments or None

    @property
    def pattern(self) -> Pattern:
        return self.file.pattern


def find(query: str | os.PathLike[str] | None, diagram: int = 1, rule: Rule | None = None) -> Found:
    """The pattern that `query` names; with none, a random entry's. `rule` overrides its own."""
    # Unlike Path.is_file, this takes text that is too long to be a path.
    if isinstance(query, os.PathLike) or (query and os.path.isfile(query)):  # noqa: PTH113
        return _one_of(Collection(path := os.fspath(query), rule=rule), path, diagram)
    if query and _PATTERN_TEXT.search(query.strip()):
        return _one_of(items_in(query, "", "", rule), "the text", diagram)
    entries = fetch.local().entries
    if query is None:
        entry = random.choice([one for one in entries if len(one.diagrams) >= diagram] or entries)
    else:
        entry = _entry(query, entries)
    _check_diagram(entry.name, len(entry.diagrams), diagram)
    pattern, text = entry.pattern(diagram).fitted_to(rule or LIFE), entry.description or ""
    return Found(entry.name, formats.PatternFile(pattern, text, title=entry.name))


def _check_diagram(name: str, count: int, diagram: int) -> None:
    if not 1 <= diagram <= count:
        raise LifelexError(
            f"{name} has {counted(count, 'diagram')}, so there is no diagram {diagram}"
        )


def _one_of(items: Iterable[Item], where: str, diagram: int) -> Found:
    """That diagram of the patterns in one file."""
    some = list(islice(items, max(diagram, 0) + 1))
    if len({(item.source, item.name) for item in some}) != 1:
        raise LifelexError(f"{where} holds many files or entries; `lifelex analyze` takes it whole")
    _check_diagram(where, len(some), diagram)
    item = some[diagram - 1]
    if isinstance(item.pattern, str):
        raise PatternError(f"{item.source or where}: {item.pattern}")
    return Found(item.name, item.file or formats.PatternFile(item.pattern, item.description or ""))


def _entry(query: str, entries: Sequence[Entry]) -> Entry:
    by_key = {lookup_key(entry.name): entry for entry in entries}
    drawn = {key: one for key, entry in by_key.items() if (one := _drawn(entry, by_key))}
    key = lookup_key(query)
    if key in drawn:
        return drawn[key]
    if entry := by_key.get(key):
        related = [link for link in entry.links if lookup_key(link) in drawn]
        advice = f"; it refers to {_listed(related)}" if related else ""
        raise LifelexError(f"the entry {entry.name} has no diagram{advice}")
    fitting = [by_key[name].name for name in drawn if key and name.startswith(key)]
    if len({drawn[lookup_key(name)] for name in fitting}) == 1:
        return drawn[lookup_key(fitting[0])]
    if fitting:
        raise LifelexError(f"{query!r} begins {len(fitting)} names: {_listed(fitting)}")
    if Path(query).suffix.lower() in formats.SUFFIXES or os.path.lexists(query):
        raise LifelexError(
            f"{query}: {'it is not a file' if Path(query).exists() else 'no such file'}"
        )
    near = [
        *get_close_matches(key, drawn, 5, 0.7),
        *(name for name in drawn if key and key in name),
    ]
    advice = f"; did you mean {_listed(by_key[name].name for name in near)}?" if near else ""
    raise LifelexError(f"{query!r} is neither a file nor a name in the Lexicon{advice}")


def _drawn(entry: Entry, by_key: dict[str, Entry]) -> Entry | None:
    """The entry that draws this one: itself, or the one of which it is a synonym."""
    if entry.is_synonym and entry.links and not entry.diagrams:
        entry = by_key[lookup_key(entry.links[0])]
    return entry if entry.diagrams else None


def _listed(names: Iterable[str]) -> str:
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - _NAMES_LISTED} more" if unique[_NAMES_LISTED:] else ""
    return ", ".join(unique[:_NAMES_LISTED]) + more
