"""`lifelex soups`."""

import re
from collections import Counter

import lifelex
from lifelex import Pattern


def section(said, heading):
    lines = re.search(rf"^{heading}.*\n((?:  .*\n)+)", said, re.M)[1].splitlines()
    return [line.replace(",", "").split() for line in lines]


def test_the_tables_and_the_summary_agree_with_one_analysis_at_a_time(cli, monkeypatch):
    monkeypatch.setattr("lifelex.tables.census.BATCH_BYTES", 5000)
    said = cli("soups", 40, "--seed", "k/x").stdout
    found = {f"k/x{n}": lifelex.analyze(Pattern.soup(f"k/x{n}")) for n in range(40)}
    kinds = [(name, one.apgcode, one.count) for name in found for one in found[name].census]
    census = lifelex.load("census", "output/soups-k-x")
    assert list(zip(census.name, census.apgcode, census["count"], strict=True)) == kinds
    totals = Counter()
    for _, apgcode, count in kinds:
        totals[apgcode] += count

    ranked = sorted(totals.values())
    commonest, rarest = section(said, "Commonest"), section(said, "Rarest")
    assert [int(line[0]) for line in commonest] == ranked[::-1][:10]
    assert [int(line[0]) for line in rarest] == ranked[:10]
    assert {"block", "blinker"} == {line[1] for line in commonest[:2]}
    for count, *_, code, _, soup in rarest:
        apgcode = code.strip("()")
        assert totals[apgcode] == int(count)
        assert apgcode in {one.apgcode for one in found[soup].census}
    lives = sorted(
        ([str(one.stabilizes_at), name] for name, one in found.items()),
        key=lambda pair: -int(pair[0]),
    )
    assert section(said, "Longest") == lives[:10]


def test_a_longer_run_goes_on_from_a_shorter_and_other_soups_leave_it(cli):
    options = "--seed", "a", "--symmetry", "D2_+1", "--rule", "HighLife"
    cli("soups", 3, *options)
    assert "2 analysed, 3 from stored results" in cli("soups", 5, *options).stdout
    cli("soups", 1, "--seed", "a")
    table = lifelex.load(folder="output/soups-a")
    assert table.name.tolist() == [f"a{n}" for n in range(5)]
    again = lifelex.pattern(f"{table.source[4]}/{table.name[4]}", rule=table.rule[4])
    assert again == Pattern.soup("a4", "D2_+1", "HighLife")
    assert again.digest == lifelex.pattern(table.rle[4]).digest


def test_wrong_usage(cli):
    assert "C2_4" in cli("soups", 1, "--seed", "a", "--symmetry", "C3", status=2).stderr
    cli("soups", 1, "--seed", "a", "--rule", "Life:T8,8", status=2)
    cli("soups", 0, "--seed", "a", status=2)


def test_the_summary_says_what_share_exploded(cli):
    said = cli("soups", 5, "--seed", "a", "--rule", "Seeds").output
    assert "This rule is explosive: 100% of the soups exploded (5)" in said
    assert "0 objects" not in said


def test_an_explosion_is_drawn_only_so_far(cli):
    soup = "soups/C1/a1", "--rule", "Seeds"
    cells = lifelex.Pattern.soup("a1", rule="Seeds").advance(700).population
    assert f"Generation 700: {cells:,} cells" in cli("show", *soup, "-g", 700).output
    assert "drawn only up to generation" in cli("show", *soup, "-g", "1e9", status=1).output
