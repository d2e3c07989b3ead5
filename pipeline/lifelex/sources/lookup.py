"""Finding the one pattern that a person means: a file, a Lexicon name, or pattern text."""

import os
import random
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lifecore import Pattern, PatternError, formats
from lifecore.words import counted
from lifelex.errors import LifelexError
from lifelex.lexicon.entries import Entry, lookup_key
from lifelex.sources import fetch
from lifelex.sources.collections import Collection

_PATTERN_TEXT = re.compile(r"\n|!$|^[.*O]*[.*][.*O]*$")
_NAMES_LISTED = 20


class Found(NamedTuple):
    name: str
    description: str | None
    pattern: Pattern


def find(query: str | os.PathLike[str] | None, diagram: int = 1) -> Found:
    """The pattern that `query` names; with none, a random entry's."""
    # Unlike Path.is_file, this takes text that is too long to be a path.
    if isinstance(query, os.PathLike) or (query and os.path.isfile(query)):  # noqa: PTH113
        return _only(_from_file(os.fspath(query)), diagram)
    if query and _PATTERN_TEXT.search(query.strip()):
        read = formats.read(query)
        return _only(Found("", read.comments or None, read.pattern), diagram)
    entries = fetch.local().entries
    if query is None:
        entry = random.choice([one for one in entries if len(one.diagrams) >= diagram] or entries)
    else:
        entry = _entry(query, entries)
    _check_diagram(entry.name, len(entry.diagrams), diagram)
    return Found(entry.name, entry.description, entry.pattern(diagram))


def _only(found: Found, diagram: int) -> Found:
    _check_diagram(found.name or "the pattern", 1, diagram)
    return found


def _check_diagram(name: str, count: int, diagram: int) -> None:
    if not 1 <= diagram <= count:
        raise LifelexError(
            f"{name} has {counted(count, 'diagram')}, so there is no diagram {diagram}"
        )


def _from_file(path: str) -> Found:
    item, *others = islice(Collection(path), 2)
    if others:
        raise LifelexError(f"{path} holds more than one pattern; `lifelex analyze` takes it whole")
    if isinstance(item.pattern, str):
        raise PatternError(f"{item.source}: {item.pattern}")
    return Found(item.name, item.description, item.pattern)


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
