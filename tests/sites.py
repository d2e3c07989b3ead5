"""Small sites for the report's tests, which share one of each."""

import re
from html import unescape

from click.testing import CliRunner

from lifecore import Pattern
from lifelex.cli import main
from lifelex.report.site import build
from strategies import spelling

HOSTILE = "</script><img src=x onerror=hacked=1>\"'&amp;"
GUN = (
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo"
    "$12b2o!"
)
LEXICON = f"""\
:block: (p1)  Four cells.
\t**
\t**

:crash:  It is no r pentomino, and ends as a {{flyer}}.
\t.*......
\t..*....*
\t***.....

:flyer: (c/4 diagonally, p4)  A small {{ship}}, unlike the {{block}}.
\t.*.
\t..*
\t***
   It has a second diagram.
\t***
\t...

:little wanderer:  = {{flyer}}

:R-pentomino: (stabilizes at time 1000)  It makes {{flyer}}s and takes its time.
\t.**
\t**.
\t.*.

:ship:  Anything that travels.

:Tom's toad: (c/2 orthogonally, p3)  It stays.
\t.***
\t***.

:{HOSTILE}:  Beware {HOSTILE} and the {{block}}.
\t***
"""
ELSEWHERE = {
    name: Pattern.random(9, 7, seed=5, rule=f"{spelling('MAP512', 1)}:{grid}")
    for name, grid in {
        "klein": "K12*+1,9",
        "sphere": "S11",
        "strip": "P12,0",
        "tube": "T0,9",
    }.items()
} | {
    "blinking": Pattern.random(9, 7, seed=2, rule="B013568/S01").advance(1),
    "highlife": Pattern.random(12, 12, seed=3, rule="B36/S23"),
    "torus": Pattern.random(9, 7, seed=1, rule="B3/S23:T16,12"),
}
FILES = {
    **{f"{name}.rle": pattern.to_rle() for name, pattern in ELSEWHERE.items()},
    "gun_with_a_long_file_name.rle": f"#N Gosper's gun\nx = 36, y = 9\n{GUN}",
    "broken.rle": "<html>",
    "empty.rle": "x = 0, y = 0\n!",
    "wide.rle": "x = 1, y = 1\n2o99999999b2o$2o99999999bo!",
    "vast.mc": "[M2]\n**$**$\n" + "".join(f"{n}{f' {n - 3}' * 4}\n" for n in range(4, 50)),
}


def site_of(folder, files, effort=0.05):
    (folder / "in").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "in" / name).write_text(text)
    arguments = [
        "analyze",
        "--offline",
        "--effort",
        str(effort),
        "--jobs",
        "1",
        f"{folder}/in",
        "-o",
        str(folder),
    ]
    done = CliRunner().invoke(main, arguments, env={"LIFELEX_CACHE": str(folder / "cache")})
    assert done.exit_code in (0, 3), done.output
    return build(folder).parent


def page(site, name):
    """The first of the pages whose files begin with the name."""
    pages = site.glob(f"patterns/{name}-*.html")
    return min(pages, key=lambda path: "(2)" in path.read_text("utf-8").partition("</title>")[0])


def text_of(path):
    html = re.sub(r"<(script|figure).*?</\1>", " ", path.read_text("utf-8"), flags=re.S)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
