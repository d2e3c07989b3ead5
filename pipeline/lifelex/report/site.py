"""Writing the site's files."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lifecore import formats
from lifecore.display import words
from lifecore.display.drawing import png
from lifelex.errors import LifelexError
from lifelex.report import overview
from lifelex.report.curve import population_curve
from lifelex.report.pages import FATES, Page, read_collection
from lifelex.report.player import can_play, world
from lifelex.report.record import FRONT_PAGE, SITE, updating
from lifelex.system.atomic import locked
from lifelex.system.console import printable, progress_bar
from lifelex.tables import parquet

_THUMBNAIL_SIZE, _POSTER_SIZE = (320, 240), (960, 640)
_SEARCHED_CHARACTERS = 4000


def build(folder: Path) -> Path:
    """Build `report/` beside the tables in `folder`, and return the path of its front page."""
    parquet.metadata("patterns", folder)  # fails before a lock makes the folder
    with locked(folder, "*.parquet"):
        stamp, *others = (parquet.metadata(table, folder) for table in parquet.TABLES)
        if any(other != stamp for other in others):
            raise LifelexError(
                f"the tables in {folder} are from more than one run; run `lifelex analyze` again"
            )
        collection = read_collection(folder)
    pages, site = collection.pages, folder / SITE
    templates = _templates()
    templates.globals |= {
        "collection": collection,
        "stamp": stamp,
        "title": "The Life Lexicon" if collection.is_lexicon else folder.resolve().name,
    }
    with updating(site) as write:
        with progress_bar("Drawing", len(pages), " pages") as advance:
            for page in pages:
                for suffix, content in _files_of(page, templates).items():
                    write(f"patterns/{page.slug}{suffix}", content)
                advance(1)
        for file in (files(__package__) / "static").iterdir():
            write(file.name, file.read_bytes())
        write("gallery.html", _render(templates, "gallery", cards=list(map(_card, pages))))
        charts, featured = overview.charts(collection), overview.featured(pages)
        write(FRONT_PAGE, _render(templates, "index", charts=charts, featured=featured))
    return site / FRONT_PAGE


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.filters |= {
        function.__name__: function
        for function in (words.number, words.counted, words.ratio, words.fate_in_words)
    }
    templates.globals |= {"FATES": FATES, "heading": words.heading, "world": world}
    return templates


def _render(templates: Environment, name: str, **context: object) -> bytes:
    return templates.get_template(f"{name}.html").render(context).encode()


def _files_of(page: Page, templates: Environment) -> dict[str, bytes]:
    """The files of one page, by suffix."""
    rle, made, curve, animated = page.row["rle"], {}, None, False
    if rle:
        pattern = formats.read(rle).pattern
        curve = population_curve(pattern, page.row)
        animated = can_play(pattern)
        made[".png"] = png(pattern, *(_THUMBNAIL_SIZE if animated else _POSTER_SIZE), fill=True)
        if not animated:
            made[".rle"] = rle.encode()
    made[".html"] = _render(templates, "pattern", page=page, curve=curve, animated=animated)
    return made


def _card(page: Page) -> dict[str, Any]:
    """What the gallery shows, searches, filters and sorts by."""
    row = page.row
    text = [row[column] for column in ("description", "detail", "growth_kind", "apgcode")]
    card = {
        "title": printable(page.title),
        "slug": page.slug,
        "hasPicture": bool(row["rle"]),
        "fate": row["fate"],
        "population": row["population"],
        "period": row["period"],
        "settles": row["stabilizes_at"],
        "speed": row["speed"] and f"{row['speed']} {row['direction']}",
        "verdict": sorted({claim["verdict"] for claim in page.claims}) or None,
        "text": " ".join(part[:_SEARCHED_CHARACTERS] for part in text if part),
    }
    return {key: value for key, value in card.items() if value is not None}
