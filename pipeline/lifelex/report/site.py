"""Writing the site's files."""

from collections.abc import Callable, Iterable
from importlib.resources import files
from pathlib import Path

from lifelex.report import census, gallery, overview
from lifelex.report.pages import Catalogue, Page, catalogue_of
from lifelex.report.record import FRONT_PAGE, SITE, updating
from lifelex.report.rendering import Templates
from lifelex.report.sheets import sheets_of
from lifelex.report.study import Study, icon, study
from lifelex.report.tables import read_tables
from lifelex.report.workers import sharing
from lifelex.system.console import printable, progress_bar

Write = Callable[[str, bytes], None]


def build(folder: Path) -> Path:
    """Build `report/` beside the tables in `folder`, and return the path of its front page."""
    collection, site = catalogue_of(read_tables(folder)), folder / SITE
    pages, listed = collection.pages, census.listed(collection.objects)
    with updating(site) as write, sharing(len(pages), study.__module__) as shared_map:
        codes = _codes_shown(pages, listed)
        pictures = shared_map(icon, codes)
        studies = shared_map(
            study, [(page.row, page.mechanism, page.certificate) for page in pages]
        )
        cards = [gallery.card(page, collection) for page in pages]
        sheets = sheets_of(pages)
        templates = Templates(
            sheets=sheets,
            collection=collection,
            index=gallery.Index(cards),
            title="The Life Lexicon" if collection.is_lexicon else folder.resolve().name,
            icons=_write_icons(collection, zip(codes, pictures, strict=True), write),
        )
        for file in (files(__package__) / "static").iterdir():
            write(file.name, file.read_bytes())
        animated = _write_pages(pages, studies, templates, write)
        for sheet in sheets:
            write(f"patterns/{sheet.first.sheet_slug}.html", templates.render("sheet", sheet=sheet))
        filters = gallery.filters(cards)
        named = [one for one in collection.objects.values() if one.name]
        names = {one.apgcode: [printable(one.label), *one.aliases] for one in named}
        write(
            "gallery.html", templates.render("gallery", cards=cards, filters=filters, names=names)
        )
        write("census.html", templates.render("census", listed=listed))
        charts, featured = overview.charts(collection), overview.featured(animated)
        front = {
            "charts": charts,
            "featured": featured,
            "study": featured and study((featured.row, None, None)),
        }
        write(FRONT_PAGE, templates.render("index", **front))
    return site / FRONT_PAGE


def _codes_shown(pages: list[Page], listed: dict[str, list[census.Total]]) -> list[str]:
    in_census = {total.apgcode for some in listed.values() for total in some}
    return sorted(in_census | {kind["apgcode"] for page in pages for kind in page.census})


def _write_icons(
    collection: Catalogue, pictures: Iterable[tuple[str, bytes | None]], write: Write
) -> dict[str, str]:
    """Returns their paths, by apgcode."""
    paths = {}
    for code, picture in pictures:
        if picture:
            paths[code] = f"objects/{collection.objects[code].slug}.png"
            write(paths[code], picture)
    return paths


def _write_pages(
    pages: list[Page], studies: Iterable[Study], templates: Templates, write: Write
) -> list[Page]:
    """Returns those that have an animation."""
    animated = []
    with progress_bar("Drawing", len(pages), " pages") as advance:
        for page, found in zip(pages, studies, strict=True):
            html = templates.render("pattern", page=page, study=found)
            proof = {".json": page.certificate.encode()} if page.certificate else {}
            for suffix, content in {**found.files, **proof, ".html": html}.items():
                write(f"patterns/{page.slug}{suffix}", content)
            if found.animation:
                animated.append(page)
            advance(1)
    return animated
