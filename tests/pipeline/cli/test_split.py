"""`--split`, in each command that takes it."""

import json

import lifelex
from drawings import BLINKER, BLOCK
from support import write

SHEET = BLINKER.moved(0, 1) | lifelex.pattern("block pull").moved(40, 0) | BLOCK.moved(3, 50)


def test_each_exhibit_gets_all_that_a_pattern_gets(cli):
    write(".", {"sheet.rle": SHEET.to_rle().encode()})
    cli("analyze", "sheet.rle", "--split")
    rows = lifelex.load(folder="output/sheet")
    columns = ["diagram", "category", "exhibit_x", "exhibit_y"]
    assert rows[columns].to_numpy().tolist() == [
        [1, "oscillator", 0, 1],
        [2, "move", 40, 0],
        [3, "still_life", 3, 50],
    ]
    assert lifelex.load("mechanisms", "output/sheet").diagram.tolist() == [2]
    assert "Checked 3 rows" in cli("verify", "-o", "output/sheet").stdout
    cli("report", "-o", "output/sheet")
    said = cli("show", "sheet.rle", "--split", "--diagram", 2).stdout
    assert said.splitlines()[1] == "Category: move, at (40, 0) in its file"
    assert "Temperature" not in said and "Minimum rule" not in said
    row = json.loads(cli("show", "sheet.rle", "--gap", 5, "--diagram", 3, "--json").stdout)
    assert (row["category"], row["exhibit_y"]) == ("still_life", 50)


def test_a_whole_sheet_and_a_split_one_do_not_cover_each_other(cli):
    write(".", {"sheet.rle": SHEET.to_rle().encode()})
    cli("refresh", "sheet.rle", "--split")
    assert "Unchanged" in cli("refresh", "sheet.rle", "--split").stdout
    for options in ([], ["--gap", 99]):
        assert "1 added" in cli("refresh", "sheet.rle", *options).stdout
    assert len(lifelex.load(folder="output/sheet")) == 3
    assert "needs a SOURCE" in cli("analyze", "--offline", "--split", status=2).stderr


def test_a_marked_output_is_part_of_what_a_stored_result_depends_on(cli):
    conduit = lifelex.pattern("BFx59H")
    output = json.loads(lifelex.analyze(conduit).mechanism.marks)[1]
    herschel = conduit.advance(output["generation"]).cropped(*output["box"])
    states = (conduit | herschel).to_array().astype(int)
    states[tuple(herschel.cells.T[::-1])] = 4
    runs = "$".join("".join(".A..D"[state] for state in row) for row in states)
    write(
        ".",
        {
            "a.rle": conduit.to_rle().encode(),
            "b.rle": f"x=0,y=0,rule=LifeHistory\n{runs}!".encode(),
        },
    )
    for name in ("a.rle", "b.rle"):
        assert "1 analysed" in cli("analyze", name, "-o", "out").stdout
        assert lifelex.load("mechanisms", "out").ticks.tolist() == [59]
