"""Random rules, grids and soups for property tests."""

from base64 import b64encode

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from lifecore import LIFE, Pattern, Rule
from lifecore.rule.neighbourhoods import kinds

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
seeds = st.integers(0, 9999)
offsets = st.integers(-70, 70)

FAMILIES = ("counts", "letters", "H", "V", "MAP512", "MAP128", "MAP32", "W")
FINITE = ("P{w},{h}", "T{w},{h}", "T{w}{s:+},{h}", "T{w},{h}{s:+}", "K{w}*,{h}", "K{w},{h}*")
FINITE += ("K{w}*{s:+},{h}", "K{w},{h}*{s:+}", "C{w},{h}", "S{w}")
ENDLESS = ("P{w},0", "P0,{h}", "T{w},0", "T0,{h}")


def spelling(family, seed, has_b0=False):
    """A rule with its counts and letters in any order."""
    chance = np.random.default_rng(seed)
    if family == "W":
        return f"W{2 * chance.integers(128)}"
    if family.startswith("MAP"):
        outcomes = np.append(has_b0, chance.random(int(family[3:]) - 1) < 0.4)
        return "MAP" + b64encode(np.packbits(outcomes).tobytes()).decode().rstrip("=")

    def half(least):
        for count in chance.permutation(range(least, 1 + {"H": 6, "V": 4}.get(family, 8))):
            letters = "".join(filter(lambda _: chance.random() < 0.5, reversed(kinds(count))))
            if chance.random() < 0.5:
                has_letters = family == "letters" and letters
                yield f"{count}{chance.choice(['', '-'])}{letters}" if has_letters else str(count)

    return (
        f"B{'0' * has_b0}{''.join(half(1))}/S{''.join(half(0))}{family if family in 'HV' else ''}"
    )


def grid_spelling(form, seed, longest=70):
    chance = np.random.default_rng(seed)
    w, h = chance.integers(1, chance.choice([6, longest]), 2)
    return form.format(w=w, h=h, s=chance.integers(-9, 10))


def soup_on(rule, seed, density=0.4):
    """As much of the grid as is within 20 cells of its middle along an endless side."""
    width, height = Rule.parse(rule).grid.sides
    return Pattern.random(width or 40, height or 40, density, seed, rule)


spellings = st.builds(spelling, st.sampled_from(FAMILIES), seeds)
rules = st.just(LIFE) | spellings.map(Rule.parse)


@st.composite
def soups(draw):
    sides, density = st.integers(1, 50), draw(st.sampled_from([0.1, 0.4, 0.9]))
    soup = Pattern.random(draw(sides), draw(sides), density, draw(st.integers(0, 999)), draw(rules))
    return soup.moved(draw(offsets), draw(offsets))
