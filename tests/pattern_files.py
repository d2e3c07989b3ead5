"""Small pattern files, and what Golly makes of a file."""

import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

from lifecore import Pattern
from lifecore.formats import read

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
GOLLY = Path("/usr/share/golly/Patterns")
needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs Golly")

GLIDERS = {
    "rle": "#C a ship\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "history": "#C a ship\nx = 4, y = 3, rule = LifeHistory\nBA.D$2BC$AEAD!\n",
    "headless": "#C a ship\nbo$2bo$3o!\n",
    "plaintext": "!a ship\n.O\n..O\nOOO\n",
    "dblife": "!a ship\n2k1h@!\n.O\n2.O\n3O\n",
    "life 1.05": "#Life 1.05\n#D a ship\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "life 1.06": "#Life 1.06\n#D a ship\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#D a ship\n#L .A$..A$\n#L 3A\n",
    "macrocell": "[M2] (test)\n#C a ship\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "history macrocell": "[M2]\n#R LifeHistory\n#C a ship\n"
    "1 2 1 0 0\n1 0 4 3 0\n1 1 5 0 0\n1 1 4 0 0\n2 1 2 3 4\n",
}

TIMELINE = (
    "[M2]\n#G 1\n#FRAMES 2 0 2^0\n***$\n4 0 0 0 1\n#FRAME 0 2\n*$*$*$\n4 0 0 0 3\n#FRAME 1 4\n"
)

