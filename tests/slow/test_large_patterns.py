"""Large patterns that each need a heuristic or an effort: `make test ARGS=tests/slow`."""

import csv
import zipfile

import pytest

import lifelex
from pattern_files import GOLLY, needs_golly
from witnesses import kind_found

NEEDS = {
    "members are sought in the longest survey": ("DRH-oscillators.rle", 3, "Collection"),
    "wide gaps are tried only every other time": ("smallest-low-period.rle", 10, "Collection"),
    "more work for a large machine": ("Turing-Machine-3-state.rle", 1, "Parts"),
    "more work for a period in hand": ("switch-engine-breeder-MR.rle", 1, "Growth"),
    "ends of streams that have no head": ("2c5-spaceship-rake-p240.rle", 1, "Growth"),
    "a track is cut at the head that runs along it": ("p100-H-track-puffer.rle", 1, "Growth"),
    "more samples from afar while they are cheap": ("LWSS-breeder.rle", 1, "Growth"),
    "watching goes on from cheap leaps": ("loafer-gun-p8388608-linear.mc.gz", 10, "Growth"),
    "baby steps and giant steps": ("white-whale.rle", 200, "Recurrence"),
}
# The table in docs/budgets.md.
EFFORTS = {
    1: "p103079214841.rle metapixel-galaxy.mc.gz pi-blink-breeder1.rle elbow-ladders.rle",
    3: "mosquito5.mc wedge-grow.mc metapixel-parity64.mc.gz",
    10: "ark2.rle demonoid-c512-hashlife-friendly.mc.gz hexadecimal.mc.gz catacryst.mc"
    " pi-blink-breeder2.rle metapixel-p216-gun.mc.gz",
    20: "high-bandwidth-telegraph.rle.gz Cambrian-Explosion.rle",
}


def gollys(name):
    return lifelex.pattern(next(GOLLY.rglob(name)))


def member_of(archive, name):
    with zipfile.ZipFile(archive) as files:
        (path,) = (path for path in files.namelist() if path.endswith(name))
        return lifelex.pattern(files.read(path).decode())


@needs_golly
@pytest.mark.parametrize("heuristic", NEEDS)
def test_gollys_patterns_that_need(heuristic):
    name, effort, kind = NEEDS[heuristic]
    assert kind_found(gollys(name), effort) == kind


@pytest.mark.shared
def test_a_short_jump_would_hide_a_long_period(shared):
    assert kind_found(member_of(shared / "jslife.zip", "puffer-3c7-p48664.rle")) == "Growth"


@pytest.mark.shared
def test_a_candidate_that_failed_is_not_tried_again_at_once(shared):
    assert kind_found(member_of(shared / "jslife.zip", "p27turners.rle")) == "Collection"


@pytest.mark.shared
def test_leaps_find_families_where_there_would_be_only_a_net(shared):
    assert kind_found(member_of(shared / "lifewiki.zip", "22cellquadraticgrowth.rle")) == "Growth"


@needs_golly
@pytest.mark.parametrize(
    ("effort", "name"), [(effort, name) for effort in EFFORTS for name in EFFORTS[effort].split()]
)
def test_each_effort_gives_a_certificate_that_holds(effort, name):
    found = lifelex.analyze(pattern := gollys(name), effort)
    assert found.evidence == "proved"
    assert lifelex.verify(pattern, found.certificate, effort)["fate"] == found.fate


@pytest.mark.shared
def test_every_published_sawtooth(shared):
    with (shared / "answers" / "sawtooths.csv").open(encoding="utf-8") as file:
        answers = [row for row in csv.DictReader(file) if row["name"] != "totalaperiodic"]
    with zipfile.ZipFile(shared / "sawtooths.zip") as archive:
        for answer in answers:
            found = lifelex.analyze(lifelex.pattern(archive.read(f"{answer['name']}.rle").decode()))
            claims = lifelex.verify(found.pattern, found.certificate)
            for name in ("fate", "expansion_factor", "min_population"):
                assert answer[name] in ("", str(claims[name])), answer
            late = 3 * found.population_law.start if found.expansion_factor == 1 else 10**15
            assert found.population_at(late) == found.pattern.advance(late).population
