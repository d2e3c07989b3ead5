"""The site's names for things, and what they mean to someone who is new to Life."""

from bisect import bisect_right

from lifecore.results.mechanism import KINDS

FATES = {
    "still_life": "Still life",
    "oscillator": "Oscillator",
    "spaceship": "Spaceship",
    "disperses": "Disperses",
    "linear_growth": "Linear growth",
    "quadratic_growth": "Quadratic growth",
    "sawtooth": "Sawtooth",
    "aperiodic": "Aperiodic",
    "dies": "Dies",
    "unsettled": "Unsettled",
    "error": "Unreadable",
    "term": "No diagram",
}
GROWTH_KINDS = {
    "gun": "Gun",
    "puffer": "Puffer",
    "rake": "Rake",
    "stretcher": "Stretcher",
    "filler": "Spacefiller",
    "breeder": "Breeder",
}
MECHANISMS: dict[str, str] = {kind: kind.capitalize() for kind in KINDS}
# A pattern that has no category goes by its fate.
CATEGORIES = {
    **{name: FATES[name] for name in ("still_life", "oscillator", "spaceship")},
    **MECHANISMS,
    **GROWTH_KINDS,
    "grower": "Grower",
    "spark": "Spark",
    "methuselah": "Methuselah",
    "predecessor": "Predecessor",
    "assortment": "Assortment",
    "empty": "Empty",
    **FATES,
    "other": "Other",
}
VERDICTS = {
    "confirmed": "Confirmed",
    "contradicted": "Contradicted",
    "not_checkable": "Not checkable",
}
LIFESPANS = {
    "1-99": "1 to 99",
    "100-299": "100 to 299",
    "300-999": "300 to 999",
    "1000-2999": "1,000 to 2,999",
    "3000-9999": "3,000 to 9,999",
    "10000-": "10,000 or more",
}
_LIFESPAN_STARTS = [int(span.partition("-")[0]) for span in LIFESPANS]

GLOSSARY = {
    "Generation": "One tick, at which every cell lives or dies by its neighbours.",
    "Rule": "In Life, B3/S23, a cell is born with 3 live neighbours and survives with 2 or 3.",
    "Fate": "What a pattern ends as, if it is left to run for ever.",
    "Settles at": "The first generation from which only that ending runs.",
    "Still life": "A pattern that never changes.",
    "Oscillator": "One that comes back to itself, in the same place.",
    "Spaceship": "One that comes back to itself, somewhere else.",
    "Period": "The number of generations that it takes to come back.",
    "Speed": "c is one cell a generation, so c/4 is one cell in four generations.",
    "Disperses": "It ends as objects that move apart and never meet again.",
    "Ash, census": "The objects that are left at the end, and a count of them.",
    "Linear growth": "It gains the same number of cells in every period.",
    "Quadratic growth": "It gains cells ever faster, as an area does.",
    "Gun": "It stays where it is, and fires spaceships.",
    "Puffer, rake": "It travels, leaving objects behind it. A rake leaves spaceships.",
    "Stretcher": "It draws out a line that grows ever longer.",
    "Breeder, spacefiller": "It makes things that grow, or covers the plane as it spreads.",
    "Sawtooth": "It grows ever larger, but keeps shrinking back to the same size.",
    "Aperiodic": "It goes through the same events for ever, and takes longer each time.",
    "Reflector, eater": "It turns a glider or other ship, or swallows it, and then recovers.",
    "Conduit": "It takes an active object in one place, and gives one out in another.",
    "Factory": "It makes a still object from each input, and then recovers.",
    "Move": "Ships that take an object from one place to another.",
    "Repeat time": "How soon after one input a mechanism can take the next.",
    "Synthesis": "Ships that collide to build an object. Its cost is their number.",
    "Wick, fuse, agar": "A line that repeats without end; one that burns; a pattern that tiles.",
    "Methuselah": "A small pattern that takes long to settle.",
    "Spark, predecessor": "A small pattern that soon dies, or soon becomes one object.",
    "Assortment": "Objects that are drawn together, and move apart without meeting.",
    "Certificate": "A short file from which anyone can check an ending again, with no search.",
    "Unsettled": "No ending was proved within the budget of work. It may still have one.",
    "Soup": "A small square of random cells.",
    "apgcode": "An object's code, such as xq4_153 for the glider, as Catagolue writes it.",
}


def colour_of(category: str, fate: str) -> str:
    """The fate whose colour a category has."""
    if category in MECHANISMS:
        return "spaceship"
    return fate if category in (fate, "grower", *GROWTH_KINDS) else "disperses"


def lifespan_of(settles: int) -> str:
    """The key in `LIFESPANS` of a generation after 0."""
    return list(LIFESPANS)[bisect_right(_LIFESPAN_STARTS, settles) - 1]