# Files that Golly reads sensibly, each with its cells and its rule.
LIFE, HIGH = "B3/S23", "B36/S23"
AS_IN_GOLLY = [
    ("x = 0, y = 0\n!", [], LIFE),
    ("x=1,y=1\n1\n2bo2$\n# wait!\nx!", [(12, 0), (0, 2)], LIFE),
    ("x = 2, y = 2\n2o$o\n", [(0, 0), (1, 0), (0, 1)], LIFE),
    ("x = 3, y = 1\npbw0o!", [(0, 0), (2, 0), (3, 0)], LIFE),
    ("2o\n!\n", [(0, 0), (1, 0)], LIFE),
    ("#CXRLE Gen=3\n#CXRLE Pos=-5,7\nx = 1, y = 1\no!", [(-5, 7)], LIFE),
    ("#C first\n#CXRLE Pos=-5,7\nx = 1, y = 1\no!", [(0, 0)], LIFE),
    ("#R -5 7\n#P 1 2\nx = 1, y = 1\no!", [(0, 0)], LIFE),
    ("x = 1, y = 1\no!\n#CXRLE Pos=1,1\n#r 23/36\n", [(0, 0)], LIFE),
    ("x = 1, y = 1\no!\nx = 4, y = 5 is where it goes\nboo!\n1970!", [(0, 0)], LIFE),
    ("#r23/36\nx = 1, y = 1\no!", [(0, 0)], HIGH),
    ("#r 23/36 (HighLife)\nx = 1, y = 1\no!", [(0, 0)], HIGH),
    ("#r 2/2\nx = 1, y = 1, rule = 23/36, fps = 5\no!", [(0, 0)], HIGH),
    ("x = 1, y = 1, rule = B3/S23\n#r 23/36\no!", [(0, 0)], HIGH),
    ("x = 1, y = 1, rule B36/S23 (HighLife)\no!", [(0, 0)], HIGH),
    ("x = 1, y = 1 (one cell)\no!", [(0, 0)], LIFE),
    ("x = 1, y = 1, rule = B36/S23:T0,0\no!", [(0, 0)], HIGH),
    ("#R pentomino\n#Rabbits\nx = 1, y = 1\no!", [(0, 0)], LIFE),
    ("#Life 1.05\n#P\n*\n\n.\n*", [(0, 0), (0, 2)], LIFE),
    ("#Life 1.05\n#P-1 -1\n*\n#P 4 5 a cell\n*\n#P\n.*", [(-1, -1), (4, 5), (5, 6)], LIFE),
    ("#Life 1.05\n#R 23/36 (HighLife)\n*\n\x1a", [(0, 0)], HIGH),
    ("#Life 1.05\n#R23/36\n*", [(0, 0)], HIGH),
    ("#Life 1.05\n#R 23/36\n#N\n*", [(0, 0)], LIFE),
    ("#Life 1.05\n#N\n*\n#R 23/36\n", [(0, 0)], HIGH),
    ("#P 2 3\n.*", [(3, 3)], LIFE),
    ("#Life\n-3\t+4\n\n-3 4", [(-3, 4)], LIFE),
    ("!c\nO\n\n!between\n.O", [(0, 0), (1, 2)], LIFE),
    ("\n!c\n\n  . O", [(1, 1)], LIFE),
    ("! c\n3k2h@!\n11.2O\nO\n!end", [(11, 1), (12, 1), (0, 2)], LIFE),
    ("   O\n  O O", [(3, 0), (2, 1), (4, 1)], LIFE),
    ("\n\t.*\n\t*. *", [(2, 0), (1, 1), (4, 1)], LIFE),
    (" O.\n,,O", [(1, 0), (2, 1)], LIFE),
    (".o$$o", [(1, 0), (22, 0)], LIFE),
    (".@\n@", [(1, 0), (0, 1)], LIFE),
    ("..\n##\n.#", [(0, 1), (1, 1), (1, 2)], LIFE),
    ("#MCell 4.20\n#RULE 23/36\n#RULE 2/2\n#L .B2$\n#L 2aA", [(1, 0), (0, 2), (1, 2)], HIGH),
    ("#MCell 4.20\n#GOLLY B36/S23\n#BOARD 0x0\n#L A", [(0, 0)], HIGH),
    ("#MCell 4.20\n#L A\n#RULE 23/36", [(0, 0)], LIFE),
    ("#MCell 4.20\n#BOARD 9x6\n#WRAP 1\n#L .2A$A", [(0, -1), (1, -1), (-1, 0)], f"{LIFE}:T9,6"),
    ("#MCell 4.20\n#BOARD 4x5\n#L $.A", [(1, 1)], f"{LIFE}:P4,5"),
    ("x = 3, y = 2, rule = B3/S23:T9,9\n2bo!", [(1, -1)], f"{LIFE}:T9,9"),
    ("x = 3, y = 20, rule = B3/S23:P9,9\n2bo!", [(-2, -4)], f"{LIFE}:P9,9"),
    ("x = 0, y = 0, rule = B3/S23:T0,9\n2bo!", [(2, -4)], f"{LIFE}:T0,9"),
    ("x = 50, y = 2, rule = B3/S23:T0,9\no!", [(-25, -1)], f"{LIFE}:T0,9"),
    ("#CXRLE Pos=0,0\nx = 3, y = 2, rule = B3/S23:S9\no!", [(0, 0)], f"{LIFE}:S9"),
    ("#Life 1.05\n#R B3/S23:T9,9\n#P 1 2\n*", [(1, 2)], f"{LIFE}:T9,9"),
    ("[M2]\n#R B3/S23:C9,9\n*$\n4 0 0 0 1", [(0, 1)], f"{LIFE}:C9,9"),
    ("[M2]\n", [], LIFE),
    ("[M2]\n#R23/36 (HighLife)\n#CXRLE Pos=5,5\n*$\n4 0 0 0 1", [(0, 1)], HIGH),
    (TIMELINE, [(0, 1), (0, 2), (0, 3)], LIFE),
    (TIMELINE + "**$\n4 0 0 0 5", [(0, 1), (1, 1)], LIFE),
    ("[M2]\n#FRAMES 1 0 2^0\n*$\n4 1 0 0 0\n5 2 0 0 0\n#FRAME 0 3\n4 0 0 0 1", [(0, 1)], LIFE),
]


def at_origin(pattern: Pattern):
    return pattern.moved(-pattern.bounds[0], -pattern.bounds[1])


def read_by_golly(data, folder, generations=0, algorithm="HashLife"):
    """What bgolly reads and runs on, by way of the macrocell that it then saves."""
    given, saved = (
        folder / "given",
        folder / ("saved.mc" if algorithm == "HashLife" else "saved.rle"),
    )
    given.write_bytes(data.encode() if isinstance(data, str) else data)
    saved.unlink(missing_ok=True)  # or Golly keeps its comments
    command = ["bgolly", "-a", algorithm, "-m", str(generations), "-o", saved, given]
    subprocess.run(command, capture_output=True, check=True)
    return read(saved.read_bytes())
