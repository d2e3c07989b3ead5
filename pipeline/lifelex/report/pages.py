"""The tables, regrouped as pages for patterns and for entries without a diagram."""

import hashlib
import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from lifecore.display.words import detail_in_words
from lifecore.formats import without_suffix
from lifelex.lexicon import snapshot
from lifelex.report.census import Total, totals
from lifelex.report.selection import chosen
from lifelex.report.tables import Tables, rows_about
from lifelex.report.titles import first_comment, spelled_out
from lifelex.report.vocabulary import CATEGORIES, colour_of
from lifelex.sources import paths
from lifelex.tables.parquet import Row
from lifelex.tables.row_types import KEY
from lifelex.tables.schemas import SCHEMAS

_TERM = dict.fromkeys(SCHEMAS["patterns"].names) | {"fate": "term"}
_NEARBY = 5  # diagrams on either side


@dataclass(eq=False)
class Page:
    row: Row
    slug: str
    diagrams: list["Page"]  # all the pages of the same entry or file, this one included
    census: list[Row] = field(default_factory=list)
    claims: list[Row] = field(default_factory=list)
    mechanism: Row | None = None
    certificate: str | None = None
    links: list["Page"] = field(default_factory=list)
    backlinks: list["Page"] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)

    @cached_property
    def heading(self) -> str:
        """Many a file gives its own file name as its title."""
        title = self.row["title"]
        name = without_suffix(title if title and title != self.file_name else self.row["name"])
        is_of_a_file = name == without_suffix(self.file_name)
        return spelled_out(name, self.row["description"] or "") if is_of_a_file else name

    @property
    def first_comment(self) -> str:
        names = {self.heading, self.row["title"] or "", self.file_name}
        return first_comment(self.row["description"] or "", names)

    @property
    def category(self) -> str:
        """What it is, or else its fate."""
        return str(self.row["category"] or self.row["fate"])

    @property
    def label(self) -> str:
        return CATEGORIES[self.category]

    @property
    def colour(self) -> str:
        return colour_of(self.category, self.row["fate"])

    @property
    def purpose(self) -> Row | None:
        """Its mechanism, unless it is a finite object that only has a row of like parts."""
        is_an_object = self.row["category"] == self.row["fate"]
        return None if is_an_object else self.mechanism

    @property
    def is_exhibit(self) -> bool:
        return self.row["exhibit_x"] is not None and self.row["width"] is not None

    @property
    def sheet_slug(self) -> str | None:
        """That of the page with its whole file, if that was split into several exhibits."""
        first = self.diagrams[0]
        return f"{first.slug}-sheet" if first.is_exhibit and len(self.diagrams) > 1 else None

    @property
    def title(self) -> str:
        """The heading, with a number if it is the name that all the diagrams share."""
        diagram, is_shared = self.row["diagram"] or 1, self.heading == self.diagrams[0].heading
        return f"{self.heading} ({diagram})" if diagram > 1 and is_shared else self.heading

    @property
    def file_name(self) -> str:
        """All of the source that may be published: no folder, host or query."""
        return paths.file_name(self.row["source"])

    @property
    def detail(self) -> str:
        """The row's, less the source's folder, which an error may quote."""
        folder = self.row["source"].rpartition("/")[0]
        detail: str = self.row["detail"] or ""
        return detail_in_words(detail.replace(f"{folder}/", "") if folder else detail)

    @property
    def nearby_diagrams(self) -> list["Page"]:
        """A file may hold thousands, and each cannot link to all."""
        place = bisect_left(
            self.diagrams, self.row["diagram"], key=lambda p: p.row["diagram"] or inf
        )
        return self.diagrams[max(place - _NEARBY, 0) : place + _NEARBY + 1]

    @property
    def own_apgcode(self) -> str | None:
        """That of the object that the pattern is, as opposed to one that it becomes."""
        return self.row["apgcode"] if self.row["stabilizes_at"] == 0 else None

    @property
    def made(self) -> list[Row]:
        """The census of what it keeps making."""
        return [kind for kind in self.census if kind["per_period"]]

    @property
    def left(self) -> list[Row]:
        """The census of what it leaves once. A count may be too large for its column."""
        return [kind for kind in self.census if kind["count"] or not kind["per_period"]]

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
class Catalogue:
    tables: Tables
    pages: list[Page]  # the patterns in the order of their table, and then the terms
    objects: dict[str, Total]
    by_number: dict[int, Page]  # of their rows
    object_pages: dict[str, Page]  # by apgcode, for the objects that are among the patterns

    @property
    def is_lexicon(self) -> bool:
        return bool(self.tables.entries)

    @property
    def is_sample(self) -> bool:
        """Whether some patterns have no page."""
        return len(self.by_number) < self.tables.count


