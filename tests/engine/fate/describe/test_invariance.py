"""A description does not depend on where, which way up or in which phase a pattern was drawn."""

import zipfile
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import lifelex
from drawings import BLOCK_LAYER, GUN, PUFFER_TRAIN, turned
from lifecore import Pattern, analyze

GROWING = "linear_growth", "quadratic_growth"


def description(found, way=0):
    """Of the ending, as it would be if that were turned."""

    def shift(dx, dy):
        cells = None if dx is None else turned(Pattern.from_cells([(dx, dy)]), way).cells
        return (None, None) if dx is None else tuple(cells[0].tolist())

    census = {
        replace(row, **dict(zip(("dx", "dy"), shift(row.dx, row.dy), strict=True)))
        for row in found.census
    }
    law = found.fate, found.growth_kind, found.growth_rate, found.period
    return *law, shift(found.dx, found.dy), census


def check_invariance(pattern, found, seed):
    chance = np.random.default_rng(seed)
    later, way = chance.integers(1, 8, 2).tolist()
    soup = Pattern.random(60, 60, seed=seed, rule=pattern.rule)
    way *= turned(soup, way).advance(1) == turned(soup.advance(1), way)  # if the rule can't tell
    other = analyze(
        turned(pattern.advance(later), way).moved(*chance.integers(-99, 99, 2).tolist())
    )
    assert description(other) == description(found, way), pattern.to_rle()
    assert other.stabilizes_at == max(found.stabilizes_at - later, 0), pattern.to_rle()


@pytest.mark.parametrize(
    "pattern",
    [GUN, BLOCK_LAYER, PUFFER_TRAIN, "gliderless", "Noah's ark", "space rake", "spacefiller"],
)
def test_growth_in_life(pattern):
    found = analyze(pattern := lifelex.pattern(pattern))
    for seed in range(2):
        check_invariance(pattern, found, seed)


@pytest.mark.shared
def test_small_growers_in_random_rules(shared):
    with zipfile.ZipFile(shared / "growers.zip") as archive:
        patterns = [
            lifelex.pattern(archive.read(name).decode()) for name in archive.namelist()[::3]
        ]
    growers = [(one, found) for one in patterns if (found := analyze(one)).fate in GROWING]
    for seed, (pattern, found) in enumerate(growers):
        check_invariance(pattern, found, seed)
    assert len(growers) > 35


@pytest.mark.parametrize("name", ["gliderless", "p44 MWSS gun", "Noah's ark"])
def test_the_rate_of_growth_is_the_mean_over_all_phases(name):
    found = analyze(pattern := lifelex.pattern(name))
    now, gains = pattern.advance(found.stabilizes_at), []
    later = now.advance(found.period)
    for _ in range(found.period):
        gains.append(later.population - now.population)
        now, later = now.advance(1), later.advance(1)
    assert len(set(gains)) > 1
    assert found.growth_rate == Fraction(sum(gains), found.period**2)
