"""The one rule for replacing tables, over all pairs of kinds of run."""

import shutil
from itertools import product
from pathlib import Path

import pytest

import lifelex
from lifelex import LifelexError
from lifelex.tables import parquet
from support import BLOCK, GLIDER, OUTPUT, state, write

# Each run's arguments and standard input. The sources all have one name.
RUNS = {
    "files": ("analyze a/soups-z", None),
    "other files": ("analyze b/soups-z", None),
    "another rule": ("analyze a/soups-z --rule B36/S23", None),
    "refresh": ("refresh a/soups-z", None),
    "other refresh": ("refresh b/soups-z", None),
    "pipe": ("analyze -", GLIDER),
    "other pipe": ("analyze -", BLOCK),
    "soups": ("soups 3 --seed z", None),
    "more soups": ("soups 5 --seed z", None),
    "other soups": ("soups 5 --seed z --symmetry D8_1", None),
    "search": ("soups 4 --seed z --keep notable", None),
    "longer search": ("soups 6 --seed z --keep notable", None),
    "harder search": ("soups 6 --seed z --keep notable --effort 2", None),
}
# Besides itself, what covers each run's tables.
COVERED_BY = {
    "files": {"refresh"},
    "refresh": {"files"},
    "other files": {"other refresh"},
    "other refresh": {"other files"},
    "soups": {"more soups"},
    "search": {"longer search"},
}


def is_kept(kind):
    return "refresh" in kind or "search" in kind


@pytest.fixture
def run(cli):
    write(".", {"a/soups-z/glider.rle": GLIDER, "b/soups-z/block.rle": BLOCK})

    def run(kind, *more, status=0):
        command, text = RUNS[kind]
        return cli(*command.split(), "--jobs", 1, *more, input=text, status=status)

    return run


@pytest.mark.parametrize("first", RUNS)
def test_a_run_replaces_only_what_it_covers_or_what_is_named_and_not_kept(run, first):
    run(first)
    (folder,) = OUTPUT.iterdir()
    shutil.copytree(OUTPUT, "saved")
    for second, is_named in product(RUNS, (False, True)):
        shutil.rmtree(OUTPUT)
        shutil.copytree("saved", OUTPUT)
        before = state(folder)
        covers = second == first or second in COVERED_BY.get(first, ())
        if not is_named:
            said = run(second).stdout
            assert (list(OUTPUT.iterdir()) == [folder]) == covers, (second, said)
            assert covers or state(folder) == before, second
        elif covers:
            assert "Replaced" not in run(second, "-o", folder).stderr, second
        elif is_kept(first):
            assert "keeps the tables" in run(second, "-o", folder, status=1).stderr, second
            assert state(folder) == before, second
        else:
            assert "Replaced other results" in run(second, "-o", folder).stderr, second
            assert len({stamp["time"] for stamp in parquet.stamps(folder).values()}) == 1


@pytest.mark.parametrize("first", RUNS)
def test_a_program_names_its_folder_too(run, first):
    run(first, "-o", "named")
    if is_kept(first):
        with pytest.raises(LifelexError, match="keeps the tables"):
            lifelex.analyze_all(["block"], folder="named")
    else:
        lifelex.analyze_all(["block"], folder="named")
    assert (set(lifelex.load(folder="named").source) == {"python"}) != is_kept(first)


def test_a_search_is_found_again_whatever_else_comes_and_goes(run):
    for kind in ("soups", "harder search", "search"):
        run(kind)
    shutil.rmtree(Path(OUTPUT, "soups-z"))
    assert "2 analysed, 4 from stored" in run("longer search").stdout