def catalogue_of(tables: Tables) -> Catalogue:
    objects = totals(tables.census, tables.totals)
    numbers = chosen(tables, objects)
    rows = tables.rows(numbers)
    rows += [_TERM | entry for entry in tables.entries if not entry["diagrams"]]
    by_entry: defaultdict[tuple[str, str], list[Page]] = defaultdict(list)
    pages = []
    for row in rows:
        diagrams = by_entry[row["source"], row["name"]]
        place = row["diagram"] - 1 if row["diagram"] else len(diagrams)
        pages.append(Page(row, _slug(row, place), diagrams))
        diagrams.append(pages[-1])
    by_number = dict(zip(numbers, pages, strict=False))
    for row in rows_about(tables.census, numbers):
        by_number[row["pattern"]].census.append(row)
    for row in rows_about(tables.mechanisms, numbers):
        by_number[row["pattern"]].mechanism = row
    for row in rows_about(tables.certificates, numbers):
        by_number[row["pattern"]].certificate = row["certificate"]
    by_key = {_key(page.row): page for page in pages}
    for row in tables.claims:
        if page := by_key.get(_key(row)):
            page.claims.append(row)
    _link(tables.entries, by_entry)
    return Catalogue(tables, pages, objects, by_number, _object_pages(pages, objects))


def _link(entries: list[Row], by_entry: defaultdict[tuple[str, str], list[Page]]) -> None:
    for entry in entries:
        diagrams = by_entry[entry["source"], entry["name"]]
        linked = (by_entry[entry["source"], name] for name in dict.fromkeys(entry["links"] or ()))
        others = [other for other in linked if other and diagrams and other is not diagrams]
        for other in others:
            for page in diagrams:
                page.links.append(other[0])
            for page in other:
                page.backlinks.append(diagrams[0])
        if others and not entry["diagrams"] and _is_synonym(entry):
            others[0][0].synonyms.append(entry["name"])


def _is_synonym(entry: Row) -> bool:
    if entry["description"] is not None:
        return bool(entry["description"].startswith("= "))
    return entry["name"] in snapshot.synonyms()


def _object_pages(pages: list[Page], objects: dict[str, Total]) -> dict[str, Page]:
    """Of several pages that draw an object, the one with its name, or else the first."""
    found: dict[str, Page] = {}
    for page in pages:
        if code := page.own_apgcode:
            name = objects[code].name if code in objects else None
            if code not in found or (name and name.casefold() == page.title.casefold()):
                found[code] = page
    return {code: page for code, page in found.items() if not code.startswith("ov_")}


def _key(row: Row) -> tuple[object, ...]:
    return tuple(row[column] for column in KEY)


def _slug(row: Row, place: int) -> str:
    """A file name that is safe on any system, and the same in every build."""
    words = re.sub("[^a-z0-9]+", "-", row["name"].lower()).strip("-")[:40] or "pattern"
    digest = hashlib.sha256(repr((row["source"], row["name"], place)).encode()).hexdigest()
    return f"{words}-{digest[:10]}"
