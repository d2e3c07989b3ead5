"""What a page is called, and the page of a file that was split."""

import re

import pyarrow.parquet as pq
import pytest

import lifelex
from drawings import BLINKER, BLOCK, GLIDER, together
from lifelex.report.site import build
from lifelex.report.titles import first_comment, spelled_out

WIKI = "https://example.org/wiki/"


@pytest.mark.parametrize(
    ("name", "comments", "title"),
    [
        ("long6boat", f"{WIKI}Long%5E6_boat", "Long^6 boat"),
        ("tomsp5", "It was found with Tom's p5 in mind.", "Tom's p5"),
        ("p9gun", f"{WIKI}Galaxy\n{WIKI}p9gun.rle\nA p9 gunner", "p9gun"),
        ("Queen bee", "QUEEN-BEE", "Queen bee"),
    ],
)
def test_a_file_name_is_spelled_out_only_by_the_same_letters(name, comments, title):
    assert spelled_out(name, comments) == title


@pytest.mark.parametrize(
    ("comments", "line"),
    [
        (f"p9gun.rle\n{WIKI}Galaxy\nA small gun.", "A small gun."),
        ("p9gun\nA. B. and C. D., 2009\nA small gun.", "A small gun."),
        (f"p9gun.rle\n{WIKI}Galaxy", "From the page on Galaxy"),
        (f"P9 gun\n{WIKI}P9_gun\n{WIKI}p9gun.rle", ""),
    ],
)
def test_the_grey_line_is_never_just_another_name(comments, line):
    assert first_comment(comments, {"p9gun"}) == line


def test_a_sheet_has_a_page_that_links_to_each_exhibit(cli, tmp_path):
    sheet = together(BLOCK, BLINKER.moved(40, 0), GLIDER.moved(80, 30))
    (tmp_path / "stamps.rle").write_text(sheet.to_rle())
    cli("analyze", "--split", str(tmp_path / "stamps.rle"), "-o", str(tmp_path / "out"))
    (file,) = build(tmp_path / "out").parent.glob("patterns/*-sheet.html")
    exhibits = re.findall(
        r'<a href="(.*?)".*?translate\((\d+) (\d+)\)" d="(.*?)"', file.read_text("utf-8")
    )
    drawn = [
        (int(left) + int(x) + n, int(top) + int(y))
        for _, left, top, path in exhibits
        for x, y, length in re.findall(r"M(\d+) (\d+)\.5h(\d+)", path)
        for n in range(int(length))
    ]
    assert lifelex.Pattern.from_cells(drawn).digest == sheet.digest and len(exhibits) == 3
    assert all(file.name in file.with_name(one[0]).read_text("utf-8") for one in exhibits)


def test_a_sheets_title_names_none_of_its_objects(cli, tmp_path):
    unnamed = lifelex.pattern("2o$obo$" + "".join(f"{n}bobo$" for n in range(1, 9)) + "9bo!")
    sheet = together(unnamed, BLOCK.moved(60, 0))
    (tmp_path / "stamps.rle").write_text(f"#N My stamps\n{sheet.to_rle()}")
    cli("analyze", "--split", str(tmp_path / "stamps.rle"), "-o", str(tmp_path / "out"))
    names = pq.read_table(tmp_path / "out" / "census.parquet")["object"].to_pylist()
    assert names == [None, "block"]
