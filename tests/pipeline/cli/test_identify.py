"""The figures that `lifelex show` prints, for people and as JSON."""

import json
import re

import lifelex
from lifelex.tables import parquet
from support import OUTPUT, write


def figures(said):
    return dict(re.findall(r"^(\w+(?: \w+)?)  +(\S.*)", said, re.M))


def test_an_oscillator(cli):
    found = figures(cli("show", "pentadecathlon").stdout)
    assert found.pop("Minimum rule").startswith("B3") and found.pop("Maximum rule")
    assert found == {
        "Object": "pentadecathlon",
        "Period": "15",
        "Mod": "15",
        "Population": "12 to 40",
        "Bounding box": "16 x 9 over all phases",
        "Heat": "22.40",
        "Temperature": "0.28",
        "Volatility": "1",
        "Strict volatility": "1",
        "Rotor": "80",
        "Stator": "0",
        "Symmetry": "D4_+2",
        "apgcode": "xp15_4r4z4r4",
    }


def test_a_ship_a_methuselah_and_a_gun(cli):
    assert figures(cli("show", "xq4_153").stdout)["Speed"] == "c/4 diagonal"
    assert re.search(r"Ash:\n +8 block .*\n +6 glider ", cli("show", "rpentomino").stdout)
    assert re.search(r"Output for each period:\n +1 glider ", cli("show", "gosper").stdout)


def test_json_is_what_the_tables_hold(cli):
    write(".", {"r.rle": b"#N The R\nb2o$2o$bo!"})
    shown = json.loads(cli("show", "r.rle", "--json").stdout)
    cli("analyze", "r.rle", "-o", OUTPUT)
    census = parquet.read("census", OUTPUT).drop_columns(["source", "name", "diagram"])
    assert shown.pop("census") == census.to_pylist()
    assert shown.pop("mechanism") is None
    assert [shown] == parquet.read("patterns", OUTPUT).to_pylist()
    assert shown["canonical_digest"] == lifelex.pattern("rpentomino").canonical_digest


def test_effort(cli):
    assert "No ending was found" in cli("show", "acorn", "--effort", "1e-6").stdout
    said = cli("show", "acorn", "--effort", "1e-6", "--json", "-o", "a.png").stdout
    assert json.loads(said)["fate"] == "unsettled"


def test_a_notebook_names_the_ash():
    assert "<td>blinker</td>" in lifelex.analyze("5o!")._repr_html_()
