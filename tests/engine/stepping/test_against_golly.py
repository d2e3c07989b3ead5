"""Every family of rule and every grid, with bgolly as the judge of cells and of spelling."""

from pathlib import Path

import pytest

from lifecore import Pattern, Rule
from lifecore.formats import read
from pattern_files import needs_golly, read_by_golly
from strategies import ENDLESS, FAMILIES, FINITE, grid_spelling, soup_on, spelling

pytestmark = needs_golly
GOLLY = Path("/usr/share/golly/Patterns")


def check(soup, spelt, generations, folder):
    text = soup.to_rle().replace(f"rule = {soup.rule}", f"rule = {spelt}")
    assert read_by_golly(text, folder, generations).pattern == soup.advance(generations), spelt
    assert f"\n#R {soup.rule}\n" in (folder / "saved.mc").read_text("utf-8")


@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules(family, tmp_path):
    for seed in range(4):
        spelt = spelling(family, seed)
        check(Pattern.random(30, 20, 0.4, seed, spelt), spelt, 21, tmp_path)


@pytest.mark.parametrize("form", FINITE + ENDLESS)
def test_random_rules_on_every_grid(form, tmp_path):
    for seed, family in enumerate(("letters", "MAP512", "H", "MAP512", "counts")):
        spelt = f"{spelling(family, seed)}:{grid_spelling(form, seed)}"
        check(soup_on(Rule.parse(spelt), seed), spelt, 35, tmp_path)


@pytest.mark.skipif(not GOLLY.is_dir(), reason="needs Golly's patterns")
def test_gollys_own_patterns_a_thousand_generations_on(tmp_path):
    paths = [*GOLLY.glob("Non-Totalistic/**/*.rle"), *GOLLY.glob("Life/Bounded-Grids/*.rle")]
    assert paths
    for path in paths:
        pattern = read(path.read_bytes()).pattern
        # bgolly's HashLife has no History rules, in which only the marks differ.
        text = pattern.to_rle() if b"History" in path.read_bytes() else path.read_bytes()
        assert read_by_golly(text, tmp_path, 1000).pattern == pattern.advance(1000), path
