"""Published files, and bgolly as the judge of cells, place and rule."""

import csv
import gzip
import zipfile
from pathlib import Path

import pytest

from lifecore import Pattern, PatternError
from lifecore.formats import PatternFile, read, read_all, write_macrocell, write_rle
from pattern_files import AS_IN_GOLLY, GOLLY, needs_golly, read_by_golly

SHARED = Path(__file__).parents[4] / "shared"


@pytest.mark.shared
@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared collections")
def test_populations_of_published_files():
    files = {path.stem: path.read_bytes() for path in (SHARED / "cases/files").iterdir()}
    with zipfile.ZipFile(SHARED / "lifewiki.zip") as archive:
        files |= {Path(name).stem: archive.read(name) for name in archive.namelist()}
    for answers in ("cases/files.csv", "answers/lifewiki.csv"):
        for row in csv.DictReader((SHARED / answers).read_text("utf-8").splitlines()):
            if row["fate"] == "error":
                with pytest.raises(PatternError):
                    read(files[row["name"]])
            elif row["population"]:
                assert read(files[row["name"]]).pattern.population == int(row["population"])


@needs_golly
@pytest.mark.parametrize(("text", "cells", "rule"), AS_IN_GOLLY)
def test_golly_agrees_with_the_samples(text, cells, rule, tmp_path):
    assert read_by_golly(text, tmp_path).pattern == Pattern.from_cells(cells, rule)


@needs_golly
@pytest.mark.parametrize("write", [write_rle, write_macrocell])
def test_golly_reads_what_we_write(write, tmp_path):
    soup = Pattern.random(90, 50, density=0.4, seed=2, rule="B36/S23").moved(-7, 300)
    file = PatternFile(soup, "*" * 30_000 + "\n#r 2/2", "soup", "me", 77)
    seen = read_by_golly(write(file), tmp_path)
    assert (seen.pattern, seen.generation) == (soup, 77)


@needs_golly
@pytest.mark.skipif(not GOLLY.is_dir(), reason="needs Golly's patterns")
def test_gollys_own_patterns(tmp_path):
    paths = [*GOLLY.glob("Life/**/*.*"), *GOLLY.glob("Life-Like/*.*"), *GOLLY.glob("HashLife/*.*")]
    for path in (path for path in paths if path.suffix not in (".zip", ".lua")):
        data = path.read_bytes()
        first = next(read_all(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data))
        if isinstance(first, PatternError):
            assert str(first).startswith("rule "), path
        elif b"History:" not in data and not first.pattern.rule.blinks:  # as bgolly's HashLife asks
            seen = read_by_golly(data, tmp_path)
            assert (first.pattern, first.generation) == (seen.pattern, seen.generation), path
