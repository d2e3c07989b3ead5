"""The facts of the Lexicon that ship with lifelex: names, cells, figures, links, object names."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from lifelex.lexicon.entries import Entry, Lexicon

DATA = Path(__file__).with_name("data")
_SMALL = 25  # cells


@cache
def bundled() -> Lexicon:
    """The snapshot, whose entries have no text."""
    head, *entries = _lines("entries.jsonl")
    facts = (
        Entry(name, None, declared, tuple(diagrams), tuple(links), is_synonym)
        for name, declared, diagrams, links, is_synonym in entries
    )
    return Lexicon(tuple(facts), head["release"], head["sha256"], "bundled")


def object_name(apgcode: str) -> str | None:
    """What the Lexicon calls an object of B3/S23, such as `block` for `xs4_33`."""
    return _bundled_names().get(apgcode)


@cache
def _bundled_names() -> dict[str, str]:
    return dict(_lines("objects.jsonl"))


def _lines(name: str) -> list[Any]:
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def name_objects(entries: Sequence[Entry], rows: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """Names by apgcode, given the row of each entry's first diagram.

    A large diagram in an entry that declares no figure only illustrates an idea. Where several
    entries draw the same object, the name that the Lexicon refers to most is the ordinary one.
    """
    mentions = Counter(link for entry in entries for link in entry.links)
    names: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: (not entry.declared, -mentions[entry.name])):
        row = rows.get(entry.name, {})
        is_object = row.get("stabilizes_at") == 0 and (row.get("apgcode") or "").startswith("x")
        if is_object and (entry.declared or row["final_population"] <= _SMALL):
            names.setdefault(row["apgcode"], entry.name)
    return names
