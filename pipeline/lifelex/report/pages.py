"""The tables, regrouped as one page for each pattern and for each entry without a diagram."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from lifelex.tables import parquet
from lifelex.tables.parquet import Row
from lifelex.tables.schemas import KEY, SCHEMAS

FATES = {
    "still_life": "Still life",
    "oscillator": "Oscillator",
    "spaceship": "Spaceship",
    "disperses": "Disperses",
    "linear_growth": "Linear growth",
    "quadratic_growth": "Quadratic growth",
    "dies": "Dies",
    "unsettled": "Unsettled",
    "error": "Unreadable",
    "term": "No diagram",
}

_TERM = dict.fromkeys(SCHEMAS["patterns"].names) | {"fate": "term"}


@dataclass(eq=False)
class Page:
    row: Row
    slug: str
    diagrams: list["Page"]  # all the pages of the same entry, this one included
    census: list[Row] = field(default_factory=list)
    claims: list[Row] = field(default_factory=list)
    links: list["Page"] = field(default_factory=list)
    backlinks: list["Page"] = field(default_factory=list)

    @property
    def title(self) -> str:
        name, diagram = self.row["name"], self.row["diagram"] or 1
        return f"{name} ({diagram})" if diagram > 1 else str(name)

    def paragraphs(self) -> list[list[tuple[str, "Page | None"]]]:
        """The description in pieces, with the page of each linked entry at its first mention."""
        unlinked = {page.row["name"]: page for page in self.links}
        names = "|".join(map(re.escape, sorted(unlinked, key=len, reverse=True))) or "(?!)"
        mention = re.compile(rf"(?<!\w)({names})(?=(?:e?s)?(?!\w))")
        return [
            [(piece, unlinked.pop(piece, None)) for piece in mention.split(paragraph)]
            for paragraph in (self.row["description"] or "").split("\n\n")
            if paragraph.strip()
        ]


@dataclass(frozen=True)
class Collection:
    pages: list[Page]
    is_lexicon: bool
    objects: dict[str, Page]  # by the names that the census uses


def read_collection(folder: Path) -> Collection:
    """Every page, with the patterns first and in the order of their table."""
    rows, census, claims, entries = (
        parquet.read(table, folder).to_pylist() for table in parquet.TABLES
    )
    rows += [_TERM | entry for entry in entries if not entry["diagrams"]]
    by_entry: defaultdict[tuple[str, str], list[Page]] = defaultdict(list)
    pages = []
    for row in rows:
        diagrams = by_entry[row["source"], row["name"]]
        pages.append(Page(row, _slug(row, len(diagrams)), diagrams))
        diagrams.append(pages[-1])
    by_key = {_key(page.row): page for page in pages}
    for row in census:
        by_key[_key(row)].census.append(row)
    for row in claims:
        by_key[_key(row)].claims.append(row)
    for entry in entries:
        diagrams = by_entry[entry["source"], entry["name"]]
        linked = (by_entry[entry["source"], name] for name in dict.fromkeys(entry["links"] or ()))
        for other in (other for other in linked if other and other is not diagrams):
            for page in diagrams:
                page.links.append(other[0])
            for page in other:
                page.backlinks.append(diagrams[0])
    objects = {entry["name"]: by_entry[entry["source"], entry["name"]][0] for entry in entries}
    return Collection(pages, bool(entries), objects)


def _key(row: Row) -> tuple[object, ...]:
    return tuple(row[column] for column in KEY)


def _slug(row: Row, place: int) -> str:
    """A file name that is safe on any system, and the same in every build."""
    words = re.sub("[^a-z0-9]+", "-", row["name"].lower()).strip("-")[:40] or "pattern"
    digest = hashlib.sha256(repr((row["source"], row["name"], place)).encode()).hexdigest()
    return f"{words}-{digest[:10]}"
