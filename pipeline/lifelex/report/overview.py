"""The charts on the front page. They count every pattern, with a page or without."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot, log1p

from lifecore.display.words import counted
from lifelex.report.census import Total
from lifelex.report.pages import Catalogue, Page
from lifelex.report.tables import Tables
from lifelex.report.vocabulary import (
    CATEGORIES,
    FATES,
    GROWTH_KINDS,
    LIFESPANS,
    VERDICTS,
    colour_of,
    lifespan_of,
)

_BARS = 10
_LARGEST_FEATURED = 10_000  # cells in the box


@dataclass(frozen=True)
class Bar:
    label: str
    value: int
    opens: Mapping[str, object] | Page  # the gallery with some choices, or one page
    fate: str  # gives the colour
    remark: str = ""
    patterns: int | None = None  # if its value counts something else


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    bars: list[Bar]
    logarithmic: bool = False

    def percent(self, bar: Bar) -> float:
        scale = log1p if self.logarithmic else float
        return round(100 * scale(bar.value) / (scale(max(bar.value for bar in self.bars)) or 1), 1)


def charts(collection: Catalogue) -> list[Chart]:
    """The charts that have something to show."""
    tables, left = collection.tables, [one for one in collection.objects.values() if one.count]
    every = (
        _categories(tables),
        _fates(tables),
        _lifespans(tables),
        _longest_lived(collection.pages),
        _ash("Ash", "The commonest objects that patterns leave", left[:_BARS]),
        _ash(
            "Rare finds",
            "The rarest of them",
            left[: -_BARS - 1 : -1] if collection.is_sample else [],
        ),
        _growth(tables),
        _periods(tables),
        _speeds(tables),
        _rules(tables),
        _verdicts(collection.pages),
    )
    return [chart for chart in every if chart.bars]


def featured(animated: list[Page]) -> Page | None:
    """A small pattern worth watching: the smallest running gun, or else the longest-lived."""
    areas = {page: page.row["width"] * page.row["height"] for page in animated}
    small = [page for page, area in areas.items() if 0 < area <= _LARGEST_FEATURED]
    guns = [p for p in small if p.row["growth_kind"] == "gun" and p.row["stabilizes_at"] == 0]
    if guns:
        return min(guns, key=areas.__getitem__)
    return max(small, key=lambda page: page.row["stabilizes_at"] or 0, default=None)


def _categories(tables: Tables) -> Chart:
    counts: Counter[str] = Counter()
    colours = {}
    for (category, fate), count in tables.tally("category", "fate").items():
        if category:
            counts[category] += count
            colours[category] = colour_of(category, fate)
    bars = [
        Bar(CATEGORIES[category], count, {"category": category}, colours[category])
        for category, count in counts.most_common()
    ]
    return Chart("Categories", "What each pattern is, as it is drawn", bars)


def _fates(tables: Tables) -> Chart:
    counts = tables.tally("fate").most_common()
    bars = [Bar(FATES[fate], count, {"fate": fate}, fate) for (fate,), count in counts]
    return Chart("Fates", "What each pattern ends as, if it is left to run for ever", bars)


def _lifespans(tables: Tables) -> Chart:
    counts: Counter[str] = Counter()
    for (settles,), count in tables.tally("stabilizes_at").items():
        counts[lifespan_of(settles) if settles else ""] += count
    bars = [
        Bar(words, counts[span], {"settles": span}, "disperses")
        for span, words in LIFESPANS.items()
        if counts[span]
    ]
    return Chart("Lifespans", "Patterns that react first, by the generations that it takes", bars)


def _longest_lived(pages: list[Page]) -> Chart:
    late = (page for page in pages if page.row["stabilizes_at"])
    bars = [
        Bar(page.title, page.row["stabilizes_at"], page, page.row["fate"])
        for page in sorted(late, key=lambda page: -page.row["stabilizes_at"])[:_BARS]
    ]
    return Chart("Longest-lived", "Generations until it settles, on a log scale", bars, True)


def _ash(title: str, note: str, objects: list[Total]) -> Chart:
    bars = [
        Bar(
            one.label,
            one.count,
            {"leaves": one.label},
            one.fate,
            patterns=one.left_by,
        )
        for one in objects
    ]
    return Chart(title, note, bars)


def _growth(tables: Tables) -> Chart:
    bars = [
        Bar(GROWTH_KINDS.get(kind, kind), count, {"growth": kind}, "linear_growth")
        for (kind,), count in tables.tally("growth_kind").most_common()
        if kind
    ]
    return Chart("Growth", "Patterns that grow for ever, by how they do it", bars)


def _periods(tables: Tables) -> Chart:
    pairs = tables.tally("fate", "period").items()
    counts = Counter({period: n for (fate, period), n in pairs if fate == "oscillator" and period})
    bars = [
        Bar(f"Period {period}", count, {"fate": "oscillator", "period": period}, "oscillator")
        for period, count in sorted(counts.most_common(_BARS))
    ]
    return Chart("Periods", f"Patterns that end as oscillators; {_share(len(counts))}", bars)


def _speeds(tables: Tables) -> Chart:
    counts: Counter[str] = Counter()
    paces = {}
    motions = tables.tally("fate", "speed", "direction", "dx", "dy", "period")
    for (fate, speed, direction, dx, dy, period), count in motions.items():
        if fate == "spaceship" and speed:
            counts[label := f"{speed} {direction}"] += count
            paces[label] = hypot(dx or 0, dy or 0) / (period or 1)
    bars = [
        Bar(label, count, {"fate": "spaceship", "speed": label}, "spaceship")
        for label, count in sorted(counts.most_common(_BARS), key=lambda item: -paces[item[0]])
    ]
    note = f"Patterns that end as spaceships, fastest first; {_share(len(counts))}"
    return Chart("Speeds", note, bars)


def _rules(tables: Tables) -> Chart:
    counts = Counter(filter(None, tables.column("rule")))
    bars = [Bar(rule, n, {"rule": rule}, "dies") for rule, n in counts.most_common(_BARS)]
    return Chart("Rules", f"Patterns in each; {_share(len(counts))}", bars if bars[1:] else [])


def _verdicts(pages: list[Page]) -> Chart:
    figures = Counter(claim["verdict"] for page in pages for claim in page.claims)
    bars = [
        Bar(
            VERDICTS[verdict],
            sum(any(claim["verdict"] == verdict for claim in page.claims) for page in pages),
            {"verdict": verdict},
            verdict,
            f"on {counted(count, 'figure')}",
        )
        for verdict, count in figures.most_common()
    ]
    note = "Entries, by how the figures that they declare compare with their first diagram"
    return Chart("Claims", note, bars)


def _share(kinds: int) -> str:
    return f"the commonest {_BARS} of {kinds}" if kinds > _BARS else "all that occur"
