"""The Lexicon as values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from lifecore import LIFE, Pattern

Origin = Literal["download", "cache", "bundled", "file", "stdin", "memory"]
Size = tuple[int, int]  # width and height


class Figure(NamedTuple):
    """One that an entry's prose gives for the entry that it is `about`, which may be another."""

    about: str
    quantity: str
    claimed: str


class Finder(NamedTuple):
    name: str
    year: int


@dataclass(frozen=True)
class Entry:
    name: str
    description: str | None = None
    declared: str = ""  # the figures in brackets after the name, such as `c/4 diagonally, p4`
    diagrams: tuple[str, ...] = ()  # rows of `.` and `*`, with a space between rows
    links: tuple[str, ...] = ()
    is_synonym: bool = False  # of the first entry that it links to
    figures: tuple[Figure, ...] = ()
    tiles: tuple[Size, ...] = ()  # the size of each diagram, if the prose says that they are tiles
    finder: Finder | None = None

    def tile(self, diagram: int) -> Size | None:
        return self.tiles[diagram - 1] if self.tiles else None

    def pattern(self, diagram: int) -> Pattern:
        """A diagram, counting from 1."""
        rows = np.array(self.diagrams[diagram - 1].encode().split(b" "))
        return Pattern.from_array(rows.view(np.uint8).reshape(len(rows), -1) == ord("*"), LIFE)


@dataclass(frozen=True)
class Lexicon:
    entries: tuple[Entry, ...]
    release: str | None
    sha256: str  # of the text, so packing it differently is no change
    origin: Origin = "file"


@lru_cache(maxsize=1 << 13)
def lookup_key(name: str) -> str:
    """A name less its case, spaces and punctuation, which is how the Lexicon itself sorts."""
    return re.sub(r"[\W_]", "", name.casefold())


def linked(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The entries, each with its references turned into the names of other entries."""
    entries = tuple(entries)
    names = {lookup_key(entry.name): entry.name for entry in entries}

    def links(entry: Entry) -> tuple[str, ...]:
        found = dict.fromkeys(names.get(lookup_key(link)) for link in entry.links)
        return tuple(name for name in found if name and name != entry.name)

    return tuple(replace(entry, links=links(entry)) for entry in entries)
