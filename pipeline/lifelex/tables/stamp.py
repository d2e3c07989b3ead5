"""What a table's metadata says about how it was made."""

from typing import NotRequired, TypedDict

# Raise this when a column is removed or changes its meaning.
FORMAT_VERSION = 1


class Provenance(TypedDict):
    source: str
    origin: str
    release: str | None
    sha256: str | None
    rule: NotRequired[str]  # only if it overrode the patterns' own
    split: NotRequired[str]  # the gap between exhibits, or `auto`


class Recipe(TypedDict):
    """What the tables depend on, apart from their sources."""

    lifelex_version: str
    analysis_version: str | int
    effort: float


class CountedBy(TypedDict):
    """The version that counted the soups with the numbers from `start`, and before `stop`."""

    start: int
    stop: int
    lifelex_version: str
    analysis_version: str | int


class SearchRecord(TypedDict):
    """How far a search of soups has got."""

    soups: int
    is_long: bool  # so that only some have rows
    longest: list[tuple[int, int]]  # the lifespan and number of each of the longest-lived
    counted_by: NotRequired[list[CountedBy]]  # without it, the stamp's own version counted them all


class Stamp(Recipe):
    format_version: int
    time: str
    sources: list[Provenance]
    locations: NotRequired[list[str]]
    etags: NotRequired[dict[str, str]]  # by URL, where a server gave one
    search: NotRequired[SearchRecord | None]


def is_lexicon(sources: list[Provenance]) -> bool:
    return [one["source"] for one in sources] == ["lexicon"] and sources[0]["origin"] != "file"


def long_search_of(stamp: Stamp) -> SearchRecord | None:
    search = stamp.get("search")
    return search if search and search["is_long"] else None
