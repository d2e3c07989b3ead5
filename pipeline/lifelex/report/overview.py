"""The charts on the front page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot, log1p
from urllib.parse import urlencode

from lifecore import Rule
from lifelex.report.pages import FATES, Collection, Page
from lifelex.report.player import fits_player

_BARS = 10


@dataclass(frozen=True)
class Bar:
    label: str
    value: int
    link: str | None
    fate: str  # gives the colour


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    bars: list[Bar]
    logarithmic: bool = False

    def percent(self, bar: Bar) -> float:
        scale = log1p if self.logarithmic else float
        return round(100 * scale(bar.value) / (scale(max(bar.value for bar in self.bars)) or 1), 1)


def charts(collection: Collection) -> list[Chart]:
    """The charts that have something to show."""
    patterns = [page for page in collection.pages if page.row["fate"] != "term"]
    every = (
        _fates(patterns),
        _longest_lived(patterns),
        _ash(patterns, collection.objects),
        _periods(patterns),
        _speeds(patterns),
        _verdicts(collection.pages),
    )
    return [chart for chart in every if chart.bars]


def featured(pages: list[Page]) -> Page | None:
    """A small pattern worth watching: the smallest running gun, or else the longest-lived."""
    rows = {page: page.row for page in pages if page.row["rle"] and page.row["population"]}
    rows = {page: row for page, row in rows.items() if fits_player(Rule.parse(row["rule"]))}
    areas = {p: area for p, row in rows.items() if (area := row["width"] * row["height"]) <= 10_000}
    guns = [p for p in areas if p.row["growth_kind"] == "gun" and p.row["stabilizes_at"] == 0]
    if guns:
        return min(guns, key=areas.__getitem__)
    return max(areas, key=lambda page: page.row["stabilizes_at"] or 0, default=None)


def _gallery(**filters: object) -> str:
    return f"gallery.html?{urlencode(filters)}"


def _link(page: Page | None) -> str | None:
    return f"patterns/{page.slug}.html" if page else None


def _of_fate(pages: list[Page], fate: str) -> Iterable[Page]:
    return (page for page in pages if page.row["fate"] == fate)


def _fates(pages: list[Page]) -> Chart:
    counts = Counter(page.row["fate"] for page in pages).most_common()
    bars = [Bar(FATES[fate], count, _gallery(fate=fate), fate) for fate, count in counts]
    return Chart("Fates", "What each pattern ends as", bars)


def _longest_lived(pages: list[Page]) -> Chart:
    late = (page for page in pages if page.row["stabilizes_at"])
    longest = sorted(late, key=lambda page: -page.row["stabilizes_at"])[:_BARS]
    bars = [Bar(p.title, p.row["stabilizes_at"], _link(p), p.row["fate"]) for p in longest]
    return Chart("Longest-lived", "Generations until it settles, on a log scale", bars, True)


def _periods(pages: list[Page]) -> Chart:
    counts = Counter(p.row["period"] for p in _of_fate(pages, "oscillator") if p.row["period"])
    bars = [
        Bar(f"Period {period}", count, _gallery(fate="oscillator", period=period), "oscillator")
        for period, count in sorted(counts.most_common(_BARS))
    ]
    return Chart("Periods", f"Oscillators; {_share(len(counts))}", bars)


def _speeds(pages: list[Page]) -> Chart:
    ships = [page.row for page in _of_fate(pages, "spaceship") if page.row["period"]]
    counts = Counter((row["speed"], row["direction"]) for row in ships)
    pace = {(r["speed"], r["direction"]): hypot(r["dx"], r["dy"]) / r["period"] for r in ships}
    commonest = sorted(counts.most_common(_BARS), key=lambda item: -pace[item[0]])
    bars = [
        Bar(label := " ".join(kind), count, _gallery(fate="spaceship", speed=label), "spaceship")
        for kind, count in commonest
    ]
    return Chart("Speeds", f"Spaceships, fastest first; {_share(len(counts))}", bars)


def _ash(pages: list[Page], objects: dict[str, Page]) -> Chart:
    counts: Counter[tuple[str, str]] = Counter()
    for page in _of_fate(pages, "disperses"):
        for row in page.census:
            fate = {"xs": "still_life", "xp": "oscillator"}.get(row["apgcode"][:2], "spaceship")
            counts[row["object"] or row["apgcode"], fate] += row["count"] or 0
    commonest = counts.most_common(_BARS)
    bars = [Bar(name, count, _link(objects.get(name)), fate) for (name, fate), count in commonest]
    return Chart("Ash", "The commonest objects left by patterns that disperse", bars)


def _verdicts(pages: list[Page]) -> Chart:
    counts = Counter(claim["verdict"] for page in pages for claim in page.claims).most_common()
    bars = [
        Bar(verdict.replace("_", " ").capitalize(), count, _gallery(verdict=verdict), verdict)
        for verdict, count in counts
    ]
    return Chart("Claims", "Figures that entries declare, against what was measured", bars)


def _share(kinds: int) -> str:
    return f"the commonest {_BARS} of {kinds}" if kinds > _BARS else "all that occur"
