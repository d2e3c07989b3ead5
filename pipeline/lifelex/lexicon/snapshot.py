"""A Lexicon as lines of JSON, which load far sooner than its text parses.

The snapshot that ships with lifelex has its names, cells, figures and links, and none of its prose.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lifelex.lexicon.entries import Entry, Figure, Finder, Lexicon, Origin

DATA = Path(__file__).with_name("data")


@cache
def bundled() -> Lexicon:
    return loaded((DATA / "entries.jsonl").read_bytes(), "bundled")


def loaded(data: bytes, origin: Origin) -> Lexicon:
    head, *rows = json_lines(data)
    entries = [
        Entry(
            name,
            text[0] if text else None,
            declared,
            tuple(diagrams),
            tuple(links),
            is_synonym,
            tuple(map(Figure._make, figures)),
            tuple(map(tuple, tiles)),
            finder and Finder(*finder),
        )
        for name, declared, diagrams, links, is_synonym, figures, tiles, finder, *text in rows
    ]
    return Lexicon(tuple(entries), head["release"], head["sha256"], origin)


def dumped(lexicon: Lexicon, with_prose: bool) -> bytes:
    rows = [
        (
            one.name,
            one.declared,
            one.diagrams,
            one.links,
            one.is_synonym,
            one.figures,
            one.tiles,
            one.finder,
        )
        + (one.description,) * with_prose
        for one in lexicon.entries
    ]
    return as_json_lines([{"release": lexicon.release, "sha256": lexicon.sha256}, *rows])


def json_lines(data: bytes) -> Any:
    return json.loads(b"[%b]" % b",".join(data.splitlines()))


def as_json_lines(values: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(value)}\n" for value in values).encode()


@cache
def synonyms() -> dict[str, str]:
    """The entry that each of the snapshot's synonyms stands for."""
    entries = bundled().entries
    return {entry.name: entry.links[0] for entry in entries if entry.is_synonym and entry.links}
