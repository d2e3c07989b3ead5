"""Whether a run's sources are those of earlier tables, however either was typed or moved."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from lifelex.sources.paths import label_of, path_of
from lifelex.system.addresses import without_secrets
from lifelex.tables.stamp import Provenance, Stamp


def locations(sources: Iterable[Provenance], folder: Path) -> list[str]:
    """Where each source is, as seen from its tables."""
    here = folder.resolve()
    return [
        label_of(_seen_from(here, path_of(one["source"])))
        if one["origin"] == "file"
        else one["source"]
        for one in sources
    ]


def _seen_from(folder: Path, path: Path) -> Path:
    """No relative path leads to another drive."""
    return Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path


def successors(stamp: Stamp, sources: Iterable[Provenance], folder: Path) -> dict[str, str]:
    """For each source of the tables in `folder` that is among these, what it is called now.

    It is where it was, or has moved along with its tables. Earlier releases kept paths and URLs as
    they were typed.
    """
    labels, earlier = {one["source"] for one in sources}, stamp["sources"]
    seen_from_tables = [_resolved(folder / path_of(one)) for one in stamp.get("locations", ())]
    found = {}
    for at, one in enumerate(earlier):
        places = [label := one["source"], without_secrets(label)]
        if one["origin"] == "file":
            places = seen_from_tables[at : at + 1]
            as_typed = _resolved(path_of(label))
            if Path(label).is_absolute() or as_typed in (seen_from_tables or [as_typed]):
                places.insert(0, as_typed)
        if place := next((place for place in places if place in labels), None):
            found[label] = place
    return found


def are_same(stamp: Stamp, sources: list[Provenance], folder: Path) -> bool:
    found = successors(stamp, sources, folder)
    return found.keys() == _labels(stamp["sources"]) and set(found.values()) == _labels(sources)


def respelling(found: dict[str, str]) -> Callable[[str], str]:
    """What turns the `source` of an earlier row into that of today, given the `successors`."""

    def respelt(source: str) -> str:
        root = source
        while root not in found and "/" in root.rstrip("/"):
            root = root.rpartition("/")[0]
        if root in found:
            return found[root] + source[len(root) :]
        return f"{found['.']}/{source}" if "." in found else source

    return respelt


def _labels(sources: list[Provenance]) -> set[str]:
    return {one["source"] for one in sources}


def _resolved(path: Path) -> str:
    return label_of(path.resolve())
