"""The gallery's cards, and the filters that choose among them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

from lifecore.display.purposes import mechanism_in_brief
from lifecore.display.words import counted, number
from lifelex.report.pages import Catalogue, Page
from lifelex.report.vocabulary import (
    CATEGORIES,
    FATES,
    GROWTH_KINDS,
    LIFESPANS,
    MECHANISMS,
    VERDICTS,
    lifespan_of,
)
from lifelex.system.console import printable

Card = dict[str, Any]

_SEARCHED_CHARACTERS, _COMMENT_CHARACTERS = 4000, 200
_LISTS = {
    "Stable reflectors by repeat time": {
        "category": "reflector",
        "parts": "stable",
        "sort": "repeatTime",
    },
    "Reflectors by repeat time": {"category": "reflector", "sort": "repeatTime"},
    "Conduits by repeat time": {"category": "conduit", "sort": "repeatTime"},
    "Syntheses from nothing, by cost": {"category": "synthesis", "from": "nothing", "sort": "cost"},
    "Syntheses from other objects, by cost": {
        "category": "synthesis",
        "from": "objects",
        "sort": "cost",
    },
    "Fuses": {"category": "fuse", "sort": "title"},
    "Guns by output period": {"category": "gun", "sort": "outputPeriod"},
    "Sawtooths": {"category": "sawtooth", "sort": "factor"},
}
_LABELS = {
    "category": "What it is",
    "fate": "Fate",
    "mechanism": "Mechanism",
    "parts": "A device's parts",
    "from": "A synthesis starts from",
    "settles": "Settles",
    "growth": "Kind of growth",
    "makes": "Keeps making",
    "leaves": "Leaves",
    "period": "Period",
    "speed": "Speed",
    "symmetry": "Symmetry",
    "rule": "Rule",
    "verdict": "Claims",
}
_SETTLING = {"0": "At once: it is its ending", "later": "After a reaction"}
_NAMED: dict[str, Mapping[str, str]] = {
    "category": CATEGORIES,
    "fate": FATES,
    "parts": {"stable": "Stable", "periodic": "Periodic"},
    "from": {"nothing": "Nothing", "objects": "Other objects"},
    "settles": _SETTLING | {span: f"After {words}" for span, words in LIFESPANS.items()},
    "growth": GROWTH_KINDS,
    "mechanism": MECHANISMS,
    "verdict": VERDICTS,
}


class Filter(NamedTuple):
    name: str
    label: str
    options: dict[str, str]  # the text of each value


def card(page: Page, collection: Catalogue) -> Card:
    """What the gallery shows, searches, filters and sorts by."""
    row, own = page.row, collection.objects.get(page.own_apgcode or "")
    is_the_object = collection.object_pages.get(page.own_apgcode or "") is page
    aliases = [*page.synonyms, *([own.name] if own and own.name and is_the_object else [])]
    if own and is_the_object:
        aliases += own.aliases
    mechanism = page.purpose or {}
    comment = "" if collection.is_lexicon else page.first_comment[:_COMMENT_CHARACTERS]
    text = [row["description"], page.detail, row["growth_kind"], page.label]
    if row["fate"] == "term" and page.links and not row["description"]:
        text.append(f"See {', '.join(other.title for other in page.links)}.")
    found = {
        "title": printable(page.title),
        "names": list(dict.fromkeys(map(printable, (page.heading, row["name"])))),
        "aliases": list(dict.fromkeys(map(printable, aliases))) or None,
        "alsoUnder": _kinds_in_words_only(page) or None,
        "label": page.label,
        "colour": page.colour,
        "note": printable(" \N{MIDDLE DOT} ".join(_note(page))),
        "slug": page.slug,
        "hasPicture": bool(row["rle"]),
        "isTheObject": is_the_object or None,
        "apgcode": row["apgcode"],
        "population": row["population"],
        "period": row["period"],
        "settles": row["stabilizes_at"],
        "repeatTime": mechanism.get("repeat_time"),
        "cost": mechanism["ships"] if mechanism.get("kind") == "synthesis" else None,
        "outputPeriod": row["output_period"],
        "factor": row["expansion_factor"],
        "comment": printable(comment) or None,
        "text": printable(" ".join(part[:_SEARCHED_CHARACTERS] for part in text if part)),
        "has": _values(page, collection),
    }
    return {key: value for key, value in found.items() if value is not None}


def _kinds_in_words_only(page: Page) -> list[str]:
    """The kinds of mechanism that an entry is about, although none of its diagrams shows one.

    A device may be drawn in a closed loop, which is an oscillator. Its entry then speaks of the
    kind, and the kind's own entry links to it.
    """
    if not page.row["rle"] or page is not page.diagrams[0]:
        return []
    words = " ".join([page.row["description"] or "", *(other.heading for other in page.links)])
    shown = {diagram.category for diagram in page.diagrams}
    linking = {other.heading for other in page.backlinks}
    return [kind for kind in MECHANISMS if kind in linking - shown and kind in words]


def _note(page: Page) -> list[str]:
    """The figures by which a card is compared with others of its category."""
    row = page.row
    cells = [counted(row["population"], "cell")] if row["population"] is not None else []
    if page.purpose:
        return [*mechanism_in_brief(page.purpose), *cells]
    period, output, factor = row["period"], row["output_period"], row["expansion_factor"]
    phrases = [
        page.category == "other" and f"fate: {FATES[row['fate']].lower()}",
        output and output != period and f"output p{output}",
        factor and f"factor {number(factor)}",
        period and period > 1 and f"p{period}",
        row["speed"],
        row["stabilizes_at"] and f"settles at {number(row['stabilizes_at'])}",
    ]
    return cells + [phrase for phrase in phrases if phrase]


class Index:
    """Where a link into the gallery leads, and how many cards it finds there."""

    def __init__(self, cards: list[Card]) -> None:
        self._having: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for place, one in enumerate(cards):
            for name, values in one["has"].items():
                for value in values:
                    self._having[name, value].add(place)

    def count(self, choices: Mapping[str, object]) -> int:
        found = [self._having[name, printable(str(value))] for name, value in choices.items()]
        return len(set.intersection(*found))

    def share(self, choices: Mapping[str, object], total: int) -> str:
        """`39 patterns`, or `20 of 39 patterns` if only so many have pages."""
        shown = self.count(choices)
        return (f"{number(shown)} of " if shown < total else "") + counted(total, "pattern")

    def lists(self) -> dict[str, str]:
        """Links to the sorted lists that are not empty, by their labels."""
        return {
            label: link(choices)
            for label, choices in _LISTS.items()
            if self.count({name: value for name, value in choices.items() if name != "sort"})
        }


def link(choices: Mapping[str, object]) -> str:
    return f"gallery.html?{urlencode(choices)}"


def filters(cards: list[Card]) -> list[Filter]:
    return [Filter(name, label, _options(name, cards)) for name, label in _LABELS.items()]


def _values(page: Page, collection: Catalogue) -> dict[str, list[str]]:
    """For each filter, the choices that find the page."""
    row, settles, objects = page.row, page.row["stabilizes_at"], collection.objects
    mechanism = page.mechanism or {}
    parts_period, consumed = mechanism.get("parts_period"), mechanism.get("consumed")
    is_synthesis = mechanism.get("kind") == "synthesis" and consumed is not None
    values = {
        "category": [page.category],
        "parts": ["stable" if parts_period == 1 else "periodic"] if parts_period else [],
        "from": ["objects" if consumed else "nothing"] if is_synthesis else [],
        "fate": [row["fate"]],
        "settles": ["later", lifespan_of(settles)] if settles else [settles],
        "growth": [row["growth_kind"]],
        "mechanism": [mechanism.get("kind")],
        "makes": [objects[kind["apgcode"]].label for kind in page.made],
        "leaves": [objects[kind["apgcode"]].label for kind in page.left],
        "period": [row["period"]],
        "speed": [row["speed"] and f"{row['speed']} {row['direction']}"],
        "symmetry": [row["symmetry"]],
        "rule": [row["rule"]],
        "verdict": [claim["verdict"] for claim in page.claims],
    }
    found = {
        name: sorted({printable(str(value)) for value in some if value is not None})
        for name, some in values.items()
    }
    return {name: some for name, some in found.items() if some}


def _options(name: str, cards: list[Card]) -> dict[str, str]:
    """The values that occur: in their own order if they have one, or else the commonest first."""
    counts = Counter(value for card in cards for value in card["has"].get(name, ()))
    if name in _NAMED:
        return {value: text for value, text in _NAMED[name].items() if value in counts}
    if name == "period":
        return {value: number(int(value)) for value in sorted(counts, key=int)}
    return {value: value for value, _ in counts.most_common()}
